#include "group_sums.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace clgauge {

std::vector<std::uint32_t> tileSumsOf(const Pattern& pattern, std::uint64_t tiles,
                                      std::uint64_t tileWords) {
  std::vector<std::uint32_t> sums(tiles);
  for (std::uint64_t tile = 0; tile < tiles; ++tile)
    sums[tile] = pattern.sum(tile * tileWords, tileWords);
  return sums;
}

// The salt starts at random, because device memory may still hold an earlier row's counts.
GroupSums::GroupSums(DeviceAccess& device, std::uint64_t mostGroups)
    : device_(device),
      buffer_(device.buffer(mostGroups * sizeof(cl_uint))),
      salt_(std::random_device()()) {}

void GroupSums::expectAllRight(const Values& values, const std::function<void(cl_uint)>& count) {
  salt_ = scramble(salt_);
  count(salt_);
  const std::vector<cl_uint> stored = device_.read(buffer_, values.groups());
  for (std::uint32_t group = 0; group < stored.size(); ++group) {
    const std::uint64_t before = group * values.perGroup;
    const std::uint64_t compared = std::min(values.perGroup, values.count - before);
    const std::uint32_t right = stored[group] - salt_ - group;
    if (right == compared) continue;
    if (right > compared) throw WrongResult("the kernel that compares the data left no count");
    throw WrongResult(fmt::format("{} of the {} values from number {} on are wrong or out of place",
                                  compared - right, compared, values.first + before));
  }
}

void GroupSums::expectAllRight(TileRange tiles, std::uint64_t perTile,
                               const std::function<void(cl_uint)>& count) {
  expectAllRight({tiles.first * perTile, tiles.count * perTile, perTile}, count);
}

}  // namespace clgauge
