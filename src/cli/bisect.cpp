#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <iostream>

#include "cli/gate.hpp"
#include "cli/measuring_flags.hpp"
#include "cli/sides.hpp"
#include "common/text.hpp"
#include "lockstep/bisection.hpp"
#include "lockstep/side_code.hpp"
#include "render/bisection_output.hpp"
#include "system/supervision.hpp"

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
  RoundsRequest rounds = roundsOf(arguments);
  rounds.rules = gateRules(arguments);
  std::vector<SideRequest> requests;
  for (const std::string& value : values) {
    const std::string setting = fmt::format("{}={}", varied, value);
    requests.push_back(
        sideOf(arguments, {printable(setting), {setting}, std::to_string(requests.size() + 1)}));
  }
  requireKnownRows(rounds.rules.thresholds);

  const Supervision supervision;
  const WallClock clock;
  // All are loaded at once, so that a mistake in any shows before the first measurement.
  std::deque<Side> sides;
  for (const SideRequest& request : requests) {
    sides.emplace_back(request);
    for (const Side& earlier : sides) earlier.requireOwnDriver(sides.back());
  }
  const double budget = rounds.limits.budgetSeconds;
  const auto compare = [&](std::size_t base, std::size_t place,
                           const RowNames& rows) -> std::optional<Comparison> {
    const double left = budget - clock.seconds();
    if (left <= 0 && !rows.empty() && !rounds.limits.rounds) return std::nullopt;
    // A row that can't be decided must leave time for the comparisons to come.
    rounds.limits.budgetSeconds = sides.size() > 2 ? left / 2 : left;
    if (!rows.empty()) rounds.rows = rows;
    rounds.fetchesCode = rows.empty();
    rounds.progress(fmt::format("comparing value {} of {} with value {}: {}", place + 1,
                                sides.size(), base + 1, sides[place].name()));
    return compareInRounds(sides[base], sides[place], rounds);
  };
  Bisection bisection = bisect(varied, values, compare);
  for (Culprit& culprit : bisection.culprits) {
    const bool isOfTheEnds = culprit.lastGood == 0 && culprit.firstBad + 1 == sides.size();
    if (isOfTheEnds) continue;
    std::vector<RowComparison> rows = {culprit.row};
    addCode(sides[culprit.lastGood], sides[culprit.firstBad], rows, {});
    culprit.row = rows.front();
  }
  std::cout << (arguments.text("format") == "json"
                    ? bisectionJson(bisection)
                    : bisectionText(bisection, requests.front().run.outputs.style));
  return bisection.ends.verdict().exitCode();
}

const CommandRegistration kBisectCommand({
    .name = "bisect",
    .summary = "Find each driver or setting at which a row went bad. Give the values oldest "
               "first; some are compared with the oldest, as ab does. Exits with 1 if a row "
               "regressed.",
    .operands = {"VALUE VALUE...", 2, Operands::kAny},
    .flags = withSideFlags(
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
