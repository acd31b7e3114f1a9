#include "cli/parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cstdlib>

#include "results/text.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kHelpColumns = 100;

std::string valueName(const Flag& flag) {
  return flag.choices.empty() ? flag.value : fmt::format("{}", fmt::join(flag.choices, "|"));
}

void declare(CLI::App& app, const Command& command) {
  app.set_help_flag();
  app.allow_extras();
  for (const Flag& flag : command.flags) {
    const std::string name = "--" + flag.name;
    CLI::Option* option = flag.value.empty() ? app.add_flag(name) : app.add_option(name);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

// CLI11 would give `--flag=` the next word as its value. Scripts write that form for an unset
// variable, and mean the empty value.
std::vector<std::string> withEmptyValuesSpelledOut(const Command& command,
                                                   const std::vector<std::string>& words) {
  std::vector<std::string> result;
  for (const auto& word : words) {
    result.push_back(word);
    for (const Flag& flag : command.flags) {
      if (!flag.value.empty() && word == fmt::format("--{}=", flag.name)) result.emplace_back();
    }
  }
  return result;
}

[[noreturn]] void rejectFlag(const Command& command, const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  const std::string bare = name.substr(std::min(name.find_first_not_of('-'), name.size()));
  std::vector<std::string> known = {"help", "version"};
  for (const Flag& flag : command.flags) known.push_back(flag.name);
  throw InputError(
      fmt::format("unknown flag {}; did you mean --{}?", name, nearestChoice(bare, known)));
}

void checkOperandCount(const Command& command, const std::vector<std::string>& operands) {
  const Operands& wanted = command.operands;
  if (operands.size() < wanted.least) {
    throw InputError(fmt::format("{} needs {}; see --help", command.name, wanted.usage));
  }
  if (operands.size() > wanted.most) {
    throw InputError(fmt::format("unexpected argument '{}'; see --help", operands[wanted.most]));
  }
}

void appendWrapped(std::string& text, std::size_t indent, const std::string& paragraph) {
  for (const auto& line : wrapped(paragraph, kHelpColumns - indent)) {
    text += fmt::format("{:{}}{}\n", "", indent, line);
  }
}

}  // namespace

Arguments parseArguments(const Command& command, const std::vector<std::string>& words) {
  CLI::App app;
  declare(app, command);
  auto reversed = withEmptyValuesSpelledOut(command, words);
  std::reverse(reversed.begin(), reversed.end());
  try {
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }

  std::vector<std::string> operands;
  bool flagsEnded = false;
  for (const auto& word : app.remaining()) {
    if (flagsEnded || word.size() < 2 || word.front() != '-') {
      operands.push_back(word);
    } else if (word == "--") {
      flagsEnded = true;
    } else {
      rejectFlag(command, word);
    }
  }
  checkOperandCount(command, operands);

  Arguments::Values given;
  for (const Flag& flag : command.flags) {
    const auto& values = app.get_option("--" + flag.name)->results();
    const char* inherited = flag.variable.empty() ? nullptr : std::getenv(flag.variable.c_str());
    if (!values.empty()) {
      given[flag.name] = flag.repeats ? values : std::vector{values.back()};
    } else if (inherited != nullptr && *inherited != '\0') {
      given[flag.name] = {inherited};
    }
  }
  return {command.flags, std::move(given), std::move(operands)};
}

std::string helpText(const Command& command, const std::string& program) {
  const bool topLevel = command.name.empty();
  const std::string invoked = topLevel ? program : program + " " + command.name;
  std::string text =
      fmt::format("Usage: {}\n\n", trimmed(invoked + " [flags] " + command.operands.usage));
  appendWrapped(text, 0, command.summary);
  if (topLevel) {
    text += fmt::format("\nOther commands ({} COMMAND --help):\n", program);
    for (const auto& [name, other] : commands()) {
      if (name.empty()) continue;
      text += fmt::format("  {:<9}{}\n", name, other.summary.substr(0, other.summary.find(". ")));
    }
  }
  text += "\nFlags:\n";
  for (const Flag& flag : command.flags) {
    text += fmt::format("  --{}{}{}\n", flag.name, flag.value.empty() ? "" : "=", valueName(flag));
    std::string help = flag.help;
    if (flag.repeats) help += " May repeat.";
    if (!flag.fallback.empty()) help += fmt::format(" Default: {}.", flag.fallback);
    appendWrapped(text, 6, help);
  }
  text += "  --help, --version\n\nExamples:\n";
  for (const auto& example : command.examples) {
    text += fmt::format("  {}\n", trimmed(program + " " + example));
  }
  text += "\nExit codes: 0 done, 1 a measurement or check failed, 2 bad input, 3 no device.\n";
  return text;
}

}  // namespace clgauge
