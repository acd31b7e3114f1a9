#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/context_changes.hpp"
#include "analysis/figures/readouts.hpp"

// The lasting changes in a history of runs.
namespace clgauge {

struct TrendRules {
  double threshold = 0.05;
  std::size_t recent = 5;  // runs
};

// A `Lost` row was measured once, and has failed or been unsupported in its last two runs or more.
enum class StepKind { Step, Drift, Lost };
std::string_view nameOf(StepKind kind);

struct Step {
  StepKind kind = StepKind::Step;
  std::string row;
  std::size_t timeline = 0;
  const Run* first = nullptr;  // where it began
  const Run* last = nullptr;   // where a drift ended; otherwise `first`
  Unit unit = units::kNanoseconds;
  double before = 0;  // the two levels, in `unit`; 0 for a lost row
  double after = 0;
  std::string reason;  // why a row is lost
  bool recent = false;
  std::vector<ContextChange> context;

  double change() const { return after / before - 1; }
  bool isLoss() const {
    return kind == StepKind::Lost || (after < before) == unit.higherIsBetter();
  }
  bool fails() const { return recent && isLoss(); }
};

struct RowTrend {
  std::string name;
  std::size_t figures = 0;  // the runs that measured it
  bool judged = false;
  std::string doubt;  // on its latest run, which alone makes no step
};

struct Timeline {
  Runs runs;
  std::vector<RowTrend> rows;
};

struct UnreadableRun {
  std::string file;
  std::string reason;
  bool recent = false;  // among the last files given, so it may hide a recent loss
};

struct Trend {
  TrendRules rules;
  std::vector<Timeline> timelines;
  std::vector<Step> steps;  // oldest first
  std::vector<std::string> notes;
  std::vector<UnreadableRun> unreadable;  // for the reader of the files to fill in

  std::size_t rowsJudged() const;
  std::size_t recentLosses() const;
  const UnreadableRun* recentUnreadable() const;
  bool passes() const { return recentLosses() == 0 && recentUnreadable() == nullptr; }
};

// Keeps pointers to the runs.
Trend findTrend(const Runs& runs, const TrendRules& rules);

}  // namespace clgauge
