#include <algorithm>

#include "analysis/compare/row_record.hpp"
#include "cli/gate.hpp"
#include "cli/load_result.hpp"
#include "results/row_filter.hpp"
#include "supervisor/console.hpp"

namespace clgauge {
namespace {

// Adds the names of all its rows to `names`, whether the filter keeps them or not.
std::vector<Result> readSide(const std::string& fileOrFolder, const RowFilter& filter,
                             std::vector<std::string>& names) {
  std::vector<Result> runs;
  for (const auto& file : distinctResultFiles({fileOrFolder})) {
    Result& run = runs.emplace_back(loadResult(file));
    for (const Row& row : run.rows) names.push_back(row.name);
    for (const Omission& omission : run.omitted) names.push_back(omission.name);
    filter.narrow(run);
  }
  return runs;
}

ExitCode compare(const Arguments& arguments) {
  ComparisonRules rules = gateRules(arguments);
  rules.paired = arguments.isOn("paired");
  const std::string filterText = arguments.text("benchmark_filter");
  const RowFilter filter(filterText);
  std::vector<std::string> names;
  auto before = readSide(arguments.operands()[0], filter, names);
  auto after = readSide(arguments.operands()[1], filter, names);
  const auto matches = [&](const std::string& name) { return filter.matches(name); };
  if (!filterText.empty() && std::ranges::none_of(names, matches)) {
    rejectFilter(filterText, distinctResultFiles({arguments.operands()[0]}).front());
  }
  requireKnownRows(rules.thresholds, std::move(names));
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
         {"benchmark_filter", "REGEX", "The rows to judge. A leading - excludes them."}}),
    .examples = {"compare before.json after.json",
                 "compare runs/old runs/new --threshold=1 --format=markdown"},
    .run = compare,
    .group = CommandGroup::Comparing,
});

}  // namespace
}  // namespace clgauge
