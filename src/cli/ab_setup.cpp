#include "cli/ab_setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "cli/measuring_flags.hpp"
#include "cli/parser.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kProgramSetting = "--program=";

// These choose what a run writes, and ab needs JSON in a place of its own.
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
        "ab takes no --{}; --keep=FOLDER keeps the result files, and --format sets the output",
        flag.name));
  }
}

}  // namespace

std::vector<Flag> passedOnFlags() {
  std::vector<Flag> flags = measuringFlags();
  for (Flag& flag : flags) {
    // Each run reads the environment for itself, where a set-up's settings can change it.
    flag.variable.clear();
    if (choosesOutput(flag.name))
      flag = {flag.name, flag.value, "Not for ab: see --keep and --format."};
  }
  return flags;
}

ProcessSpec setUpOf(const Arguments& arguments, const std::string& side) {
  rejectOutputFlags(arguments);
  ProcessSpec spec{.words = {ownExecutable()}};
  std::vector<std::string> ownFlags;
  for (const auto& setting : arguments.list(side)) {
    const auto equals = setting.find('=');
    if (setting.starts_with(kProgramSetting)) {
      spec.words.front() = setting.substr(kProgramSetting.size());
    } else if (setting.starts_with("--")) {
      ownFlags.push_back(setting);
    } else if (equals != std::string::npos && isVariableName(setting.substr(0, equals))) {
      spec.environment[setting.substr(0, equals)] = setting.substr(equals + 1);
    } else if (!setting.empty()) {
      throw InputError(
          fmt::format("--{}={} is neither NAME=value nor --flag=value", side, setting));
    }
  }
  try {
    rejectOutputFlags(parseArguments({.flags = passedOnFlags()}, ownFlags));
  } catch (const InputError& error) {
    throw InputError(fmt::format("in --{}: {}", side, error.what()));
  }

  for (const Flag& flag : measuringFlags()) {
    if (spec.environment.contains(flag.variable)) continue;
    for (const auto& value : arguments.list(flag.name)) {
      spec.words.push_back(fmt::format("--{}={}", flag.name, value));
    }
  }
  spec.words.insert(spec.words.end(), ownFlags.begin(), ownFlags.end());
  return spec;
}

}  // namespace clgauge
