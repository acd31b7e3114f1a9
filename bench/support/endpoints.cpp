#include "endpoints.hpp"

#include <algorithm>
#include <future>
#include <numeric>

#include "results/units.hpp"

namespace clgauge {
namespace {

TileLayout layoutFor(const Rig& rig, Access access, const Blocks& blocks) {
  const TileLayout usual = contiguousLayout(rig.facts(), access, 4, blocks.blockBytes);
  return layoutOfTile(rig.facts(), access, usual.bytes());
}

TileRange tilesIn(ByteRange range, const TileKernel& kernel) {
  const std::uint64_t tileBytes = kernel.layout().bytes();
  return {static_cast<std::uint32_t>(range.offset / tileBytes),
          static_cast<std::uint32_t>(range.size / tileBytes)};
}

}  // namespace

Blocks partOfWorkingSet(const Rig& rig, std::uint32_t ways, std::uint64_t mostBytes) {
  const WorkingSet set = rig.workingSet();
  return {.blockBytes = set.granule, .count = std::min(set.bytes / ways, mostBytes) / set.granule};
}

DeviceSink::DeviceSink(Rig& rig, const Blocks& blocks, cl::Buffer buffer)
    : buffer_(std::move(buffer)),
      drain_(rig, "drain_tiles", layoutFor(rig, Access::Read, blocks)),
      sums_(rig, blocks.bytes() / drain_.layout().bytes()) {
  // Wipes what an earlier row left, and touches every page.
  inShortLaunches(tilesIn(blocks.all(), drain_), [&](TileRange tiles) {
    return drain_.launch(buffer_, tiles, 0, sums_.buffer());
  });
}

void DeviceSink::expect(ByteRange range, const Pattern& sent, std::uint32_t salt) {
  const TileRange tiles = tilesIn(range, drain_);
  drain_.launch(buffer_, tiles, salt, sums_.buffer());
  sums_.expect(tiles, salt, sent, drain_.layout().words());
}

DeviceSource::DeviceSource(Rig& rig, const Blocks& blocks, cl::Buffer buffer)
    : buffer_(std::move(buffer)), fill_(rig, "fill_tiles", layoutFor(rig, Access::Write, blocks)) {}

void DeviceSource::refill(ByteRange range, std::uint32_t salt) {
  fill_.launch(buffer_, tilesIn(range, fill_), salt);
}

void DeviceSource::expect(ByteRange range, std::uint32_t salt, const std::uint32_t* arrived) const {
  const TileRange tiles = tilesIn(range, fill_);
  const std::uint64_t words = fill_.layout().words();
  const auto expectPart = [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t index = begin; index < end; ++index) {
      const std::uint32_t* from = arrived + index * words;
      const std::uint32_t sum = std::accumulate(from, from + words, 0U);
      const std::uint64_t tile = tiles.first + index;
      const std::uint32_t expected = Pattern(salt).sum(tile * words, words);
      if (sum != expected) throw WrongResult("the checksum of block", tile, sum, expected);
    }
  };
  // One core takes eight times as long to sum a transfer as the bus takes to make it.
  const std::uint64_t parts = std::clamp<std::uint64_t>(range.size / (32 * kMiB), 1, 4);
  const auto startOf = [&](std::uint64_t part) { return tiles.count * part / parts; };
  std::vector<std::future<void>> others;
  for (std::uint64_t part = 1; part < parts; ++part) {
    others.push_back(std::async(expectPart, startOf(part), startOf(part + 1)));
  }
  expectPart(0, startOf(1));
  for (auto& other : others) other.get();
}

}  // namespace clgauge
