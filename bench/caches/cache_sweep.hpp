#pragma once

#include <vector>

#include "common/units.hpp"

namespace clgauge {

// Two an octave, between two powers of two.
inline std::vector<std::uint64_t> sweepSizes(std::uint64_t first, std::uint64_t last) {
  std::vector<std::uint64_t> sizes;
  for (std::uint64_t bytes = first; bytes < last; bytes *= 2) {
    sizes.insert(sizes.end(), {bytes, bytes / 2 * 3});
  }
  sizes.push_back(last);
  return sizes;
}

// The working sets that the latency and bandwidth curves share.
inline std::vector<std::uint64_t> cacheSweepSizes() { return sweepSizes(4 * kKiB, kGiB); }

}  // namespace clgauge
