#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/context_changes.hpp"
#include "results/result.hpp"

namespace clgauge {

// The chance that the intervals of all rows hold at once.
constexpr double kConfidence = 0.95;

enum class Verdict { Regressed, Lost, Improved, Inconclusive, Unchanged, Unpaired };
inline constexpr std::array kVerdicts = {Verdict::Regressed, Verdict::Lost,
                                         Verdict::Improved,  Verdict::Inconclusive,
                                         Verdict::Unchanged, Verdict::Unpaired};
std::string_view nameOf(Verdict verdict);

struct ComparisonRules {
  double threshold = 0.05;
  bool paired = false;  // the sides' n-th runs were made together
  bool inconclusiveFails = false;
};

struct Interval {
  double low = 0;
  double high = 0;
};

struct RowComparison {
  std::string name;
  Verdict verdict = Verdict::Unpaired;
  Unit unit = units::kNanoseconds;
  std::optional<double> before;  // in `unit`
  std::optional<double> after;
  std::optional<double> change;      // after / before - 1
  std::optional<Interval> interval;  // of `change`
  std::vector<std::string> notes;
};

struct Comparison {
  ComparisonRules rules;
  std::size_t runsBefore = 0;
  std::size_t runsAfter = 0;
  std::vector<ContextChange> context;
  std::vector<std::string> notes;  // what limits the verdicts' worth
  std::vector<RowComparison> rows;

  std::size_t count(Verdict verdict) const;
  bool passes() const;
};

// Each result is one process. Throws InputError if the sides have no row in common.
Comparison compareRuns(const std::vector<Result>& before, const std::vector<Result>& after,
                       const ComparisonRules& rules);

}  // namespace clgauge
