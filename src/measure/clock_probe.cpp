#include "measure/clock_probe.hpp"

#include <algorithm>

namespace clgauge {
namespace {

constexpr std::uint32_t kLinks = 512;  // in one trip of kernels/reference.cl
constexpr double kCpuCyclesPerTrip = 2 * kLinks;
constexpr cl_uint kStep = 3;
constexpr double kShortSeconds = 4e-3;

}  // namespace

ClockProbe::ClockProbe(DeviceAccess& device, Stopwatch stopwatch, double& hostSecondsPerTrip)
    : Fixture(device),
      stopwatch_(stopwatch),
      results_(device.buffer(2 * sizeof(cl_ulong))),
      hostSecondsPerTrip_(hostSecondsPerTrip) {
  kernel_ = device.kernel(referenceKernel(device.facts(), "reference"));
}

Shape ClockProbe::shape() const { return {.maxTrips = kMostTrips}; }

Events ClockProbe::launch(const Launch& launch) {
  return {enqueue(1, results_, launch.salt, kStep, cl_uint{0}, launch.trips)};
}

void ClockProbe::check(const Launch& launch) {
  const auto results = device_.read<cl_ulong>(results_, 2);
  const std::uint32_t expected = launch.salt + kStep * kLinks * launch.trips;
  if (results[0] != expected) throw WrongResult("word", 0, results[0], expected);
  countedCycles_ = results[1];
}

Reading ClockProbe::run(std::uint32_t trips) {
  return stopwatch_.estimate(*this, Span::Execution, {.trips = trips});
}

Reading ClockProbe::leastOf(int tries, std::uint32_t trips) {
  Reading least = run(trips);
  for (int attempt = 1; attempt < tries; ++attempt) {
    const Reading next = run(trips);
    least = {std::min(least.seconds, next.seconds), std::min(least.hostSeconds, next.hostSeconds)};
  }
  return least;
}

// By the host clock, since events aren't trusted yet.
std::uint32_t ClockProbe::tripsLasting(double seconds) {
  if (hostSecondsPerTrip_ == 0) {
    // The first launch may compile the kernel. What the others take must not pass for trips.
    const double enough = std::max(1e-3, 4 * leastOf(3, 1).hostSeconds);
    for (std::uint32_t trips = 8; hostSecondsPerTrip_ == 0; trips *= 8) {
      const double took = leastOf(2, trips).hostSeconds;
      if (took > enough || 8 * trips > kMostTrips) hostSecondsPerTrip_ = took / trips;
    }
  }
  return static_cast<std::uint32_t>(
      std::clamp<double>(seconds / hostSecondsPerTrip_, 1, shape().maxTrips));
}

void ClockProbe::testEvents(double seconds) {
  // The first launch of a new probe also allocates its buffer.
  run(1);
  // A busy host only lowers the share that events cover, and less so on a longer launch.
  const Reading first = run(tripsLasting(seconds));
  if (first.seconds >= 0.975 * first.hostSeconds) return;
  // With no more than the usual allowance for the calls, which could otherwise hide 5% of it.
  Stopwatch(true, kUsualCallSeconds)
      .measure(*this, Span::Execution, {.trips = tripsLasting(std::max(seconds, 0.04))});
}

double ClockProbe::secondsPerTrip(int tries) {
  const std::uint32_t trips = tripsLasting(kShortSeconds);
  const double seconds = leastOf(tries, trips).seconds;
  // The host clock also sees the launch's overhead. A quarter is the most that is believed of it.
  const double overhead = stopwatch_.usesEvents() ? 0 : leastOf(tries, 0).seconds;
  return (seconds - std::min(overhead, seconds / 4)) / trips;
}

std::optional<double> ClockProbe::clockMhz() {
  constexpr int kTries = 8;
  double hertz = 0;
  if (device_.facts().nvidiaCapability != 0) {
    for (int attempt = 0; attempt < kTries / 2; ++attempt) {
      const double seconds = run(tripsLasting(2 * kShortSeconds)).seconds;
      hertz = std::max(hertz, static_cast<double>(countedCycles_) / seconds);
    }
  } else if (device_.facts().isCpu()) {
    hertz = kCpuCyclesPerTrip / secondsPerTrip(kTries);
  }
  // Outside this range the device is a simulator, or the chain isn't what was written.
  if (hertz < 0.1e9 || hertz > 7e9) return std::nullopt;
  return hertz / 1e6;
}

double nextClockMhz(double last, const std::function<std::optional<double>()>& read) {
  constexpr double kUnchanged = 0.98;
  constexpr int kLooks = 4;
  std::optional<double> highest;
  for (int look = 0; look < kLooks && !(highest >= kUnchanged * last); ++look) {
    highest = std::max(highest, read());
  }
  return highest.value_or(last);
}

}  // namespace clgauge
