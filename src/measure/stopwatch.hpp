#pragma once

#include <limits>

#include "measure/timestamps.hpp"
#include "metric/fixture.hpp"

namespace clgauge {

// The driver's event timestamps can't be trusted. The message says how they are wrong.
class WrongEvents : public RowError {
 public:
  explicit WrongEvents(const std::string& text) : RowError(ReasonCode::WrongEvents, text) {}
};

// Times the launches of one row. With events, each method may throw WrongEvents.
class Stopwatch {
 public:
  Stopwatch() = default;
  Stopwatch(bool usesEvents, double callSeconds)
      : usesEvents_(usesEvents), callSeconds_(callSeconds) {}

  bool usesEvents() const { return usesEvents_; }

  // A launch that only sizes a row. Its events need only be plausible.
  Reading estimate(Fixture& fixture, Span span, Launch launch);

  // A launch that counts; all must be of one size. It runs again until the host clock confirms its
  // events, unless they claim no more speed than a recent launch that was confirmed.
  Reading measure(Fixture& fixture, Span span, Launch launch);

  // As measure, but it asks for no confirmation now and then, which would upset another process's
  // turns.
  Reading measureInTurn(Fixture& fixture, Span span, Launch launch) {
    return runUntil(false, fixture, span, launch);
  }

  // Ends the row on a confirmed launch, since a timer may go wrong at any time.
  void confirm(Fixture& fixture, Span span, Launch launch);

  // The kind of the row's commands, if its launches were too short to show a timer that is 5% off.
  std::optional<cl_command_type> unprovenCommand() const { return unproven_; }

 private:
  Reading runUntil(bool confirmed, Fixture& fixture, Span span, Launch launch);

  bool usesEvents_ = false;
  double callSeconds_ = kUsualCallSeconds;
  EventTime last_;
  cl_command_type lastCommand_ = 0;
  double leastConfirmed_ = std::numeric_limits<double>::infinity();
  int sinceConfirmed_ = 0;
  std::optional<cl_command_type> unproven_;
};

}  // namespace clgauge
