#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/accuracy_change.hpp"
#include "analysis/compare/applications.hpp"
#include "analysis/compare/context_changes.hpp"
#include "analysis/compare/thresholds.hpp"
#include "analysis/verdict/verdict.hpp"
#include "code/code_change.hpp"
#include "results/result.hpp"

namespace clgauge {

// The chance that the intervals of all rows hold at once.
constexpr double kConfidence = 0.95;

// In the order in which they matter.
enum class RowVerdict { Regressed, Lost, Failed, Improved, Inconclusive, Unpaired, Unchanged };
inline constexpr std::array kVerdicts = {
    RowVerdict::Regressed,    RowVerdict::Lost,     RowVerdict::Failed,   RowVerdict::Improved,
    RowVerdict::Inconclusive, RowVerdict::Unpaired, RowVerdict::Unchanged};
std::string_view nameOf(RowVerdict verdict);

struct ComparisonRules {
  Thresholds thresholds;
  bool paired = false;  // the sides' n-th runs were made together
  bool inconclusiveFails = false;
  bool unpairedFails = false;
  bool needsAnswer = true;  // otherwise whatever is not shown to fail passes

  bool fails(RowVerdict verdict) const;
};

struct Interval {
  double low = 0;
  double high = 0;
};

struct RowComparison {
  std::string name;
  RowVerdict verdict = RowVerdict::Unpaired;
  Unit unit = units::kNanoseconds;
  double threshold = 0;
  std::optional<double> before;  // in `unit`
  std::optional<double> after;
  std::optional<double> change;      // after / before - 1
  std::optional<Interval> interval;  // of `change`
  std::vector<std::string> notes;
  bool settled = true;  // more runs are not needed to trust the verdict
  bool open = false;    // it is undecided, and there is reason to fear a loss
  std::optional<CodeChange> code;
  std::optional<AccuracyChange> accuracy;

  bool changed() const;
  bool isLessAccurate() const { return accuracy && accuracy->isLoss(); }
};

struct Comparison {
  ComparisonRules rules;
  std::size_t runsBefore = 0;
  std::size_t runsAfter = 0;
  std::size_t unfinishedAfter = 0;
  bool sequential = false;  // the runs went on until there was a verdict
  std::vector<ContextChange> context;
  std::vector<std::string> notes;  // what limits the verdicts' worth
  std::vector<RowComparison> rows;
  std::vector<ApplicationChange> applications;

  std::size_t count(RowVerdict verdict) const;
  std::size_t compared() const;  // rows that are not unpaired
  std::size_t decided() const;   // of those, the ones that are not inconclusive
  std::string counts() const;    // "1 regressed, 28 unchanged"
  Verdict verdict() const;
};

// A context key of runs that `ab` made: "verdict" if it went on until it had one, else "rounds".
constexpr std::string_view kStoppingKey = "ab_stopping";
// Another: the number of the round.
constexpr std::string_view kRoundKey = "ab_round";
// Another: a note for people on what kept rows from taking turns.
constexpr std::string_view kNotesKey = "ab_notes";

// Each result is one process. Throws InputError if the sides measured different rows altogether,
// or with different statistics.
Comparison compareRuns(const std::vector<Result>& before, const std::vector<Result>& after,
                       const ComparisonRules& rules);

}  // namespace clgauge
