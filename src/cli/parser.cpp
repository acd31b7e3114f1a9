#include "cli/parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/help.hpp"
#include "common/text.hpp"
#include "metric/metric.hpp"
#include "results/row_filter.hpp"
#include "supervisor/console.hpp"

namespace clgauge {
namespace {

// Throws, since CLI11 2.4 would silently pass over a variable whose value is merely reported bad.
void requireChoice(const Flag& flag, const std::string& value) {
  if (CLI::IsMember(flag.choices)(value).empty()) return;
  throw InputError(fmt::format("--{}={} is not one of {}{}", flag.name, value,
                               fmt::join(flag.choices, ", "), hintFor(value, flag.choices)));
}

void declare(CLI::App& app, const Flag& flag) {
  const std::string name = "--" + flag.name;
  CLI::Option* option = flag.value.empty() ? app.add_flag(name) : app.add_option(name);
  option->type_name(flag.value)->envname(flag.variable)->default_str(flag.fallback)->take_all();
  if (flag.choices.empty()) return;
  option->each([&flag](const std::string& value) { requireChoice(flag, value); });
}

// CLI11 takes words last first, and would give `--flag=` the next word as its value. Scripts write
// that form for an unset variable, and mean the empty value.
std::vector<std::string> wordsToParse(const Command& command,
                                      const std::vector<std::string>& words) {
  std::vector<std::string> result;
  for (const auto& word : words) {
    result.push_back(word);
    for (const Flag& flag : command.flags) {
      if (!flag.value.empty() && word == fmt::format("--{}=", flag.name)) result.emplace_back();
    }
  }
  return {result.rbegin(), result.rend()};
}

[[noreturn]] void rejectFlag(const Command& command, const std::string& word) {
  const std::string name = word.substr(0, word.find('='));
  const std::string bare = name.substr(std::min(name.find_first_not_of('-'), name.size()));
  // Google Benchmark's flags are also known by what follows their prefix, as in --out.
  constexpr std::string_view kPrefix = "benchmark_";
  std::vector<std::string> known = {"help", "help_all", "version"};
  std::map<std::string, std::string> longNames;
  for (const Flag& flag : command.flags) {
    known.push_back(flag.name);
    if (flag.name.starts_with(kPrefix)) longNames[flag.name.substr(kPrefix.size())] = flag.name;
  }
  for (const Flag& flag : command.flags) longNames.erase(flag.name);
  for (const auto& names : longNames) known.push_back(names.first);
  if (didYouMean(bare, known).empty()) throw InputError("unknown flag " + name + "; see --help");
  const std::string nearest = nearestChoice(bare, known);
  throw InputError(fmt::format("unknown flag {}; did you mean --{}?", name,
                               longNames.contains(nearest) ? longNames.at(nearest) : nearest));
}

// These are no positional option of CLI11's, which would split a file name such as [a,b].
std::vector<std::string> operandsOf(const CLI::App& app, const Command& command) {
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
  const Operands& wanted = command.operands;
  if (operands.size() < wanted.least) {
    throw InputError(fmt::format("{} needs {}; see --help", command.name, wanted.usage));
  }
  if (operands.size() > wanted.most) {
    throw InputError(fmt::format("unexpected argument '{}'; see --help", operands[wanted.most]));
  }
  return operands;
}

Arguments parse(const std::shared_ptr<CLI::App>& app, const Command& command,
                const std::vector<std::string>& words) {
  for (const Flag& flag : command.flags) declare(*app, flag);
  try {
    app->allow_extras()->parse(wordsToParse(command, words));
  } catch (const CLI::Success&) {
    throw;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }
  Arguments arguments(app, operandsOf(*app, command));
  // A switch with a bad value is refused even where nothing asks for it.
  for (const Flag& flag : command.flags) {
    if (flag.value.empty()) arguments.isOn(flag.name);
  }
  return arguments;
}

// A metric's name in place of a command is the likeliest slip of a newcomer.
const Command& commandNamed(const std::string& word) {
  if (!word.empty() && commands().contains(word)) return commands().at(word);
  std::vector<std::string> names = {"all"};
  for (const Metric& metric : catalogue()) names.push_back(metric.name);
  for (const auto& [name, command] : commands()) {
    if (!name.empty() && !command.hidden) names.insert(names.begin(), name);
  }
  const std::string nearest = nearestChoice(word, names);
  throw InputError(fmt::format(
      "unknown command '{}'; {}", word,
      didYouMean(word, names).empty()
          ? "see --help"
          : fmt::format("did you mean '{}{}'?",
                        commands().contains(nearest) ? "" : "--benchmark_filter=", nearest)));
}

}  // namespace

bool Arguments::given(const std::string& flag) const {
  const CLI::Option* option = parsed_->get_option_no_throw("--" + flag);
  return option != nullptr && !option->empty();
}

std::vector<std::string> Arguments::list(const std::string& flag) const {
  return given(flag) ? parsed_->get_option("--" + flag)->results() : CLI::results_t();
}

std::string Arguments::text(const std::string& flag) const {
  return given(flag) ? list(flag).back() : parsed_->get_option("--" + flag)->get_default_str();
}

bool Arguments::isOn(const std::string& flag) const {
  bool on = false;
  if (!text(flag).empty() && !CLI::detail::lexical_cast(text(flag), on)) {
    reject(flag, "true or false");
  }
  return on;
}

Arguments parseArguments(const Command& command, const std::vector<std::string>& words) {
  auto app = std::make_shared<CLI::App>();
  app->set_help_flag();
  return parse(app, command, words);
}

ExitCode runCommandLine(const std::string& program, std::vector<std::string> words) {
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const bool measures = words.empty() || words.front().starts_with('-');
  const Command& command = measures ? commands().at("") : commandNamed(words.front());
  if (!measures) words.erase(words.begin());
  auto app = std::make_shared<CLI::App>();
  app->set_help_all_flag("--help_all");
  app->set_version_flag(
      "--version", fmt::format("clgauge {} (result format {})", programVersion(), kFormatVersion));
  try {
    return command.run(parse(app, command, words));
  } catch (const CLI::CallForHelp&) {
    std::cout << helpOf(command, program, HelpDetail::Brief, consoleStyle());
  } catch (const CLI::CallForAllHelp&) {
    std::cout << helpOf(command, program, HelpDetail::Full, consoleStyle());
  } catch (const CLI::CallForVersion& version) {
    std::cout << version.what() << '\n';
  }
  return ExitCode::Done;
}

}  // namespace clgauge
