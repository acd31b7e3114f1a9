#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "device/facts.hpp"

namespace clgauge {

// How a work-group covers its tile of each array; kernels/stream.cl explains the terms.
struct StreamLayout {
  bool doubles = false;
  std::uint32_t width = 1;
  std::uint32_t groupSize = 1;
  std::uint32_t steps = 1;
  std::uint32_t runs = 1;

  const char* type() const { return doubles ? "double" : "float"; }
  std::uint32_t elements() const { return width * groupSize * steps; }
  std::uint64_t bytes() const { return elements() * (doubles ? sizeof(double) : sizeof(float)); }
  std::uint32_t exactBits() const { return doubles ? 53 : 24; }
  std::string label() const;
  std::string describe() const;  // as a variant

  bool operator==(const StreamLayout&) const = default;
};

// For filling, checking and summing. `mostBytes` is a power of two of at least 1 KiB.
StreamLayout streamLayout(const DeviceFacts& facts, std::uint64_t mostBytes);

// The layouts to try for a kernel that writes an array. Each one's tile divides `whole`'s.
std::vector<StreamLayout> storingLayouts(const DeviceFacts& facts, const StreamLayout& whole);

}  // namespace clgauge
