#pragma once

#include <bit>
#include <cstdint>

namespace clgauge {

// A random-looking order of the numbers below `count`, any place of which can be computed at once:
// a device lays out gigabytes in it, and the host still knows where a walk must end.
// kernels/common.cl has the same function.
class Shuffle {
 public:
  explicit Shuffle(std::uint32_t count)
      : count_(count), mask_(std::bit_ceil(count) - 1), shift_(std::popcount(mask_) / 2 + 1) {}

  std::uint32_t count() const { return count_; }
  std::uint32_t mask() const { return mask_; }
  std::uint32_t shift() const { return shift_; }

  // Places past the end wrap round.
  std::uint32_t operator[](std::uint64_t place) const {
    auto x = static_cast<std::uint32_t>(place % count_);
    // Each step is reversible, so skipping the numbers that are too large leaves a permutation.
    do {
      x = (x * 0x9E3779B1U + 0x7F4A7C15U) & mask_;
      x = ((x ^ (x >> shift_)) * 0x85EBCA77U) & mask_;
      x ^= x >> shift_;
    } while (x >= count_);
    return x;
  }

 private:
  std::uint32_t count_;
  std::uint32_t mask_;
  std::uint32_t shift_;
};

}  // namespace clgauge
