#include "measure/timestamps.hpp"

#include <algorithm>

namespace clgauge {
namespace {

double seconds(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) * 1e-9; }

// Clocks that are disciplined apart may differ by a little, and both have a granularity.
bool exceeds(double eventSeconds, double hostSeconds) {
  return eventSeconds > 1.02 * hostSeconds + 20e-6;
}

}  // namespace

EventTime timeByEvents(std::vector<Timestamps> events, Span span, double hostSeconds,
                       double callSeconds) {
  constexpr double kSchedulingDelay = 5e-3;
  // No device starts and ends a command in less.
  constexpr std::uint64_t kLeastNanoseconds = 20;
  std::sort(events.begin(), events.end(),
            [](const Timestamps& a, const Timestamps& b) { return a.start < b.start; });
  const Timestamps& first = events.front();
  std::uint64_t busy = 0;
  std::uint64_t end = first.start;
  for (const Timestamps& event : events) {
    if (event.end < event.start) return {};
    busy += std::max(end, event.end) - std::max(end, event.start);
    end = std::max(end, event.end);
  }
  const double whole = seconds(end - first.start);
  if (exceeds(whole, hostSeconds)) return {};

  if (span == Span::QueuedToStart) {
    if (first.start <= first.queued || exceeds(seconds(end - first.queued), hostSeconds)) return {};
    return {Agreement::Confirmed, seconds(first.start - first.queued)};
  }
  if (span == Span::Gaps) {
    return {whole > seconds(busy) ? Agreement::Confirmed : Agreement::TooShort,
            whole - seconds(busy)};
  }
  // Gaps are the driver's word too: an END that is stamped early hides in the gap after it.
  const double timed = span == Span::FirstToLast ? whole : seconds(busy);
  const double calls =
      callSeconds *
      (span == Span::FirstToLast ? 1 : 0.5 + 0.5 * static_cast<double>(events.size()));
  const bool sharp = calls < 0.02 * hostSeconds;
  if (2 * timed < hostSeconds - calls - kSchedulingDelay ||
      busy < kLeastNanoseconds * events.size()) {
    return {Agreement::TooShort, timed, sharp};
  }
  return {timed + calls >= 0.97 * hostSeconds ? Agreement::Confirmed : Agreement::Plausible, timed,
          sharp};
}

bool Shortfalls::showAWrongTimer(const Reading& reading, double keptWaiting) {
  constexpr double kAlike = 1.01;
  constexpr int kEnough = 5;
  const double share = reading.seconds / reading.hostSeconds;
  if (share > kAlike * bestShare_) {
    bestShare_ = share;
    timesAtBest_ = 0;
  }
  const bool isExplained = 2 * keptWaiting > reading.hostSeconds - reading.seconds;
  if (!isExplained && kAlike * share >= bestShare_) ++timesAtBest_;
  return timesAtBest_ >= kEnough;
}

}  // namespace clgauge
