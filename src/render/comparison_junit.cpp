#include "render/comparison_output.hpp"
#include "render/junit.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

JunitCase junitCaseOf(const RowComparison& row, const Comparison& comparison) {
  JunitCase test{.name = std::string(briefName(row.name)),
                 .message = verdictText(row),
                 .type = std::string(nameOf(row.verdict)),
                 .details = notesOf(row)};
  if (!row.change && !row.notes.empty()) test.message += ": " + row.notes.back();
  if (comparison.rules.fails(row.verdict)) {
    test.outcome = JunitCase::Outcome::Failed;
    for (const ContextChange& change : comparison.context) test.details.push_back(describe(change));
    test.details.insert(test.details.end(), comparison.notes.begin(), comparison.notes.end());
  } else if (row.verdict == RowVerdict::Inconclusive || row.verdict == RowVerdict::Unpaired) {
    test.outcome = JunitCase::Outcome::Skipped;
  }
  return test;
}

}  // namespace

std::string comparisonJunit(const Comparison& comparison) {
  JunitSuite suite{.name = "clgauge.compare"};
  for (const RowComparison& row : comparison.rows) {
    suite.cases.push_back(junitCaseOf(row, comparison));
  }
  return junitXml({suite}, comparison.verdict());
}

}  // namespace clgauge
