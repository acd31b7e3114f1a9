#include "stream_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/units.hpp"
#include "metric/sizing.hpp"

namespace clgauge {
namespace {

StreamLayout split(const DeviceFacts& facts, std::uint64_t bytes, std::uint32_t vectorBytes,
                   std::uint32_t mostItems) {
  const auto vectors = static_cast<std::uint32_t>(bytes / vectorBytes);
  const std::uint32_t groupSize = groupSizeUpTo(facts, std::min(mostItems, vectors));
  // Two runs keep more of a core's loads in flight. Four fall into the same cache sets.
  return {.doubles = facts.hasFp64,
          .width = vectorBytes / (facts.hasFp64 ? 8 : 4),
          .groupSize = groupSize,
          .steps = vectors / groupSize,
          .runs = facts.isCpu() ? 2U : 1U};
}

}  // namespace

std::string StreamLayout::label() const {
  return fmt::format("{}; {} tiles", type(), formatByteSize(bytes()));
}

std::string StreamLayout::describe() const {
  return fmt::format("{}, {} tiles, groups of {}", type(), formatByteSize(bytes()), groupSize);
}

StreamLayout streamLayout(const DeviceFacts& facts, std::uint64_t mostBytes) {
  if (facts.isCpu()) return split(facts, std::min(256 * kKiB, mostBytes), 64, 1);
  return split(facts, std::min(16 * kKiB, mostBytes), 16, 512);
}

// A GPU writes fastest with one store from each item. Its memory also wants just enough in flight:
// the first of these suits an H200, and the other two gain 1% on an H100.
// Loads carry no cache hints. Asking NVIDIA's L2 to evict the inputs last adds 0.7%, but may keep
// part of them from one launch to the next.
std::vector<StreamLayout> storingLayouts(const DeviceFacts& facts, const StreamLayout& whole) {
  if (facts.isCpu()) return {whole};
  std::vector<StreamLayout> layouts;
  for (const auto& [vectorBytes, items] : {std::pair(16U, 256U), {8U, 512U}, {16U, 1024U}}) {
    StreamLayout layout = split(facts, whole.bytes(), vectorBytes, items);
    layout.steps = 1;
    if (std::find(layouts.begin(), layouts.end(), layout) == layouts.end()) {
      layouts.push_back(layout);
    }
  }
  return layouts;
}

}  // namespace clgauge
