#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "results/result.hpp"

// The runs of two sides, sorted by row. The records point into the runs.
namespace clgauge {

// What one side's runs say of one row.
struct SideRecord {
  std::map<std::size_t, const Row*> measured;  // by the run's place on its side
  const Omission* omission = nullptr;          // a failure, if there was any
  std::size_t omissions = 0;
  std::string gap;  // how a run that should have it has neither a figure nor a reason
  bool mayFitCache = false;
  std::set<std::string> timers;

  bool failed() const { return omission != nullptr && omission->status == OmissionStatus::Failed; }
  bool isMissing() const { return !gap.empty(); }
};

struct RowRecord {
  std::string_view name;
  SideRecord before;
  SideRecord after;

  bool isOnBothSides() const { return !before.measured.empty() && !after.measured.empty(); }
  // Why a side has no figure, and what else may explain a change.
  std::vector<std::string> notes() const;
};

// A row that neither side supports is no news, and has no record.
std::vector<RowRecord> recordsOf(const std::vector<Result>& before,
                                 const std::vector<Result>& after);

// Leaves each run one vote, however often it was given. A run that both sides have stays only on
// the side that has no other. Pairs stay pairs.
void dropRepeatedRuns(std::vector<Result>& before, std::vector<Result>& after, bool paired);

}  // namespace clgauge
