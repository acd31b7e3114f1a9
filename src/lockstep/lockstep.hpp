#pragma once

#include <array>
#include <optional>
#include <random>

#include "lockstep/schedule.hpp"
#include "lockstep/turn_plan.hpp"
#include "lockstep/turn_worker.hpp"
#include "system/supervision.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {

// Two set-ups whose workers live side by side and take turns, a short launch each.
class Lockstep {
 public:
  // Has each set-up size its rows alone. Throws NoTurns if one of them has no worker to offer.
  Lockstep(const SetUp& a, const SetUp& b, const RowChoice& rows, Thresholds thresholds,
           const Supervision& supervision);

  // Those of the round's rows that take turns, in a fresh pair of workers. The first round also
  // has the omissions that sizing met.
  RunPair measure(const Round& round);

  // The round's other rows, which this set-up must measure in a process of its own.
  std::vector<std::string> rowsLeftTo(const SetUp& setUp, const Round& round) const;

  // Sentences on the rows that don't take turns, or do unequal work in them.
  std::vector<std::string> notes() const;

 private:
  struct Side {
    const SetUp& setUp;
    Survey survey;
    std::optional<TurnWorker> worker;
    Result run;  // of the current round
  };

  void startWorkers(const Round& round);
  void stopWorkers();
  void touchInTurns(const RowPlan& row, const Round& round);
  void takeTurns(const RowPlan& row, const Round& round, const WallClock& settingUp);
  void measureRow(const RowPlan& row, const Round& round);
  void leaveOut(const std::vector<RowPlan>& rows, const std::string& reason);
  bool timersMayDiffer() const;
  std::array<Side*, 2> inOrderOf(const Round& round);

  Thresholds thresholds_;
  Side a_;
  Side b_;
  TurnPlan plan_;
  bool forceHostClock_ = false;
  std::mt19937 random_{std::random_device()()};
};

}  // namespace clgauge
