#pragma once

#include <cstdint>
#include <string>

#include "device/facts.hpp"

namespace clgauge {

// How a work-group covers its tile of global memory; kernels/gmem.cl explains the terms.
struct TileLayout {
  std::uint32_t width = 1;
  std::uint32_t groupSize = 1;
  std::uint32_t runs = 1;
  std::uint32_t steps = 1;
  bool strided = false;

  std::uint64_t words() const { return std::uint64_t{width} * groupSize * runs * steps; }
  std::uint64_t bytes() const { return words() * sizeof(std::uint32_t); }
  std::string label() const;
  std::string describe() const;  // as a variant
};

enum class Access { Read, Write };

// The fastest layout whose tile is at most `mostBytes`, a power of two of at least 1 KiB.
TileLayout contiguousLayout(const DeviceFacts& facts, Access access, std::uint32_t width,
                            std::uint64_t mostBytes);

// Neighbouring work-items `stride` words apart. `mostBytes` must hold one run.
TileLayout stridedLayout(const DeviceFacts& facts, std::uint32_t stride, std::uint64_t mostBytes);

}  // namespace clgauge
