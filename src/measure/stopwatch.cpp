#include "measure/stopwatch.hpp"

#include <fmt/format.h>

#include <random>

#include "system/driver_call.hpp"
#include "system/host.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {
namespace {

// Salts start at random, because device memory may still hold an earlier process's results. The
// step is odd, so that even the lowest bit differs from the last launch's.
std::uint32_t nextSalt() {
  static std::uint32_t salt = std::random_device()();
  return salt += 0x9E3779B1U;
}

std::vector<Timestamps> timestampsOf(const Events& events, Span span) try {
  const DriverCall call("clGetEventProfilingInfo");
  std::vector<Timestamps> stamps;
  stamps.reserve(events.size());
  for (const cl::Event& event : events) {
    stamps.push_back(
        {span == Span::QueuedToStart ? event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>() : 0,
         event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
         event.getProfilingInfo<CL_PROFILING_COMMAND_END>()});
  }
  return stamps;
} catch (const cl::Error& error) {
  throw WrongEvents(fmt::format("the driver gives no event timestamps ({})", describe(error)));
}

// How long to wait for a launch that agrees with the host clock. A thread that has to compete for a
// CPU is seldom woken promptly, so it gets longer.
class Retries {
 public:
  struct Least {
    int tries = 0;
    double seconds = 0;
    double busyShare = 0;  // of its time that a thread waits for a CPU, to count as competing
  };
  explicit Retries(Least least) : least_(least) {}

  bool allowsAnotherAfter(const Reading& failed) {
    const double waited = secondsKeptWaiting();
    if (++tries_ == 1) {
      waitedAtFirst_ = waited;
    } else if (shortfalls_.showAWrongTimer(failed, waited - waitedAtLast_)) {
      return false;
    }
    waitedAtLast_ = waited;
    const double seconds = trying_.seconds();
    if (tries_ < least_.tries || seconds < least_.seconds) return true;
    return seconds < 15 && waited - waitedAtFirst_ > least_.busyShare * seconds;
  }

 private:
  Least least_;
  WallClock trying_;
  int tries_ = 0;
  double waitedAtFirst_ = 0;
  double waitedAtLast_ = 0;
  Shortfalls shortfalls_;
};

}  // namespace

Reading Stopwatch::estimate(Fixture& fixture, Span span, Launch launch) {
  if (needsEvents(span) && !usesEvents_) {
    throw Unsupported("only events can give this, and the host clock is in use");
  }
  int empty = 0;
  // A busy host makes one launch's events look short; only a starved one does so this often in a
  // row.
  for (Retries retries({.tries = 24, .busyShare = 0.1});;) {
    launch.salt = nextSalt();
    const CheckedLaunch done = fixture.runChecked(launch);
    if (span == Span::Own) return {done.ownSeconds, done.hostSeconds};
    if (span == Span::Host || !usesEvents_) return {done.hostSeconds, done.hostSeconds};
    last_ = timeByEvents(timestampsOf(done.events, span), span, done.hostSeconds, callSeconds_);
    lastCommand_ = done.events.front().getInfo<CL_EVENT_COMMAND_TYPE>();
    if (last_.agreement == Agreement::Impossible) break;
    // No delay of the host explains events that have no length.
    if (last_.agreement == Agreement::TooShort && last_.seconds < 1e-7 && ++empty == 24) break;
    if (last_.agreement != Agreement::TooShort) return {last_.seconds, done.hostSeconds};
    if (!retries.allowsAnotherAfter({last_.seconds, done.hostSeconds})) break;
  }
  if (span == Span::QueuedToStart)
    throw Unsupported("the driver's QUEUED timestamps are wrong", ReasonCode::WrongEvents);
  if (span == Span::Gaps)
    throw Unsupported("the driver's timestamps show no gap between commands",
                      ReasonCode::WrongEvents);
  throw WrongEvents("the driver's event timestamps disagree with the host clock");
}

Reading Stopwatch::runUntil(bool confirmed, Fixture& fixture, Span span, Launch launch) {
  double bestShare = 0;
  for (Retries retries({.tries = 12, .seconds = 3, .busyShare = 0.01});;) {
    const Reading reading = estimate(fixture, span, launch);
    if (!usesEvents_ || ignoresEvents(span)) return reading;
    if (last_.agreement == Agreement::Confirmed) {
      leastConfirmed_ = std::min(leastConfirmed_, reading.seconds);
      sinceConfirmed_ = 0;
      if (!last_.sharp) unproven_ = lastCommand_;
      return reading;
    }
    ++sinceConfirmed_;
    if (!confirmed && reading.seconds >= 0.99 * leastConfirmed_) return reading;
    bestShare = std::max(bestShare, reading.seconds / reading.hostSeconds);
    if (!retries.allowsAnotherAfter(reading)) break;
  }
  throw WrongEvents(fmt::format(
      "the driver's event timestamps cover only {:.1f}% of the host's time", 100 * bestShare));
}

Reading Stopwatch::measure(Fixture& fixture, Span span, Launch launch) {
  constexpr int kMostUnconfirmed = 8;
  return runUntil(sinceConfirmed_ >= kMostUnconfirmed, fixture, span, launch);
}

void Stopwatch::confirm(Fixture& fixture, Span span, Launch launch) {
  if (sinceConfirmed_ > 0) runUntil(true, fixture, span, launch);
}

}  // namespace clgauge
