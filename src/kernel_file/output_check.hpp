#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernel_file/kernel_file.hpp"

// Whether the contents of a user's output are right, and whether that proves anything.
namespace clgauge {

using ByteView = std::span<const std::byte>;

bool areSameBytes(ByteView one, ByteView other);

// "element 6, lane 2, of argument 1 (line 9)"
std::string placeOf(const Scalar& scalar, const KernelMemory& memory);

struct ValueDifference {
  Scalar scalar;  // of an unordered output, once both sides are sorted
  long double got = 0;
  long double wanted = 0;

  // "element 6 of argument 1 (line 9) is 15.125, not 15"
  std::string textFor(const KernelMemory& output) const;
};

// How far a value may be from `wanted`. A structure's whole numbers must be exact.
double allowedError(const KernelMemory& output, const Scalar& scalar, long double wanted);

// The first scalar that is off by more than that. Two NaNs are alike, and so are 0 and -0.
std::optional<ValueDifference> firstDifference(const KernelMemory& output, ByteView got,
                                               ByteView wanted);

// An output before and after one launch.
struct LaunchedContents {
  ByteView before;
  ByteView after;
};

// `before`, with another value wherever the launch left the same one. A launch from these contents
// tells a value that was written again from one that was never written.
std::vector<std::byte> withUnchangedAltered(const KernelMemory& output, LaunchedContents launch);

// What a right result shows of a launch's work.
struct Coverage {
  std::uint64_t scalars = 0;
  std::uint64_t unwritten = 0;
  std::uint64_t notNumbers = 0;
  std::uint64_t finite = 0;  // of those written
  double largest = 0;        // magnitude among those

  // Why it is too little to call the output verified; nothing if it is enough.
  std::optional<std::string> shortfallOf(const KernelMemory& output) const;
};

// A scalar counts as written if either launch changed it. Both may be the same launch.
Coverage coverageOf(const KernelMemory& output, LaunchedContents launch, LaunchedContents probe);

}  // namespace clgauge
