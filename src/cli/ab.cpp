#include "cli/gate.hpp"
#include "cli/sides.hpp"
#include "lockstep/kept_files.hpp"
#include "render/comparison_output.hpp"
#include "system/supervision.hpp"

namespace clgauge {
namespace {

ExitCode compareSides(const Arguments& arguments) {
  if (!arguments.given("a") && !arguments.given("b")) {
    throw InputError("ab needs --a=SETTING, --b=SETTING or both; see --help");
  }
  RoundsRequest rounds = roundsOf(arguments);
  rounds.rules = gateRules(arguments);
  rounds.keptIn = arguments.text("keep");
  const SideRequest ofA = sideOf(arguments, {"A", arguments.list("a"), "a"});
  const SideRequest ofB = sideOf(arguments, {"B", arguments.list("b"), "b"});
  requireKnownRows(rounds.rules.thresholds);

  const Supervision supervision;
  Side a(ofA);
  Side b(ofB);
  a.requireOwnDriver(b);
  const Comparison comparison = compareInRounds(a, b, rounds);
  if (!rounds.keptIn.empty()) keepFile(rounds.keptIn / "junit.xml", comparisonJunit(comparison));
  return announce(comparison, arguments, ofA.run.outputs.style);
}

const CommandRegistration kAbCommand({
    .name = "ab",
    .summary = "Compare two sides, such as two drivers, by having them take turns. A is the base "
               "and B the new one. Measuring flags, such as --device, go to both. The exit code is "
               "1 if a row regressed.",
    .flags = withSideFlags(withGateFlags(
        {{.name = "a",
          .value = "SETTING",
          .help = "The base side: NAME=value or --flag=value. NAME=value goes into "
                  "its environment, and a measuring --flag=value overrides the common one. "
                  "--program=FILE runs another build of clgauge.",
          .repeats = true},
         {.name = "b",
          .value = "SETTING",
          .help = "The new side, likewise. --b= alone compares a side with itself.",
          .repeats = true},
         {"keep", "FOLDER",
          "Keep the result files. Each round's go in FOLDER/a and FOLDER/b, all rounds together in "
          "FOLDER/a.json and FOLDER/b.json, and the verdicts in FOLDER/junit.xml. The folder must "
          "not hold those of an earlier comparison."}})),
    .examples = {"ab --a=OCL_ICD_VENDORS=old --b=OCL_ICD_VENDORS=new --budget=120",
                 "ab --a=--device=0:0 --b=--device=0:1 --benchmark_filter=gmem_readbw"},
    .run = compareSides,
    .group = CommandGroup::Comparing,
});

}  // namespace
}  // namespace clgauge
