#include "analysis/compare/row_record.hpp"
#include "cli/gate.hpp"
#include "cli/load_result.hpp"
#include "supervisor/console.hpp"

namespace clgauge {
namespace {

std::vector<Result> readSide(const std::string& fileOrFolder, JudgedRows& judged) {
  const auto files = distinctResultFiles({fileOrFolder});
  ResultQueue results(files);
  std::vector<Result> runs(files.size());
  for (Result& run : runs) run = judged.of(results.next());
  return runs;
}

ExitCode compare(const Arguments& arguments) {
  ComparisonRules rules = gateRules(arguments);
  rules.paired = arguments.isOn("paired");
  JudgedRows judged(arguments);
  auto before = readSide(arguments.operands()[0], judged);
  auto after = readSide(arguments.operands()[1], judged);
  judged.requireMatches(rules.thresholds);
  dropRepeatedRuns(before, after, rules.paired);
  return announce(compareRuns(before, after, rules), arguments, consoleStyle());
}

const CommandRegistration kCompareCommand({
    .name = "compare",
    .summary = "Compare two sets of results, and fail on a regression. Each side is a result file "
               "or a folder of them, one for each process.",
    .operands = {"BASE NEW", 2, 2},
    .flags = withGateFlags(
        {{"paired", "",
          "Pair the two folders' files in order of name. Use it for those that ab --keep leaves."},
         judgedRowsFlag()}),
    .examples = {"compare before.json after.json",
                 "compare runs/old runs/new --threshold=1 --format=markdown"},
    .run = compare,
    .group = CommandGroup::Comparing,
});

}  // namespace
}  // namespace clgauge
