#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "bench/support/features.hpp"
#include "bench/support/laps.hpp"
#include "bench/support/shuffle.hpp"
#include "bench/support/tiles.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

const Pattern kCachedTexels(0x74657863);
constexpr std::uint32_t kChannels = 4;
constexpr std::uint32_t kTexelBytes = kChannels * sizeof(cl_uint);
constexpr std::uint32_t kReadsPerTrip = 4;
constexpr std::uint64_t kHeadlineBytes = 16 * kKiB;

class RereadImage : public Fixture {
 public:
  RereadImage(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        random_(row.text("access") == "random"),
        order_(row.number("bytes") / kTexelBytes),
        sideBits_(std::countr_zero(order_.count()) / 2),
        grid_(fullGrid(device.facts())),
        image_(device.image({CL_RGBA, CL_UNSIGNED_INT32}, kTexelBytes, side(), side())),
        sums_(device, std::max<std::size_t>(grid_.groups, side())),
        laps_(order_.count() / tileTexels(), [&](std::uint32_t tile) { return sumOf(tile); }) {
    kernel_ = kernel("reread_image");
    compare_ = kernel("compare_rows");
    std::vector<std::uint32_t> words(order_.count() * kChannels);
    kCachedTexels.fill(words);
    const DriverCall call("clEnqueueWriteImage");
    device.shared().queue().enqueueWriteImage(image_, CL_TRUE, {0, 0, 0}, {side(), side(), 1}, 0, 0,
                                              words.data());
  }

  Shape shape() const override {
    return {.work = static_cast<double>(tileTexels() * kTexelBytes),
            .maxGroups = grid_.groups,
            .maxTrips = kMostTrips,
            .variants = {fmt::format("{0} x {0} texels, groups of {1}", side(), grid_.groupSize)},
            .label = fmt::format("{0} x {0} texels", side()),
            .groupSize = grid_.groupSize};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(launch.groups, image_, sideBits_, order_.mask(), order_.shift(), launch.trips,
                    launch.salt, sums_.buffer())};
  }

  void check(const Launch& launch) override {
    sums_.expect({0, launch.groups}, launch.salt, [&](std::uint32_t group) {
      return laps_.sum(scramble(group + launch.salt), launch.trips);
    });
    const auto rows = static_cast<cl_uint>(side());
    sums_.expectAllRight({0, rows}, side() * kChannels, [&](cl_uint salt) {
      device_.launch(compare_, rows, image_, rows, kCachedTexels.seed(), salt, sums_.buffer());
    });
  }

 private:
  Kernel kernel(const char* name) {
    return device_.kernel(
        {.file = "tex_cached.cl",
         .name = name,
         .groupSize = grid_.groupSize,
         .defines = {{"WIDTH", kChannels}, {"READS", kReadsPerTrip}, {"RANDOM", random_}},
         .feature = requireImages(device_.facts())});
  }

  std::size_t side() const { return std::size_t{1} << sideBits_; }
  std::uint32_t tileTexels() const { return grid_.groupSize * kReadsPerTrip; }

  // kernels/tex_cached.cl numbers texels in 2 x 2 blocks, and the host writes them row by row.
  std::uint64_t storedAt(std::uint32_t texel) const {
    const std::size_t blocksAcross = side() / 2;
    const std::size_t x = texel / 4 % blocksAcross * 2 + texel % 2;
    const std::size_t y = texel / 4 / blocksAcross * 2 + texel / 2 % 2;
    return y * side() + x;
  }

  std::uint32_t sumOf(std::uint32_t tile) const {
    std::uint32_t sum = 0;
    for (std::uint32_t place = tile * tileTexels(); place < (tile + 1) * tileTexels(); ++place) {
      sum += kCachedTexels.sum(storedAt(random_ ? order_[place] : place) * kChannels, kChannels);
    }
    return sum;
  }

  bool random_;
  Shuffle order_;
  std::uint32_t sideBits_;
  Grid grid_;
  cl::Image2D image_;
  GroupSums sums_;
  Laps laps_;
  Kernel compare_;
};

std::vector<RowSpec> imageRows() {
  std::vector<RowSpec> rows;
  for (const std::string access : {"linear", "random"}) {
    for (const std::uint64_t bytes : {kHeadlineBytes, 256 * kKiB, 4 * kMiB}) {
      const bool headline = access == "linear" && bytes == kHeadlineBytes;
      rows.push_back({{{"access", access}, {"bytes", bytes}},
                      headline ? RowUse::Headline : RowUse::OnRequest});
    }
  }
  return rows;
}

CLGAUGE_REGISTER_F(RereadImage, tex_readbw_cached, Family::Memory)
    ->Rows(imageRows())
    ->FixedSize()
    ->WorkPerIteration(kMiB)
    ->PassMark(0.50)
    ->Measures("Reads of a 2-D image that stays in cache, in order and at random.")
    ->Method(
        "A square image of `bytes`, with four 32-bit channels, is read through a sampler over and "
        "over. `linear` goes along rows of 2 x 2 blocks, and `random` visits the texels in a "
        "shuffled order. The three sizes are meant for the texture cache, its edge, and the next "
        "cache. The host checks the sum of all that was read.");

}  // namespace
}  // namespace clgauge
