#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/features.hpp"
#include "support/sweeps.hpp"

namespace clgauge {
namespace {

constexpr std::uint32_t kStartMask = 1023;
// Drivers differ by a factor in which of these is the hardware's multiply-add.
constexpr std::array kForms = {"fma", "mad"};

struct Chains {
  std::uint32_t count;
  std::uint32_t links;  // of each chain in one trip
};

// A CPU needs about 12 registers of independent work to fill two FMA pipes, and spills with more
// on AVX2. A GPU hides latency with other work-items, and needs a long body: the loop's own
// instructions take issue slots from the FMAs. Twice this body overflows its instruction cache.
Chains chainsFor(const DeviceFacts& facts, std::uint32_t width, std::uint32_t realBytes) {
  if (!facts.isCpu()) {
    const std::uint32_t count = std::max(1U, 8 / width);
    return {count, 2048 / (count * width)};
  }
  const std::uint32_t registerBytes = 4 * std::clamp(facts.nativeFloatWidth, 4U, 16U);
  const std::uint32_t registersEach = std::max(1U, width * realBytes / registerBytes);
  return {std::max(1U, 12 / registersEach), 8};
}

template <typename Real>
class MultiplyAdd : public Workload {
 public:
  MultiplyAdd(Rig& rig, const RowName& row)
      : rig_(rig),
        width_(row.number("width")),
        chains_(chainsFor(rig.facts(), width_, sizeof(Real))),
        grid_(rig.fullGrid(sizeof(cl_uint))),
        results_(rig.buffer(grid_.items() * sizeof(cl_uint))) {
    constexpr bool kDouble = std::is_same_v<Real, double>;
    for (std::size_t form = 0; form < kForms.size(); ++form) {
      kernels_.push_back(rig.kernel({.file = "flops.cl",
                                     .name = "multiply_add",
                                     .groupSize = grid_.groupSize,
                                     .defines = {{"REAL", kDouble ? "double" : "float"},
                                                 {"WIDTH", width_},
                                                 {"CHAINS", chains_.count},
                                                 {"LINKS", chains_.links},
                                                 {"FORM", kForms.at(form)},
                                                 {"START_MASK", kStartMask}},
                                     .feature = kDouble ? requireFp64(rig.facts()) : nullptr}));
    }
  }

  Shape shape() const override {
    // A float counts exactly up to 2^24.
    const std::uint32_t exactTrips = ((1U << 24U) - 2 * (kStartMask + 1)) / chains_.links;
    return {.work = 2.0 * grid_.groupSize * lanes() * chains_.links,
            .maxGroups = grid_.groups,
            .maxTrips = std::min(kMostTrips, exactTrips),
            .variants = {kForms.begin(), kForms.end()},
            .label = fmt::format("groups of {}, chains: {}", grid_.groupSize, chains_.count)};
  }

  Events launch(const Launch& launch) override {
    return {rig_.launch(kernels_.at(launch.variant), launch.groups, results_, 1.0F, launch.salt,
                        launch.trips)};
  }

  void check(const Launch& launch) override {
    const std::uint32_t laneOffsets = lanes() * (lanes() - 1) / 2;
    expectEach("the count of work-item", rig_.read(results_, launch.groups * grid_.groupSize),
               [&](std::uint32_t item) {
                 const std::uint32_t start = (item + launch.salt) & kStartMask;
                 return launch.salt + laneOffsets +
                        lanes() * (start + chains_.links * launch.trips);
               });
  }

 private:
  std::uint32_t lanes() const { return chains_.count * width_; }

  Rig& rig_;
  std::uint32_t width_;
  Chains chains_;
  Grid grid_;
  cl::Buffer results_;
  std::vector<Kernel> kernels_;
};

constexpr const char* kMethod =
    "Independent chains of multiply-adds, each counted as two flops. The coefficients arrive at "
    "run "
    "time and make every chain count its own steps exactly; the host checks every work-item. `fma` "
    "is used unless `mad` is over 25% faster, and the label says which.";
constexpr const char* kVersusShoc =
    "SHOC takes the best of many add, multiply and multiply-add kernels. Both reach a GPU's peak; "
    "SHOC's have too few chains to fill a CPU's vector units.";

const MetricRegistration fp32({
    .name = "maxspflops",
    .order = 20,
    .level0 = true,
    .unit = units::kGFlops,
    .workPerIteration = 1e9,
    .limitedBy = Resource::Fp32,
    .measures = "Peak fp32 arithmetic.",
    .method = kMethod,
    .versusShoc = kVersusShoc,
    .rows = widthRows(),
    .make = factoryOf<MultiplyAdd<float>>(),
});

const MetricRegistration fp64({
    .name = "maxdpflops",
    .order = 21,
    .level0 = true,
    .unit = units::kGFlops,
    .workPerIteration = 1e9,
    .limitedBy = Resource::Fp64,
    .shareOf = "maxspflops",
    .measures = "Peak fp64 arithmetic.",
    .method = kMethod,
    .versusShoc = kVersusShoc,
    .rows = widthRows(),
    .make = factoryOf<MultiplyAdd<double>>(),
});

}  // namespace
}  // namespace clgauge
