#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"

// Which rows two sides measure, and for how long. A round is one fresh process of each.
namespace clgauge {

constexpr int kMostRounds = 999;

// Full names of rows; nothing stands for all that a side selects.
using RowChoice = std::optional<std::vector<std::string>>;

struct Limits {
  double budgetSeconds = 0;
  std::optional<int> rounds;  // instead of the budget: every row gets exactly so many
};

struct Round {
  int number = 1;
  RowChoice rows;
  std::function<bool()> outOfTime;  // the remaining rows may then be left out

  // AB BA AB BA, so that neither drift nor going first favours a side.
  bool aGoesFirst() const { return number % 2 == 1; }
};

struct RunPair {
  Result a;
  Result b;
};

struct Schedule {
  ComparisonRules rules;
  Limits limits;
  std::function<RunPair(const Round&)> measure;
  std::function<double()> secondsSpent;
  std::function<void(const std::string&)> progress;

  // Measures until every row is settled or the next round would overrun the budget. The first
  // round is always made whole. With a budget, `measure` must mark its runs with kStoppingKey.
  Comparison run() const;
};

}  // namespace clgauge
