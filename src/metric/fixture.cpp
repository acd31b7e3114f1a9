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

CheckedLaunch Fixture::runChecked(const Launch& next) {
  undoDriverSideEffects();
  prepare(next);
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
