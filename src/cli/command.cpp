#include "cli/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "common/text.hpp"

namespace clgauge {
namespace {

std::map<std::string, Command>& registry() {
  static std::map<std::string, Command> registered;
  return registered;
}

// A number alone is seconds, but "1h30" could mean anything.
std::optional<double> parseDuration(std::string_view text) {
  if (const auto seconds = parseNumber(text)) return seconds;
  const std::map<std::string_view, double> units = {{"s", 1},    {"m", 60},    {"min", 60},
                                                    {"h", 3600}, {"d", 86400}, {"w", 604800}};
  constexpr std::string_view kDigits = "0123456789.";
  double seconds = 0;
  while (!text.empty()) {
    const auto numberEnd = std::min(text.find_first_not_of(kDigits), text.size());
    const auto unitEnd = std::min(text.find_first_of(kDigits, numberEnd), text.size());
    const auto count = parseNumber(text.substr(0, numberEnd));
    const auto unit = units.find(trimmed(text.substr(numberEnd, unitEnd - numberEnd)));
    if (!count || unit == units.end()) return std::nullopt;
    seconds += *count * unit->second;
    text.remove_prefix(unitEnd);
  }
  return seconds;
}

}  // namespace

std::string Flag::usage() const {
  if (!choices.empty()) return fmt::format("--{}={}", name, fmt::join(choices, "|"));
  return fmt::format("--{}{}{}", name, value.empty() ? "" : "=", value);
}

std::string Flag::fullHelp() const {
  return help + (repeats ? " May repeat." : "") +
         (fallback.empty() ? "" : fmt::format(" Default: {}.", fallback)) +
         (variable.empty() ? "" : fmt::format(" Also read from {}.", variable));
}

std::string firstSentence(std::string_view text) {
  if (text.ends_with('.')) text.remove_suffix(1);
  return std::string(text.substr(0, text.find(". ")));
}

std::string Command::usage(const std::string& invoked) const {
  return std::string(trimmed(fmt::format("{} [flags] {}", invoked, operands.usage)));
}

CommandRegistration::CommandRegistration(Command command) {
  const std::string name = command.name;
  registry().emplace(name, std::move(command));
}

const std::map<std::string, Command>& commands() { return registry(); }

// CLI::Range would let "nan" through, and read 010 as eight.
double Arguments::number(const std::string& flag, double least, double most) const {
  const auto value = parseNumber(text(flag));
  if (!value || *value < least || *value > most) {
    reject(flag, fmt::format("a number from {} to {}", least, most));
  }
  return *value;
}

int Arguments::wholeNumber(const std::string& flag, int least, int most) const {
  const auto value = parseNumber(text(flag));
  if (!value || *value < least || *value > most || *value != std::floor(*value)) {
    reject(flag, fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<int>(*value);
}

double Arguments::duration(const std::string& flag) const {
  constexpr double kMostSeconds = 3e9;
  const auto seconds = parseDuration(trimmed(text(flag)));
  if (!seconds || *seconds <= 0 || *seconds > kMostSeconds) {
    reject(flag, "a duration such as 90s, 10m, 2h, 7d, 1w or 1h30m");
  }
  return *seconds;
}

void Arguments::reject(const std::string& flag, const std::string& expected) const {
  throw InputError(fmt::format("--{}={} is not {}", flag, text(flag), expected));
}

}  // namespace clgauge
