#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "bench/support/curve_shapes.hpp"
#include "bench/support/more_registers.hpp"
#include "bench/support/tiles.hpp"
#include "metric/label.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

constexpr std::array kForms = {"fma", "mad"};
// Two noises of 21 bits leave a float below 2^24 room for any row's multiply-adds.
constexpr std::uint32_t kNoiseShift = 11;
// Enough in a loop's body to hide the loop; rows beyond it share one kernel.
constexpr std::uint32_t kMostLinks = 16;
// Two keep more of a core's loads in flight; four cost the arithmetic end 5%.
constexpr std::uint32_t kCpuStreams = 2;

// The data is filled in blocks that suit every row. `runs` is the number of chains: as for
// maxspflops, a CPU needs 12 registers of them. The size of a block must not depend on the
// work-group's, since the data outlives a kernel that is built again.
TileLayout blockLayout(const DeviceFacts& facts, std::uint64_t mostBytes) {
  TileLayout layout{.width = 4, .runs = 8};
  if (facts.isCpu()) {
    layout = {.width = std::bit_floor(std::clamp(facts.nativeFloatWidth, 4U, 16U)), .runs = 12};
  }
  const std::uint64_t slices = std::bit_floor(
      std::min<std::uint64_t>(facts.isCpu() ? 512 : 256, mostBytes / layout.bytes()));
  layout.groupSize = groupSizeUpTo(facts, std::min<std::uint64_t>(itemsToFillUnit(facts), slices));
  layout.steps = slices / layout.groupSize;
  return layout;
}

// A part of a block that keeps an item within kMostTrips, even if none of its loops is unrolled.
TileLayout tileWithin(TileLayout block, std::uint32_t fmasPerValue) {
  const std::uint32_t tripsPerStep = (fmasPerValue + 2) * (block.runs + 2);
  block.steps = std::min(block.steps, std::bit_floor(kMostTrips / tripsPerStep));
  return block;
}

class Mixed : public Fixture {
 public:
  Mixed(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        fmasPerValue_(row.number("flops_per_byte") * sizeof(float) / 2),
        links_(std::gcd(fmasPerValue_, kMostLinks)),
        set_(device.workingSet()),
        block_(blockLayout(device.facts(), set_.granule)),
        layout_(tileWithin(block_, fmasPerValue_)),
        blocks_(set_.bytes / block_.bytes()),
        noiseSums_(block_.steps / layout_.steps),
        compare_(kernel("compare_floats")),
        data_(device.keptBuffer(set_.bytes, DeviceAccess::Kept::ToRead,
                                [&](const cl::Buffer& fresh) { fill(fresh); })),
        sums_(device, tiles()) {
    for (const char* form : kForms) kernels_.push_back(kernel(fmt::format("mixed_{}", form)));
    for (std::uint32_t place = 0; place < block_.words(); ++place) {
      noiseSums_[place / layout_.words()] += noise(place);
    }
    inShortSteps({0, blocks_}, [&](TileRange some) { expectInPlace(some); });
  }

  Shape shape() const override {
    return {.work = 2.0 * fmasPerValue_ * static_cast<double>(layout_.words()),
            .maxGroups = tiles(),
            .variants = {kForms.begin(), kForms.end()},
            .label = labelFrom({set_.label(), layout_.label()}),
            .variantLabels = {fmt::format("uses {}", kForms[0]), fmt::format("uses {}", kForms[1])},
            .groupSize = layout_.groupSize,
            .mayFitCache = set_.mayFitCache,
            .workingSetBytes = set_.bytes};
  }

  Events launch(const Launch& launch) override {
    return {device_.launch(kernels_.at(launch.variant), launch.groups, data_, launch.firstGroup,
                           layout_.steps, 1.0F, fmasPerValue_ / links_, launch.salt,
                           sums_.buffer())};
  }

  void check(const Launch& launch) override {
    sums_.expect(tilesOf(launch), launch.salt, [&](std::uint32_t tile) {
      const std::uint32_t block = tile / noiseSums_.size();
      const std::uint32_t each =
          std::bit_cast<std::uint32_t>(0x1p23F) + noise(~block) + fmasPerValue_;
      return noiseSums_[tile % noiseSums_.size()] +
             each * static_cast<std::uint32_t>(layout_.words());
    });
    if (!isTimeToCompareInputs(device_.facts(), launch, launch.groups * layout_.bytes())) return;
    const std::uint32_t first = launch.firstGroup / noiseSums_.size();
    const std::uint32_t last = (launch.firstGroup + launch.groups - 1) / noiseSums_.size();
    expectInPlace({first, last - first + 1});
  }

 private:
  static std::uint32_t noise(std::uint32_t index) { return scramble(index) >> kNoiseShift; }

  std::uint64_t tiles() const { return blocks_ * noiseSums_.size(); }
  cl_uint blockVectors() const { return block_.words() / block_.width; }

  Kernel kernel(const std::string& name) {
    return device_.kernel({.file = "roofline.cl",
                           .name = name,
                           .groupSize = layout_.groupSize,
                           .defines = {{"WIDTH", layout_.width},
                                       {"CHAINS", layout_.runs},
                                       {"STREAMS", device_.facts().isCpu() ? kCpuStreams : 1},
                                       {"LINKS", links_},
                                       {"NOISE_SHIFT", kNoiseShift}},
                           .prelude = preludeForMoreRegisters(device_)});
  }

  void fill(const cl::Buffer& data) {
    Kernel fillFloats = kernel("fill_floats");
    inShortLaunches({0, blocks_}, [&](TileRange some) {
      return device_.launch(fillFloats, some.count, data, some.first, blockVectors());
    });
  }

  void expectInPlace(TileRange blocks) {
    sums_.expectAllRight(blocks, block_.words(), [&](cl_uint salt) {
      device_.launch(compare_, blocks.count, data_, blocks.first, blockVectors(), salt,
                     sums_.buffer());
    });
  }

  std::uint32_t fmasPerValue_;
  std::uint32_t links_;
  WorkingSet set_;
  TileLayout block_;
  TileLayout layout_;
  std::uint32_t blocks_;
  std::vector<std::uint32_t> noiseSums_;  // for each tile of a block
  Kernel compare_;
  cl::Buffer data_;
  GroupSums sums_;
  std::vector<Kernel> kernels_;
};

std::vector<std::uint64_t> intensities() { return {1, 2, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256}; }

CLGAUGE_REGISTER_F(Mixed, roofline, Family::Memory)
    ->Args("flops_per_byte", intensities())
    ->Unit(units::kGFlops)
    ->WorkPerIteration(1e9)
    ->LimitedBy(Resource::Fp32)
    ->NoPassMark()
    ->RowPassMark("flops_per_byte", {256}, 0.40)
    ->Chart(charts::kRoofs)
    ->Derive([](const Result& run) { return ridgeFigures(run, "roofline", intensities()); })
    ->Measures("fp32 arithmetic on data from memory, against arithmetic intensity.")
    ->Method(
        "Each float of a working set far past the last cache is read once and put through "
        "`flops_per_byte` x 2 multiply-adds. Memory limits the first rows, whose figure divided by "
        "`flops_per_byte` is the bandwidth. Arithmetic limits the last rows. The host checks sums "
        "that depend on all the data and every multiply-add.");

}  // namespace
}  // namespace clgauge
