#include "harness/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "results/units.hpp"

namespace clgauge {
namespace {

constexpr std::uint32_t kLinks = 512;
constexpr double kCpuCyclesPerTrip = 2 * kLinks;
constexpr cl_uint kStep = 3;
constexpr double kShortSeconds = 4e-3;

}  // namespace

Reference::Reference(Target& target, const DeviceFacts& facts, Stopwatch& stopwatch)
    : stopwatch_(stopwatch),
      rig_(target, facts, {.total = kKiB}, nothingKept_),
      kernel_(rig_.kernel(
          {.file = "reference.cl",
           .name = "reference",
           .defines = {{"LINKS", kLinks}, {"NVIDIA", facts.nvidiaCapability != 0 ? 1U : 0U}}})),
      results_(rig_.buffer(2 * sizeof(cl_ulong))) {}

Shape Reference::shape() const { return {.maxTrips = kMostTrips}; }

Events Reference::launch(const Launch& launch) {
  return {rig_.launch(kernel_, 1, results_, launch.salt, kStep, cl_uint{0}, launch.trips)};
}

void Reference::check(const Launch& launch) {
  const auto results = rig_.read<cl_ulong>(results_, 2);
  const std::uint32_t expected = launch.salt + kStep * kLinks * launch.trips;
  if (results[0] != expected) throw WrongResult("word", 0, results[0], expected);
  countedCycles_ = results[1];
}

Reading Reference::run(std::uint32_t trips) {
  return stopwatch_.run(rig_.target(), *this, Span::Execution, {.trips = trips});
}

// By the host clock, since events aren't trusted yet.
std::uint32_t Reference::tripsLasting(double seconds) {
  if (hostSecondsPerTrip_ == 0) {
    run(1);
    for (std::uint32_t trips = 1; hostSecondsPerTrip_ == 0; trips *= 8) {
      const double took = std::min(run(trips).hostSeconds, run(trips).hostSeconds);
      if (took > 1e-3 || 8 * trips > kMostTrips) hostSecondsPerTrip_ = took / trips;
    }
  }
  return static_cast<std::uint32_t>(
      std::clamp<double>(seconds / hostSecondsPerTrip_, 1, shape().maxTrips));
}

void Reference::judgeEvents() {
  // A busy host only lowers the share, so one good launch settles it.
  constexpr double kLeastShare = 0.9;
  constexpr int kTries = 20;
  double bestShare = 0;
  for (int attempt = 0; attempt < kTries && stopwatch_.usesEvents(); ++attempt) {
    const Reading reading = run(tripsLasting(attempt < 2 ? 0.01 : 0.04));
    bestShare = std::max(bestShare, reading.seconds / reading.hostSeconds);
    if (bestShare >= kLeastShare) return;
  }
  stopwatch_.distrustEvents(fmt::format(
      "the driver's event timestamps cover only {:.1f}% of the host's time", 100 * bestShare));
}

double Reference::secondsPerTrip(int tries) {
  const std::uint32_t trips = tripsLasting(kShortSeconds);
  double least = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < tries; ++attempt) least = std::min(least, run(trips).seconds);
  return least / trips;
}

std::optional<double> Reference::clockMhz() {
  constexpr int kTries = 8;
  double hertz = 0;
  if (rig_.facts().nvidiaCapability != 0) {
    for (int attempt = 0; attempt < kTries / 2; ++attempt) {
      const double seconds = run(tripsLasting(2 * kShortSeconds)).seconds;
      hertz = std::max(hertz, static_cast<double>(countedCycles_) / seconds);
    }
  } else if (rig_.facts().isCpu()) {
    hertz = kCpuCyclesPerTrip / secondsPerTrip(kTries);
  }
  // Outside this range the device is a simulator, or the chain isn't what was written.
  if (hertz < 0.3e9 || hertz > 7e9) return std::nullopt;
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
