#include <fmt/format.h>

#include "render/comparison_output.hpp"
#include "render/junit.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// A row that was not decided is no pass.
JunitCase::Outcome outcomeOf(RowVerdict verdict, const ComparisonRules& rules) {
  if (rules.fails(verdict)) return JunitCase::Outcome::Failed;
  const bool decided = verdict == RowVerdict::Unchanged || verdict == RowVerdict::Improved;
  return decided ? JunitCase::Outcome::Passed : JunitCase::Outcome::Skipped;
}

std::string messageOf(const RowComparison& row, double threshold) {
  const std::string verdict = verdictText(row, threshold);
  return row.change || row.notes.empty() ? verdict : verdict + ": " + row.notes.back();
}

}  // namespace

std::string comparisonJunit(const Comparison& comparison) {
  JunitSuite suite{.name = "clgauge.compare"};
  for (const RowComparison& row : comparison.rows) {
    JunitCase test{.name = std::string(briefName(row.name)),
                   .outcome = outcomeOf(row.verdict, comparison.rules),
                   .message = messageOf(row, comparison.rules.threshold),
                   .type = std::string(nameOf(row.verdict)),
                   .details = row.notes};
    if (test.outcome == JunitCase::Outcome::Failed) {
      for (const ContextChange& change : comparison.context) {
        test.details.push_back(
            fmt::format("{}: {} -> {}", change.key, change.before, change.after));
      }
      test.details.insert(test.details.end(), comparison.notes.begin(), comparison.notes.end());
    }
    suite.cases.push_back(std::move(test));
  }
  return junitXml({suite});
}

}  // namespace clgauge
