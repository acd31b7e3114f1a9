#pragma once

#include <functional>

#include "metric/fixture.hpp"
#include "pattern.hpp"

namespace clgauge {

struct TileRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

// The sum of each tile. A GPU reads its tiles sooner than the host can work these out again.
std::vector<std::uint32_t> tileSumsOf(const Pattern& pattern, std::uint64_t tiles,
                                      std::uint64_t tileWords);

// What store_group_sum of kernels/common.cl leaves: one word for each work-group of a launch. It is
// what the group summed, plus the launch's salt and the group's number.
class GroupSums {
 public:
  GroupSums(DeviceAccess& device, std::uint64_t mostGroups);

  const cl::Buffer& buffer() const { return buffer_; }

  // `sumOf` takes a tile's number.
  template <typename SumOf>
  void expect(TileRange tiles, std::uint32_t salt, SumOf sumOf) const {
    expectEach("the checksum of work-group", device_.read(buffer_, tiles.count),
               [&](std::size_t group) { return salt + group + sumOf(tiles.first + group); });
  }

  // A sum shows that every word was read, but not that each was in its place. For that, `count`
  // launches a kernel that compares `values`, `perGroup` in each work-group, and sums those that
  // are right. It is given a salt of its own.
  struct Values {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::uint64_t perGroup = 1;

    std::uint64_t groups() const { return (count + perGroup - 1) / perGroup; }
  };
  void expectAllRight(const Values& values, const std::function<void(cl_uint salt)>& count);
  void expectAllRight(TileRange tiles, std::uint64_t perTile,
                      const std::function<void(cl_uint salt)>& count);

 private:
  DeviceAccess& device_;
  cl::Buffer buffer_;
  std::uint32_t salt_;
};

}  // namespace clgauge
