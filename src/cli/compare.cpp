#include <algorithm>

#include "cli/gate.hpp"
#include "cli/load_result.hpp"
#include "results/row_filter.hpp"

namespace clgauge {
namespace {

std::vector<Result> readSide(const std::string& fileOrFolder, const RowFilter& filter) {
  std::vector<Result> runs;
  for (const auto& file : distinctResultFiles({fileOrFolder})) {
    runs.push_back(loadResult(file));
    filter.narrow(runs.back());
  }
  return runs;
}

bool holdsNoRow(const std::vector<Result>& runs) {
  return std::all_of(runs.begin(), runs.end(),
                     [](const Result& run) { return run.rows.empty() && run.omitted.empty(); });
}

ExitCode compare(const Arguments& arguments) {
  ComparisonRules rules = gateRules(arguments);
  rules.paired = arguments.isOn("paired");
  const std::string filterText = arguments.text("benchmark_filter");
  const RowFilter filter(filterText);
  const auto before = readSide(arguments.operands()[0], filter);
  const auto after = readSide(arguments.operands()[1], filter);
  if (!filterText.empty() && holdsNoRow(before) && holdsNoRow(after)) {
    rejectFilter(filterText, distinctResultFiles({arguments.operands()[0]}).front());
  }
  return announce(compareRuns(before, after, rules), arguments);
}

const CommandRegistration kCompareCommand({
    .name = "compare",
    .summary = "Compare two sets of results, and fail on a regression. Each side is a result file "
               "or a folder of them, one for each process.",
    .operands = {"BASE NEW", 2, 2},
    .flags = withGateFlags(
        {{"paired", "",
          "Pair the two folders' files in order of name. Use it for those that ab --keep leaves."},
         {"benchmark_filter", "REGEX", "The rows to judge. A leading - excludes them."}}),
    .examples = {"compare before.json after.json",
                 "compare runs/old runs/new --threshold=1 --format=markdown"},
    .run = compare,
    .group = CommandGroup::Comparing,
});

}  // namespace
}  // namespace clgauge
