#pragma once

#include <set>

#include <vector>

#include "analysis/compare/comparison.hpp"
#include "cli/command.hpp"
#include "render/style.hpp"

// What the commands that look for regressions share.
namespace clgauge {

Flag thresholdFlag();
Thresholds thresholdsOf(const Arguments& arguments);
// Throws InputError for a threshold of rows that neither the catalogue nor the files have.
void requireKnownRows(const Thresholds& thresholds, std::vector<std::string> rowsOfFiles = {});

Flag failOnFlag();
Flag verdictFormatFlag();

// `own` flags, then those of the gate.
std::vector<Flag> withGateFlags(std::vector<Flag> own);

ComparisonRules gateRules(const Arguments& arguments);

// Prints the comparison as --format asks.
ExitCode announce(const Comparison& comparison, const Arguments& arguments, const Style& style);

Flag judgedRowsFlag();

// Applies that flag to stored runs.
class JudgedRows {
 public:
  explicit JudgedRows(const Arguments& arguments);

  Result of(Result run);
  // Throws InputError if the flag, or a threshold, has matched no row of all those runs.
  void requireMatches(const Thresholds& thresholds) const;

 private:
  std::string expression_;
  RowFilter filter_;
  std::set<std::string> seen_;
};

}  // namespace clgauge
