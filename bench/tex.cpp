#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "bench/support/features.hpp"
#include "bench/support/tiles.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

const Pattern kTexels(0x746578);

// kernels/tex.cl explains the terms.
struct ImageLayout {
  std::uint32_t channels;
  std::uint32_t groupSize;
  std::uint32_t groupX;
  std::uint32_t tileX;
  std::uint32_t tileY;
  std::uint32_t tilesAcross;
  std::uint32_t tilesDown;

  std::uint32_t tiles() const { return tilesAcross * tilesDown; }
  std::uint64_t tileWords() const { return std::uint64_t{channels} * tileX * tileY; }
  std::uint64_t bytes() const { return tiles() * tileWords() * sizeof(cl_uint); }
};

struct TileShape {
  std::uint32_t x;
  std::uint32_t y;
  std::uint32_t groupSize;
  std::uint32_t groupX;
};

// A CPU stores an image row by row, and a GPU in blocks. For 16-byte texels, tiles of 128 rows let
// an H200 read an image as fast as a buffer, where 64 rows lose 7%. For smaller texels they cost an
// H100 up to 2%.
TileShape preferredTile(const DeviceFacts& facts, std::uint32_t channels) {
  if (facts.isCpu()) return {.x = 4096, .y = 64, .groupSize = itemsToFillUnit(facts), .groupX = 16};
  if (channels == 4) return {.x = 32, .y = 128, .groupSize = 512, .groupX = 8};
  return {.x = 16, .y = 64, .groupSize = 256, .groupX = 16};
}

ImageLayout imageLayout(const DeviceFacts& facts, std::uint32_t channels, const WorkingSet& set) {
  const TileShape wanted = preferredTile(facts, channels);
  const std::uint64_t texelBytes = channels * sizeof(cl_uint);
  const std::uint64_t texels = set.bytes / texelBytes;
  const auto width = static_cast<std::uint32_t>(
      std::bit_floor(std::min<std::uint64_t>({facts.maxImageWidth, 16384, texels / wanted.y})));
  const auto tileTexels = static_cast<std::uint32_t>(
      std::min((facts.isCpu() ? 16 : 64) * kKiB, set.granule) / texelBytes);
  const std::uint32_t tileX = std::min({wanted.x, tileTexels, width});
  const std::uint32_t tileY = std::min(tileTexels / tileX, wanted.y);
  const std::uint32_t groupSize = groupSizeUpTo(facts, std::min(wanted.groupSize, tileX * tileY));
  const std::uint32_t groupX =
      std::clamp(std::min(wanted.groupX, groupSize), groupSize / std::min(groupSize, tileY), tileX);
  const std::uint64_t height = std::min<std::uint64_t>(facts.maxImageHeight, texels / width);
  return {channels,
          groupSize,
          groupX,
          tileX,
          tileY,
          width / tileX,
          static_cast<std::uint32_t>(height / tileY)};
}

cl::ImageFormat formatOf(std::uint32_t channels) {
  const cl_channel_order order = channels == 1 ? CL_R : channels == 2 ? CL_RG : CL_RGBA;
  return {order, CL_UNSIGNED_INT32};
}

class ReadImage : public Fixture {
 public:
  ReadImage(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        images_(requireImages(device.facts())),
        layout_(imageLayout(device.facts(), row.number("width"), device.workingSet())),
        set_(workingSetOf(device.facts(), layout_.bytes())),
        read_(kernel("read_image")),
        compare_(kernel("compare_image")),
        image_(device.image(formatOf(layout_.channels), layout_.channels * sizeof(cl_uint),
                            layout_.tilesAcross * layout_.tileX,
                            layout_.tilesDown * layout_.tileY)),
        tileSums_(tileSumsOf(kTexels, layout_.tiles(), layout_.tileWords())),
        sums_(device, layout_.tiles()) {
    Kernel fill = kernel("fill_image");
    inShortLaunches({0, layout_.tiles()}, [&](TileRange tiles) {
      return device.launch(fill, tiles.count, image_, tiles.first, kTexels.seed());
    });
    inShortSteps({0, layout_.tiles()}, [&](TileRange tiles) { expectInPlace(tiles); });
  }

  Shape shape() const override {
    return {.work = static_cast<double>(layout_.tileWords() * sizeof(cl_uint)),
            .maxGroups = layout_.tiles(),
            .variants = {fmt::format("{} x {} tiles, groups of {}", layout_.tileX, layout_.tileY,
                                     layout_.groupSize)},
            .label = fmt::format("{}; {} x {} tiles", set_.label(), layout_.tileX, layout_.tileY),
            .groupSize = layout_.groupSize,
            .mayFitCache = set_.mayFitCache,
            .workingSetBytes = set_.bytes};
  }

  Events launch(const Launch& launch) override {
    return {device_.launch(read_, launch.groups, image_, launch.firstGroup, launch.salt,
                           sums_.buffer())};
  }

  void check(const Launch& launch) override {
    sums_.expect(tilesOf(launch), launch.salt, [&](std::size_t tile) { return tileSums_[tile]; });
    const std::uint64_t bytes = launch.groups * layout_.tileWords() * sizeof(cl_uint);
    if (isTimeToCompareInputs(device_.facts(), launch, bytes)) expectInPlace(tilesOf(launch));
  }

 private:
  void expectInPlace(TileRange tiles) {
    sums_.expectAllRight(tiles, layout_.tileWords(), [&](cl_uint salt) {
      device_.launch(compare_, tiles.count, image_, tiles.first, kTexels.seed(), salt,
                     sums_.buffer());
    });
  }

  Kernel kernel(const char* name) {
    return device_.kernel({.file = "tex.cl",
                           .name = name,
                           .groupSize = layout_.groupSize,
                           .defines = {{"WIDTH", layout_.channels},
                                       {"GROUP_X", layout_.groupX},
                                       {"TILE_X", layout_.tileX},
                                       {"TILE_Y", layout_.tileY},
                                       {"TILES_ACROSS", layout_.tilesAcross}},
                           .feature = images_});
  }

  const Feature* images_;
  ImageLayout layout_;
  WorkingSet set_;
  Kernel read_;
  Kernel compare_;
  cl::Image2D image_;
  std::vector<std::uint32_t> tileSums_;
  GroupSums sums_;
};

CLGAUGE_REGISTER_F(ReadImage, tex_readbw, Family::Memory)
    ->Rows({{{{"width", 1U}}}, {{{"width", 2U}}}, {{{"width", 4U}}, RowUse::Headline}})
    ->Level0("Image reads")
    ->WorkPerIteration(kMiB)
    ->LimitedBy(Resource::GlobalMemory)
    ->PassMark(0.60)
    ->RowPassMark("width", {1, 2}, 0.20)
    ->Measures("Reads of a 2-D image through a sampler, far past the last cache.")
    ->Method(
        "`width` is the number of 32-bit channels. Each work-group sums every channel of one "
        "tile of random texels, reading each once a pass. The host knows every tile's sum.")
    ->VersusShoc(
        "SHOC reads an image of at most 4 MiB thousands of times, uses one of its four channels "
        "and counts them all: that measures the texture cache, as `tex_readbw_cached` does. This "
        "figure is the memory's, through the texture path.");

}  // namespace
}  // namespace clgauge
