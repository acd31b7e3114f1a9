#include <fmt/format.h>

#include "bench/support/curve_shapes.hpp"
#include "bench/support/pattern.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

constexpr std::uint32_t kBarriersPerTrip = 16;

class Barriers : public Fixture {
 public:
  Barriers(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        items_(row.number("items")),
        results_(device.buffer(items_ * sizeof(cl_uint))) {
    if (items_ > device.facts().maxGroupSize) {
      throw Unsupported(
          fmt::format("the device allows work-groups of up to {}", device.facts().maxGroupSize));
    }
    kernel_ = device.kernel({.file = "barrier.cl",
                             .name = "pass_barriers",
                             .groupSize = items_,
                             .defines = {{"BARRIERS", kBarriersPerTrip}}});
  }

  Shape shape() const override {
    return {.work = kBarriersPerTrip, .maxTrips = kMostTrips, .label = "one work-group"};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(1, results_, oddKey(0, launch.salt), launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    const std::uint32_t step = oddKey(0, launch.salt);
    const std::uint32_t stores = kBarriersPerTrip / 2 * launch.trips;
    const std::uint32_t stepsReceived = stores / 2 * (stores + 1);
    expectEach("the sum of work-item", device_.read(results_, items_), [&](std::uint32_t item) {
      const std::uint32_t received =
          stores * scramble(items_ - 1 - item + launch.salt) + stepsReceived * step;
      return received + scramble(item + launch.salt) + stores * step;
    });
  }

 private:
  std::uint32_t items_;
  cl::Buffer results_;
};

std::vector<std::uint64_t> barrierGroupSizes() { return {32, 64, 128, 256, 512, 1024}; }

CLGAUGE_REGISTER_F(Barriers, barrier, Family::Execution)
    ->Args("items", barrierGroupSizes())
    ->Headline("items", {256})
    ->SampleRows({1})
    ->Unit(units::kNanoseconds)
    ->PerCycle()
    ->PassMark(0.50)
    ->Chart(charts::kGroupSizes)
    ->Derive([](const Result& run) { return perItemFigures(run, "barrier", barrierGroupSizes()); })
    ->Measures("The time of one barrier, against the size of the work-group.")
    ->Method(
        "One work-group of `items` passes barrier after barrier. Between them, each work-item in "
        "turn "
        "stores a number in local memory and loads another's. The host checks the sums, so no "
        "barrier "
        "can be left out, and the time includes one such access. A CPU runs the work-items one "
        "after "
        "another, so there a barrier costs a pass over them. The whole sweep gives the summary "
        "`barrier_per_item`, the time that each further work-item adds.");

}  // namespace
}  // namespace clgauge
