#include <fmt/format.h>

#include <algorithm>

#include "bench/support/curve_shapes.hpp"
#include "bench/support/laps.hpp"
#include "bench/support/pattern.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

// A branch is long enough that finding it takes a small part of a step.
constexpr std::uint32_t kLinksPerRound = 8;
constexpr std::uint32_t kRoundsPerBranch = 32;
constexpr std::uint32_t kMostWays = 128;

class Divergence : public Fixture {
 public:
  Divergence(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        ways_(row.number("ways")),
        results_(device.buffer(kMostWays * sizeof(cl_uint))) {
    const std::uint32_t items = groupSizeUpTo(device.facts(), kMostWays);
    if (ways_ > items)
      throw Unsupported(fmt::format("the device allows work-groups of up to {}", items));
    kernel_ = device.kernel({.file = "divergence.cl",
                             .name = "diverge",
                             .groupSize = items,
                             .defines = {{"LINKS", kLinksPerRound}}});
  }

  Shape shape() const override {
    // llvmpipe's bound is on all loops together. It enters every branch, and has up to 16 lanes.
    const std::uint32_t roundsPerTrip = kMostWays + std::min(ways_, 16U) * kRoundsPerBranch;
    return {.maxTrips = kMostTrips / (device_.facts().isCpu() ? roundsPerTrip : 1),
            .label = fmt::format("one work-group of {}; {} operations a branch", kernel_.groupSize,
                                 2 * kLinksPerRound * kRoundsPerBranch)};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(1, results_, ways_, kRoundsPerBranch, cl_uint{0}, launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    const Laps addends(ways_, [](std::uint32_t way) { return 1001 + 2 * way; });
    expectEach("the sum of work-item", device_.read(results_, kernel_.groupSize),
               [&](std::uint32_t item) {
                 return scramble(item + launch.salt) +
                        kLinksPerRound * kRoundsPerBranch * addends.sum(item, launch.trips);
               });
  }

 private:
  std::uint32_t ways_;
  cl::Buffer results_;
};

std::vector<std::uint64_t> branchCounts() { return {1, 2, 4, 8, 16, 32, 64, kMostWays}; }

CLGAUGE_REGISTER_F(Divergence, divergence, Family::Execution)
    ->Args("ways", branchCounts())
    ->SampleRows({2})
    ->Unit(units::kNanoseconds)
    ->PerCycle()
    ->NoPassMark()
    ->Chart(charts::kDivergence)
    ->Derive([](const Result& run) { return widthFigures(run, "divergence", branchCounts()); })
    ->Measures("What it costs when neighbouring work-items take different branches.")
    ->Method(
        "One work-group runs a loop. In each step, neighbouring work-items take `ways` different "
        "branches of the same length, and the host checks that each took the right ones. "
        "Work-items "
        "that run in lockstep must go through all of their branches, so the time doubles with "
        "`ways` until that equals their number. The whole sweep gives the summary that number as "
        "`divergence_width`. It is 1 where a driver runs work-items one at a time.");

}  // namespace
}  // namespace clgauge
