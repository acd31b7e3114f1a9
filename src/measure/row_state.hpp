#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "measure/stopwatch.hpp"
#include "metric/selection.hpp"
#include "metric/sizing.hpp"

namespace clgauge {

// How a row is measured. Fixed once a process, so that all its repetitions do the same.
struct Plan {
  MemoryBudget budget;
  std::size_t maxGroupSize = 0;
  Shape shape;
  Launch launch;
  std::uint64_t launches = 1;  // in a repetition
  int repetitions = 1;
  double windowSeconds = 0;  // that a repetition lasts, where that sets its launches

  double workOfLaunch() const { return shape.work * launch.groups * launch.trips; }
};

// One row on its way through a worker.
struct RowState : SelectedRow {
  std::optional<Plan> plan;
  std::optional<Omission> omission;
  std::optional<Launch> givenLaunch;  // to use without sizing; dropped if the shape has no room
  bool takesTurns = false;            // with another side's, whose turns must be as long
  Stopwatch stopwatch;
  bool eventsWrong = false;  // on this row, so the host clock times it
  bool startsAgain = false;  // because that was found after it had been sized
  int repetitionsDone = 0;
  double workDone = 0;  // by the launches of those
  std::uint64_t nextGroup = 0;
  bool launchTooShortForHost = false;

  // How many times one repetition does the work of an iteration; 1 for a row that has no plan.
  double iterations() const;
  std::string variant() const;
  std::string label() const;
};

}  // namespace clgauge
