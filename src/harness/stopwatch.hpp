#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "device/target.hpp"
#include "harness/settings.hpp"
#include "harness/warnings.hpp"
#include "harness/workload.hpp"

namespace clgauge {

class WallClock {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Reading {
  double seconds = 0;      // by the timer in use
  double hostSeconds = 0;  // by the host clock around the launch
};

// The only code that launches a workload: it prepares, times and checks, every time.
class Stopwatch {
 public:
  Stopwatch(TimerChoice choice, Warn warn);

  Reading run(const Target& target, Workload& workload, Span span, Launch launch);

  // From here on the host clock is used; or, with --timer=event, no time is given at all.
  void distrustEvents(const std::string& reason);

  bool usesEvents() const;

 private:
  struct Completed {
    Events events;
    double hostSeconds;
  };
  Completed runChecked(const Target& target, Workload& workload, Launch launch);
  std::optional<double> eventSeconds(const Completed& completed, Span span, bool lastTry);

  TimerChoice choice_;
  Warn warn_;
  std::optional<std::string> distrust_;
  std::uint32_t salt_;
};

}  // namespace clgauge
