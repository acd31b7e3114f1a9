#include "measure/launch_lengths.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/median.hpp"
#include "measure/trials.hpp"

namespace clgauge {

// Long enough to hide a launch's start and tail, and far from a display driver's watchdog. The
// fastest launch is sought among short ones, since those often fit between two disturbances.
double launchSeconds(const Settings& settings, bool usesEvents, bool brief) {
  const double least = usesEvents ? 0.004 : 0.01;
  if (settings.statistic == Statistic::Fastest) return usesEvents ? 0.001 : least;
  return std::clamp(settings.minSeconds, least, brief ? std::max(least, 0.005) : 0.02);
}

// A launch without a loop doubles until it is long enough, so it may end at twice its aim. A GPU
// needs that room, since a launch of few waves loses much to its last one.
double aimOf(const DeviceFacts& facts, const Shape& shape, double seconds) {
  return facts.isCpu() && shape.maxTrips == 1 ? seconds / std::numbers::sqrt2 : seconds;
}

double lengthForHostClock(double seconds, const TimeLaunch& time) {
  constexpr double kLongest = 0.2;  // a display driver resets a GPU at half a second
  const double smallest = medianOf({time({}), time({}), time({}), time({}), time({})});
  return std::max(seconds, std::min(20 * smallest, kLongest));
}

// In a millisecond, starting a CPU's full grid takes up to a tenth of the time.
Shape withFewerGroups(const DeviceFacts& facts, Shape shape) {
  if (facts.isCpu() && shape.maxTrips > 1 && shape.maxGroups == fullGrid(facts).groups)
    shape.maxGroups /= 4;
  return shape;
}

TimeLaunch leastOfSeveral(TimeLaunch time) {
  return [time = std::move(time)](const Launch& launch) {
    constexpr int kMostTries = 8;
    constexpr double kEnoughSeconds = 0.1;
    double least = time(launch);
    for (int tries = 1; tries < kMostTries && tries * least < kEnoughSeconds; ++tries)
      least = std::min(least, time(launch));
    return least;
  };
}

// A launch of a microsecond costs tens on the host, so wall time bounds the count as well.
std::uint64_t launchesPerRepetition(const Settings& settings, double seconds, double wallSeconds) {
  if (settings.launches != 0) return settings.launches;
  const double wanted = std::min(std::ceil(settings.minSeconds / seconds - 0.1),
                                 std::round(settings.mostWallSeconds / wallSeconds));
  return static_cast<std::uint64_t>(std::max(1.0, wanted));
}

std::uint64_t launchesForPrecision(const Settings& settings, double seconds, double wallSeconds,
                                   const std::function<double()>& scatter) {
  Settings shortest = settings;
  shortest.minSeconds /= 4;
  const std::uint64_t least = launchesPerRepetition(shortest, seconds, wallSeconds);
  const std::uint64_t most = launchesPerRepetition(settings, seconds, wallSeconds);
  if (least == most) return most;
  const double wanted = std::ceil(std::pow(scatter() / kPreciseEnough, 2));
  return std::max(least, static_cast<std::uint64_t>(std::min(wanted, static_cast<double>(most))));
}

double soakSecondsOf(const SelectedRow& row, const Settings& settings) {
  const auto own = settings.soakSecondsOfRow.find(row.name.brief());
  return own == settings.soakSecondsOfRow.end() ? settings.soakSeconds : own->second;
}

// Longer windows, not more, so that a soak of any length takes the same memory.
void planWindows(Plan& plan, double soakSeconds, double shortestWindow) {
  constexpr double kMostWindows = 600;
  const double windows = std::clamp(std::round(soakSeconds / shortestWindow), 1.0, kMostWindows);
  plan.repetitions = static_cast<int>(windows);
  plan.windowSeconds = soakSeconds / windows;
}

// For about a tenth of a second after all its units start to compute, an H100 runs 0.3% slower.
// With this warm-up, that touches too few repetitions to move their median.
double warmUpLaunches(const DeviceFacts& facts, const Shape& shape) {
  const bool loadsAGpu = !facts.isCpu() && shape.maxGroups > 1 && shape.maxTrips > 1;
  return loadsAGpu && !shape.brief ? 2.5 : 0.5;
}

}  // namespace clgauge
