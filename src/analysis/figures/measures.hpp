#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/result.hpp"

namespace clgauge {

// A result file that was read.
struct Run {
  std::string file;
  Result result;
  std::optional<double> time;   // from the context's date
  std::size_t rowsLeftOut = 0;  // to save memory
  std::string label;            // the user's name for its series; may be empty

  std::size_t rowsMeasured() const { return result.rows.size() + rowsLeftOut; }
};

using Runs = std::vector<const Run*>;

// The figure of a group of runs, and its spread: from the least to the greatest repetition of one
// run, or median of several runs.
struct GroupFigure {
  double value = 0;
  double low = 0;
  double high = 0;
  std::optional<Peak> peak;
  std::string row;    // that it came from; empty if runs differ in that
  std::string label;  // likewise
  bool throttled = false;
  bool mayFitCache = false;
  std::optional<double> perCycle;  // the row's `per_cycle`, or its `cycles` if it is a time
  bool derived = false;            // read off a curve
  std::string readAt;              // the row at that place of the curve
};

// Without the repetitions, the spread is one standard deviation each way.
GroupFigure groupFigureOf(const Row& row);

bool hasFailed(const Result& result, const std::string& row);

// One headline, row or ratio across groups of runs.
struct Measure {
  std::string key;
  Unit unit = units::kNanoseconds;
  std::vector<std::optional<GroupFigure>> figures;  // one a group: the median of its runs

  // Of `value` over `other`: above 1 if `value` is the better.
  double advantage(double value, double other) const;
  // The group whose figure beats all the others by more than their spreads, if two have one.
  std::optional<std::size_t> leader() const;
};

// Each in order of first appearance, and in the unit that it first appeared in.
std::vector<Measure> headlineMeasures(const std::vector<Runs>& groups);
std::vector<Measure> rowMeasures(const std::vector<Runs>& groups);

// Of one row alone; its key is `name` even where no run has it.
Measure rowMeasure(const std::vector<Runs>& groups, const std::string& name);

struct ShareMeasure {
  Measure fractions;  // its unit means nothing
  std::string of;
};

std::vector<ShareMeasure> shareMeasures(const std::vector<Runs>& groups);

}  // namespace clgauge
