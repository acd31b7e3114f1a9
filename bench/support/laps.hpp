#pragma once

#include <cstdint>
#include <vector>

namespace clgauge {

// Checksums for a kernel that reads tiles in a ring, as many times round as it likes.
class Laps {
 public:
  // `sumOf` takes a tile's number.
  template <typename SumOf>
  Laps(std::uint32_t tiles, SumOf sumOf) : before_(tiles + 1) {
    for (std::uint32_t tile = 0; tile < tiles; ++tile) {
      before_[tile + 1] = before_[tile] + sumOf(tile);
    }
  }

  // Of `count` tiles from `first` on, modulo 2^32.
  std::uint32_t sum(std::uint64_t first, std::uint64_t count) const {
    return upTo(first + count) - upTo(first);
  }

 private:
  std::uint32_t upTo(std::uint64_t end) const {
    const std::size_t tiles = before_.size() - 1;
    return static_cast<std::uint32_t>(end / tiles) * before_.back() + before_[end % tiles];
  }

  std::vector<std::uint32_t> before_;
};

}  // namespace clgauge
