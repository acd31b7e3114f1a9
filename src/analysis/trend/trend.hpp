#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/context_changes.hpp"
#include "analysis/compare/thresholds.hpp"
#include "analysis/figures/measures.hpp"
#include "analysis/trend/row_history.hpp"
#include "analysis/trend/stops.hpp"
#include "analysis/verdict/verdict.hpp"

// The lasting changes in a history of runs.
namespace clgauge {

struct TrendRules {
  Thresholds thresholds;
  std::size_t recent = 5;  // runs
};

// A `Lost` row fails, or has no figure any more. A `Stopped` device has no runs any more.
enum class StepKind { Step, Drift, Lost, Stopped };
std::string_view nameOf(StepKind kind);

struct Step {
  StepKind kind = StepKind::Step;
  std::string row;  // empty for a stopped device
  std::size_t timeline = 0;
  const Run* first = nullptr;  // where it began
  const Run* last = nullptr;   // where a drift ended; otherwise `first`
  Unit unit = units::kNanoseconds;
  double before = 0;  // the two levels, in `unit`; 0 for a lost row
  double after = 0;
  std::string reason;  // of a step that has no figures
  bool recent = false;
  std::vector<ContextChange> context;

  bool hasFigures() const { return kind == StepKind::Step || kind == StepKind::Drift; }
  double change() const { return after / before - 1; }
  bool isLoss() const { return !hasFigures() || (after < before) == unit.higherIsBetter(); }
  bool fails() const { return recent && isLoss(); }
};

struct RowTrend {
  std::string name;
  std::size_t figures = 0;  // the runs that measured it
  bool judged = false;
  std::string doubt;      // on its latest run, which alone makes no step
  double latestLoss = 0;  // the size of the change in that run, where it is for the worse
};

struct Timeline {
  Runs runs;
  TimelineState state = TimelineState::Current;
  std::vector<RowTrend> rows;
};

struct UnreadableRun {
  std::string file;
  std::string reason;
};

struct Trend {
  TrendRules rules;
  std::vector<Timeline> timelines;
  std::vector<Step> steps;  // oldest first
  std::vector<std::string> notes;
  std::vector<std::string> open;          // clauses on runs that may hide a recent loss
  std::vector<UnreadableRun> unreadable;  // for the reader of the files to fill in

  std::vector<std::pair<const Timeline*, const RowTrend*>> currentRows() const;
  std::size_t rowsJudged() const;  // of those
  std::size_t recentLosses() const;
  Verdict verdict() const;
};

// Keeps pointers to the runs.
Trend findTrend(const Runs& runs, const TrendRules& rules);
// For runs whose rows are in the log.
Trend findTrend(const Runs& runs, const RowLog& log, const TrendRules& rules);

}  // namespace clgauge
