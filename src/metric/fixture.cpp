#include "metric/fixture.hpp"

#include <algorithm>
#include <cmath>

#include "system/driver_side_effects.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {

// A repetition is one batch of a fixed size, even after a failure: the library aborts when
// repetitions differ in their iterations.
void Repetition::reportTo(benchmark::State& state) const {
  const auto batch = std::max<benchmark::IterationCount>(1, std::llround(iterations));
  std::optional<Timing> timing;
  while (state.KeepRunningBatch(batch)) {
    timing = run();
    if (timing) state.SetIterationTime(timing->secondsPerIteration * static_cast<double>(batch));
  }
  if (!timing) return state.SkipWithError("omitted");
  state.counters = timing->counters;
}

KernelSpec referenceKernel(const DeviceFacts& facts, const std::string& name) {
  return {.file = "reference.cl",
          .name = name,
          .defines = {{"NVIDIA", facts.nvidiaCapability != 0 ? 1U : 0U}}};
}

CheckedLaunch Fixture::runChecked(const Launch& next) {
  undoDriverSideEffects();
  prepare(next);
  if (leadsIn_) {
    if (!leadIn_) leadIn_ = device_.kernel(referenceKernel(device_.facts(), "lead_in"));
    device_.launch(*leadIn_, 1, cl_uint{0});
  }
  device_.shared().finish();
  device_.setTimed(true);
  const WallClock clock;
  Events events = launch(next);
  DeviceContext::wait(events);
  const double hostSeconds = clock.seconds();
  device_.setTimed(false);
  check(next);
  return {std::move(events), hostSeconds, ownSeconds_};
}

}  // namespace clgauge
