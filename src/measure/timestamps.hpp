#pragma once

#include <cstdint>
#include <vector>

#include "metric/launch.hpp"

// Holds one launch's event timestamps against the host clock around that launch.
namespace clgauge {

// One event's profiling times, in nanoseconds if the driver is right.
struct Timestamps {
  std::uint64_t queued = 0;
  std::uint64_t start = 0;
  std::uint64_t end = 0;
};

// The host's time also holds the cost of the calls and any delay in scheduling, so only a wrong
// timer makes events too long, but a busy host makes them look short as well.
enum class Agreement {
  Confirmed,   // they cover the host's time, but for 3% and the cost of the calls
  Plausible,   // they cover less than that
  TooShort,    // they cover less than half of it
  Impossible,  // reversed, or longer than the host's time
};

struct EventTime {
  Agreement agreement = Agreement::Impossible;
  double seconds = 0;
  bool sharp = false;  // the launch is so long that a timer 5% slow could not be Confirmed
};

// What launching a command and waiting for it may cost the host, unless a driver is seen to need
// more.
constexpr double kUsualCallSeconds = 100e-6;

EventTime timeByEvents(std::vector<Timestamps> events, Span span, double hostSeconds,
                       double callSeconds = kUsualCallSeconds);

struct Reading {
  double seconds = 0;      // by the timer in use
  double hostSeconds = 0;  // by the host clock around the launch
};

// Launches in a row whose events fell short of the host's time. A busy host delays each by another
// amount, and keeps the thread waiting for a CPU. A wrong timer misses by the same share each time.
class Shortfalls {
 public:
  // Adds a launch, during which the thread waited for a CPU for `keptWaiting` seconds.
  bool showAWrongTimer(const Reading& reading, double keptWaiting);

 private:
  double bestShare_ = 0;
  int timesAtBest_ = 0;
};

}  // namespace clgauge
