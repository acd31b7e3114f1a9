#include "cli/gate.hpp"
#include "results/result_reader.hpp"

namespace clgauge {
namespace {

std::vector<Result> readSide(const std::string& fileOrFolder) {
  std::vector<Result> runs;
  for (const auto& file : resultFilesIn({fileOrFolder})) runs.push_back(readResult(file));
  return runs;
}

ExitCode compare(const Arguments& arguments) {
  ComparisonRules rules = gateRules(arguments);
  rules.paired = arguments.isOn("paired");
  const auto before = readSide(arguments.operands()[0]);
  const auto after = readSide(arguments.operands()[1]);
  return announce(compareRuns(before, after, rules), arguments);
}

const CommandRegistration registration({
    .name = "compare",
    .summary = "Compare two sets of results, and fail on a regression. Each side is a result file "
               "or a folder of them, one for each process.",
    .operands = {"BASE NEW", 2, 2},
    .flags = withGateFlags({{"paired", "",
                             "Pair the two folders' files in order of name, as for those that "
                             "ab --keep leaves."}}),
    .examples = {"compare before.json after.json",
                 "compare runs/old runs/new --threshold=1 --format=markdown"},
    .run = compare,
});

}  // namespace
}  // namespace clgauge
