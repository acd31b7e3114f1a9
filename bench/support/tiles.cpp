#include "tiles.hpp"

#include <algorithm>

#include "harness/stopwatch.hpp"

namespace clgauge {

void inShortLaunches(TileRange tiles, const std::function<cl::Event(TileRange)>& launchSome) {
  constexpr double kQuickSeconds = 0.01;
  for (std::uint32_t piece = 16; tiles.count > 0;) {
    const std::uint32_t count = std::min(piece, tiles.count);
    const WallClock clock;
    Target::wait({launchSome({tiles.first, count})});
    if (clock.seconds() < kQuickSeconds) piece = 4 * count;
    tiles = {tiles.first + count, tiles.count - count};
  }
}

TileKernel::TileKernel(Rig& rig, const char* name, const TileLayout& layout)
    : rig_(rig),
      layout_(layout),
      kernel_(rig.kernel(
          {.file = "gmem.cl",
           .name = name,
           .groupSize = layout.groupSize,
           .defines = {{std::string("USE_") + name, 1U},
                       {"WIDTH", layout.width},
                       {"RUNS", layout.runs},
                       {"STEPS", layout.strided && layout.runs == 1 ? "steps"
                                                                    : std::to_string(layout.steps)},
                       {"STRIDED", layout.strided},
                       {"STREAMING", rig.facts().isCpu() && !layout.strided}}})) {}

void fillWithPattern(Rig& rig, const cl::Buffer& data, std::uint64_t bytes, std::uint64_t granule,
                     const Pattern& pattern) {
  const std::uint64_t tileBytes = contiguousLayout(rig.facts(), Access::Write, 4, granule).bytes();
  TileKernel fill(rig, "fill_tiles", layoutOfTile(rig.facts(), Access::Write, tileBytes));
  inShortLaunches({0, static_cast<std::uint32_t>(bytes / tileBytes)},
                  [&](TileRange tiles) { return fill.launch(data, tiles, pattern.seed()); });
}

}  // namespace clgauge
