#include "cli/sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iostream>

#include "cli/measuring_flags.hpp"
#include "cli/measuring_settings.hpp"
#include "cli/parser.hpp"
#include "device/installed_drivers.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kProgramSetting = "--program=";

// These choose what a run writes, and a side writes only what --keep asks for.
bool choosesOutput(std::string_view flag) {
  return flag.starts_with("benchmark_out") || flag == "benchmark_format" ||
         flag == "benchmark_list_tests";
}

bool isVariableName(std::string_view name) {
  return !name.empty() && std::all_of(name.begin(), name.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_';
  });
}

void rejectOutputFlags(const Arguments& arguments) {
  for (const Flag& flag : measuringFlags()) {
    if (!choosesOutput(flag.name) || !arguments.given(flag.name)) continue;
    throw InputError(fmt::format(
        "sides take no --{}; --format sets the output, and ab --keep=FOLDER keeps the results",
        flag.name));
  }
}

std::vector<Flag> passedOnFlags() {
  std::vector<Flag> flags = measuringFlags();
  for (Flag& flag : flags) {
    // A side's own settings can change what the environment says.
    flag.variable.clear();
    if (choosesOutput(flag.name)) {
      flag = {.name = flag.name,
              .value = flag.value,
              .help = "Not for this command: see --format.",
              .seldom = true};
    }
  }
  return flags;
}

// Puts a side's program and variables into `worker`, and gives its flags.
std::vector<std::string> sortSettings(const SideChoice& choice, WorkerSpec& worker) {
  std::vector<std::string> flags;
  for (const auto& setting : choice.settings) {
    const auto equals = setting.find('=');
    if (setting.starts_with(kProgramSetting)) {
      worker.program = setting.substr(kProgramSetting.size());
    } else if (setting.starts_with("--")) {
      flags.push_back(setting);
    } else if (equals != std::string::npos && isVariableName(setting.substr(0, equals))) {
      worker.environment[setting.substr(0, equals)] = setting.substr(equals + 1);
    } else if (!setting.empty()) {
      throw InputError(fmt::format("'{}' is neither NAME=value nor --flag=value", setting));
    }
  }
  return flags;
}

// A side's flag comes before its variable, then the common flag, and last the common variable.
Arguments argumentsOfSide(const Arguments& common, const SideChoice& choice, WorkerSpec& worker) {
  const Command command{.flags = passedOnFlags()};
  std::vector<std::string> words = sortSettings(choice, worker);
  rejectOutputFlags(parseArguments(command, words));
  const Variables environment = worker.wholeEnvironment();
  std::vector<std::string> inherited;
  for (const Flag& flag : measuringFlags()) {
    std::vector<std::string> values = common.list(flag.name);
    if (values.empty() || worker.environment.contains(flag.variable)) {
      values = {valueOf(environment, flag.variable)};
      std::erase(values, "");
    }
    for (std::string& value : values) {
      // Both sides have rows of the same names.
      if (flag.name == "dump" && !value.empty()) value += '/' + choice.folder;
      if (!choosesOutput(flag.name)) inherited.push_back(fmt::format("--{}={}", flag.name, value));
    }
  }
  words.insert(words.begin(), inherited.begin(), inherited.end());
  return parseArguments(command, words);
}

// A turn is a repetition, so the flags on repetitions apply to it where they are given.
void sizeTurns(SideRequest& side, const Arguments& arguments) {
  constexpr std::uint64_t kLaunchesToChooseFrom = 4;
  const Settings& settings = side.run.settings;
  if (arguments.given("benchmark_repetitions") || arguments.isOn("benchmark_dry_run")) {
    side.turns = settings.repetitions;
  }
  if (arguments.given("benchmark_min_time") || arguments.isOn("benchmark_dry_run")) {
    side.launchesInTurn = settings.launches;
  } else if (settings.statistic == Statistic::Fastest) {
    side.launchesInTurn = kLaunchesToChooseFrom;
  }
}

}  // namespace

std::vector<Flag> withSideFlags(std::vector<Flag> own) {
  own.push_back(
      {"budget", "SECONDS",
       "The time to spend at most, in all. A comparison ends sooner once every row has a verdict. "
       "No round starts that is likely to end later, but a comparison's first is always made "
       "whole.",
       "600"});
  own.push_back({"rounds", "N",
                 "Give every row exactly this many rounds. A round is a pair of processes. This "
                 "replaces the budget."});
  own.push_back(
      {"turns",
       "KIND",
       "How long a side's turn is. With 'launch', they take turns launch by launch where they "
       "can. With 'process', ordinary runs alternate in the order AB BA AB BA.",
       "launch",
       {"launch", "process"}});
  const auto measuring = passedOnFlags();
  own.insert(own.end(), measuring.begin(), measuring.end());
  return own;
}

RoundsRequest roundsOf(const Arguments& arguments) {
  RoundsRequest rounds{.limits = {.budgetSeconds = arguments.duration("budget")},
                       .launchByLaunch = arguments.text("turns") == "launch",
                       .progress = [](const std::string& line) { std::cerr << line + '\n'; }};
  if (arguments.given("rounds")) {
    rounds.limits.rounds = arguments.wholeNumber("rounds", 2, kMostRounds);
  }
  return rounds;
}

SideRequest sideOf(const Arguments& arguments, const SideChoice& choice) {
  rejectOutputFlags(arguments);
  try {
    WorkerSpec worker;
    const Arguments own = argumentsOfSide(arguments, choice, worker);
    SideRequest side{choice.name, requestOf(own), own.text("benchmark_filter")};
    if (side.run.devices == "all") {
      throw InputError("a side has one device, so --device=all can't be compared");
    }
    side.run.worker.program = worker.program;
    side.run.worker.environment = worker.environment;
    sizeTurns(side, own);
    return side;
  } catch (const InputError& error) {
    throw InputError(fmt::format("side {}: {}", choice.name, error.what()));
  }
}

}  // namespace clgauge
