#include "tile_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/units.hpp"
#include "metric/sizing.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t kWordBytes = sizeof(std::uint32_t);

// A GPU wants few accesses from each of many items, and a CPU a long walk for its prefetchers.
std::uint64_t preferredTileBytes(const DeviceFacts& facts, Access access) {
  if (facts.isCpu()) return 256 * kKiB;
  return access == Access::Read ? 32 * kKiB : 16 * kKiB;
}

// A large group keeps the accesses in flight close together, which a GPU's memory repays.
std::uint32_t preferredGroupSize(const DeviceFacts& facts, Access access) {
  if (facts.isCpu()) return 1;
  return access == Access::Read ? 512 : 1024;
}

TileLayout split(const DeviceFacts& facts, Access access, std::uint32_t width,
                 std::uint64_t bytes) {
  const auto vectors = static_cast<std::uint32_t>(bytes / (width * kWordBytes));
  const std::uint32_t groupSize =
      groupSizeUpTo(facts, std::min(preferredGroupSize(facts, access), vectors));
  const std::uint32_t accesses = vectors / groupSize;
  // Several streams keep more of a core's accesses in flight; writes have few combining buffers.
  const std::uint32_t streams = !facts.isCpu() ? 16 : access == Access::Read ? 4 : 2;
  const std::uint32_t runs = std::min(streams, accesses);
  return {.width = width, .groupSize = groupSize, .runs = runs, .steps = accesses / runs};
}

}  // namespace

std::string TileLayout::label() const { return formatByteSize(bytes()) + " tiles"; }

std::string TileLayout::describe() const {
  return fmt::format("{}, groups of {}", label(), groupSize);
}

TileLayout contiguousLayout(const DeviceFacts& facts, Access access, std::uint32_t width,
                            std::uint64_t mostBytes) {
  // At most 32,768 accesses for each item: see kMostTrips.
  const std::uint64_t longestWalk = 32768 * kWordBytes * width;
  return split(facts, access, width,
               std::min({preferredTileBytes(facts, access), mostBytes, longestWalk}));
}

TileLayout stridedLayout(const DeviceFacts& facts, std::uint32_t stride, std::uint64_t mostBytes) {
  const std::uint64_t runBytes = stride * kWordBytes;
  const std::uint32_t groupSize =
      groupSizeUpTo(facts, std::min<std::uint64_t>(facts.isCpu() ? 64 : 256, mostBytes / runBytes));
  const std::uint64_t bytes = std::min(preferredTileBytes(facts, Access::Read), mostBytes);
  return {.groupSize = groupSize,
          .runs = static_cast<std::uint32_t>(
              std::max<std::uint64_t>(1, bytes / (groupSize * runBytes))),
          .steps = stride,
          .strided = true};
}

}  // namespace clgauge
