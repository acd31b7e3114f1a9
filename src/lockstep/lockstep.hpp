#pragma once

#include <array>
#include <random>
#include <stdexcept>

#include "lockstep/schedule.hpp"
#include "lockstep/side.hpp"
#include "lockstep/turn_plan.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {

// Something keeps the sides from taking turns. The message is a clause that says what.
class NoTurns : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Two sides whose workers live side by side and take turns, a short launch each. It works in the
// sides' current sessions, and leaves them without a worker.
class Lockstep {
 public:
  // Has each side size its rows alone. Throws NoTurns if one of them can't open its device.
  Lockstep(Side& a, Side& b, Thresholds thresholds);

  // Measures those of the round's rows that can take turns, and leaves the rest to the sessions.
  void measure(const Round& round);

  // Sentences on the rows that don't take turns, or do unequal work in them.
  std::vector<std::string> notes() const;

 private:
  void startWorkers(const Round& round);
  void stopWorkers();
  void touchInTurns(const RowPlan& row, const Round& round);
  void takeTurns(const RowPlan& row, const Round& round, const WallClock& settingUp);
  void measureRow(const RowPlan& row, const Round& round);
  void drop(const RowPlan& row, const std::string& reason = "");
  bool timersMayDiffer() const;
  std::array<Side*, 2> inOrderOf(const Round& round);

  Side& a_;
  Side& b_;
  Thresholds thresholds_;
  TurnPlan plan_;
  bool workersRun_ = false;
  bool forceHostClock_ = false;
  std::mt19937 random_{std::random_device()()};
};

}  // namespace clgauge
