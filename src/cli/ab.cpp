#include "cli/ab_setup.hpp"
#include "cli/gate.hpp"
#include "lockstep/kept_files.hpp"
#include "render/comparison_output.hpp"

namespace clgauge {
namespace {

ExitCode compareSetUps(const Arguments& arguments) {
  if (!arguments.given("a") && !arguments.given("b")) {
    throw InputError("ab needs --a=SETTING, --b=SETTING or both; see --help");
  }
  Contest contest = contestOf(arguments);
  contest.rules = gateRules(arguments);
  contest.a = setUpOf(arguments, {"A", "a", arguments.list("a")});
  contest.b = setUpOf(arguments, {"B", "b", arguments.list("b")});
  contest.keptIn = arguments.text("keep");
  requireKnownRows(contest.rules.thresholds);
  const Comparison comparison = runContest(contest);
  if (!contest.keptIn.empty()) keepFile(contest.keptIn / "junit.xml", comparisonJunit(comparison));
  return announce(comparison, arguments);
}

const CommandRegistration kAbCommand({
    .name = "ab",
    .summary = "Compare two set-ups, such as two drivers, by having them take turns. A is the base "
               "and B the new one. Measuring flags, such as --device, go to both. The exit code is "
               "1 if a row regressed.",
    .flags = withContestFlags(withGateFlags(
        {{.name = "a",
          .value = "SETTING",
          .help = "The base set-up: NAME=value or --flag=value. NAME=value goes into "
                  "its environment, and a measuring --flag=value overrides the common one. "
                  "--program=FILE runs another build of clgauge.",
          .repeats = true},
         {.name = "b",
          .value = "SETTING",
          .help = "The new set-up, likewise. --b= alone compares a set-up with itself.",
          .repeats = true},
         {"keep", "FOLDER",
          "Keep the result files. Each round's go in FOLDER/a and FOLDER/b, all rounds together in "
          "FOLDER/a.json and FOLDER/b.json, and the verdicts in FOLDER/junit.xml. The folder must "
          "not hold those of an earlier comparison."}})),
    .examples = {"ab --a=OCL_ICD_VENDORS=old --b=OCL_ICD_VENDORS=new --budget=120",
                 "ab --a=--device=0:0 --b=--device=0:1 --benchmark_filter=gmem_readbw"},
    .run = compareSetUps,
    .group = CommandGroup::Comparing,
});

}  // namespace
}  // namespace clgauge
