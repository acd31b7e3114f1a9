#include "cli/sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iostream>

#include "cli/measuring_flags.hpp"
#include "cli/measuring_settings.hpp"
#include "cli/parser.hpp"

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

// The side as if it were a measuring run.
ProcessSpec processOf(const Arguments& arguments, const SideChoice& choice) {
  ProcessSpec spec{.words = {ownExecutable()}};
  std::vector<std::string> ownFlags;
  for (const auto& setting : choice.settings) {
    const auto equals = setting.find('=');
    if (setting.starts_with(kProgramSetting)) {
      spec.words.front() = setting.substr(kProgramSetting.size());
    } else if (setting.starts_with("--")) {
      ownFlags.push_back(setting);
    } else if (equals != std::string::npos && isVariableName(setting.substr(0, equals))) {
      spec.environment[setting.substr(0, equals)] = setting.substr(equals + 1);
    } else if (!setting.empty()) {
      throw InputError(
          fmt::format("--{}={} is neither NAME=value nor --flag=value", choice.flag, setting));
    }
  }
  try {
    rejectOutputFlags(parseArguments({.flags = passedOnFlags()}, ownFlags));
  } catch (const InputError& error) {
    throw InputError(fmt::format("in --{}: {}", choice.flag, error.what()));
  }

  for (const Flag& flag : measuringFlags()) {
    if (spec.environment.contains(flag.variable)) continue;
    for (std::string value : arguments.list(flag.name)) {
      // Both sides have rows of the same names.
      if (flag.name == "dump" && !value.empty()) value += '/' + choice.folder;
      spec.words.push_back(fmt::format("--{}={}", flag.name, value));
    }
  }
  spec.words.insert(spec.words.end(), ownFlags.begin(), ownFlags.end());
  return spec;
}

// The measuring flags as that process would read them, from its words and its environment.
Arguments argumentsOf(const ProcessSpec& process) {
  auto environment = process.environment;
  environment.merge(ownEnvironment());
  std::vector<std::string> words(process.words.begin() + 1, process.words.end());
  const Command command{.flags = passedOnFlags()};
  const Arguments given = parseArguments(command, words);
  for (const Flag& flag : measuringFlags()) {
    const std::string& value = environment[flag.variable];
    if (!given.given(flag.name) && !value.empty()) {
      words.push_back(fmt::format("--{}={}", flag.name, value));
    }
  }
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
       "No round "
       "starts that is likely to end later, but a comparison's first is always made whole.",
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
  const ProcessSpec process = processOf(arguments, choice);
  try {
    const Arguments own = argumentsOf(process);
    SideRequest side{choice.name, requestOf(own), own.text("benchmark_filter")};
    if (side.run.devices == "all") {
      throw InputError("a side has one device, so --device=all can't be compared");
    }
    side.run.worker.program = process.words.front();
    side.run.worker.environment = process.environment;
    sizeTurns(side, own);
    return side;
  } catch (const InputError& error) {
    throw InputError(fmt::format("side {}: {}", choice.name, error.what()));
  }
}

}  // namespace clgauge
