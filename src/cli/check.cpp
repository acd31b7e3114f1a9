#include "cli/checking.hpp"

namespace clgauge {
namespace {

ExitCode checkResults(const Arguments& arguments) {
  return printVerdict(judgeFiles(arguments.operands(), checkRulesOf(arguments)), arguments);
}

std::vector<Flag> checkCommandFlags() {
  std::vector<Flag> all = checkFlags();
  all.push_back(maxAgeFlag());
  return all;
}

const CommandRegistration kCheckCommand({
    .name = "check",
    .summary = "Say from result files whether a machine or a fleet is ready. A result passes if "
               "its run finished with no failed row, its headlines are near their peaks, its "
               "limits are met, and it is in line with the others of its device model. A folder "
               "stands for the .json and .json.gz files in it and below it.",
    .operands = {"FILE...", 1, Operands::kAny},
    .flags = checkCommandFlags(),
    .examples = {"check result.json", "check results/ --expect=limits.csv --format=json",
                 "check results/ --expect_devices=8 --max_age=1d"},
    .run = checkResults,
    .group = CommandGroup::Judging,
});

}  // namespace
}  // namespace clgauge
