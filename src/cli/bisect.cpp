#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "cli/ab_setup.hpp"
#include "cli/gate.hpp"
#include "cli/measuring_flags.hpp"
#include "common/text.hpp"
#include "lockstep/bisection.hpp"
#include "render/bisection_output.hpp"
#include "supervisor/console.hpp"

namespace clgauge {
namespace {

// A flag may be named without its dashes, since no driver reads a variable of such a name.
std::string variedOf(const Arguments& arguments) {
  const std::string name = arguments.text("vary");
  if (name.empty()) throw InputError("bisect needs --vary=NAME; see --help");
  if (name.find('=') != std::string::npos) {
    arguments.reject("vary", "only a name; its values follow as arguments");
  }
  const auto flags = measuringFlags();
  const bool isFlag =
      name == "program" ||
      std::any_of(flags.begin(), flags.end(), [&](const Flag& flag) { return flag.name == name; });
  return isFlag ? "--" + name : name;
}

ExitCode findCulprits(const Arguments& arguments) {
  const std::string varied = variedOf(arguments);
  const std::vector<std::string>& values = arguments.operands();
  // All are made at once, so that a mistake in any shows before the first measurement.
  std::vector<SetUp> setUps;
  for (const std::string& value : values) {
    const std::string setting = fmt::format("{}={}", varied, value);
    setUps.push_back(setUpOf(arguments, {.name = printable(setting),
                                         .flag = "vary",
                                         .settings = {setting},
                                         .folder = std::to_string(setUps.size() + 1)}));
  }
  Contest contest = contestOf(arguments);
  contest.rules = gateRules(arguments);
  requireKnownRows(contest.rules.thresholds);
  contest.a = setUps.front();
  const Bisection bisection =
      bisect(varied, values, [&](std::size_t place, const std::vector<std::string>& rows) {
        contest.b = setUps[place];
        if (!rows.empty()) contest.rows = rows;
        contest.progress(fmt::format("comparing value {} of {} with the first: {}", place + 1,
                                     values.size(), contest.b.name));
        return runContest(contest);
      });
  std::cout << (arguments.text("format") == "json" ? bisectionJson(bisection)
                                                   : bisectionText(bisection, consoleStyle()));
  return bisection.ends.verdict().exitCode();
}

const CommandRegistration kBisectCommand({
    .name = "bisect",
    .summary = "Find the first driver or setting at which a row regressed. Give the values oldest "
               "first; some are compared with the oldest, as ab does. Exits with 1 if a row "
               "regressed.",
    .operands = {"VALUE VALUE...", 2, Operands::kAny},
    .flags = withContestFlags(
        {{"vary", "NAME",
          "The variable or flag that takes the values. It is an environment variable, a measuring "
          "flag such as --device, or --program for builds of clgauge."},
         thresholdFlag(),
         failOnFlag(),
         {"format", "FORMAT", "Format of standard output.", "text", {"text", "json"}}}),
    .examples = {"bisect --vary=OCL_ICD_VENDORS v3 v5 v6 v7 --benchmark_filter=gmem"},
    .run = findCulprits,
    .group = CommandGroup::Comparing,
});

}  // namespace
}  // namespace clgauge
