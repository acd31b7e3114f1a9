#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "common/errors.hpp"

// CLI11 is slow to compile, so only parser.cpp sees it.
namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace clgauge {

struct Flag {
  std::string name;      // without the dashes
  std::string value;     // what help calls its value; empty for a switch
  std::string help;      // whose first sentence stands alone in the brief help
  std::string fallback;  // the value when it isn't given
  std::vector<std::string> choices;
  std::string variable;  // of the environment, read when the flag isn't given
  bool repeats = false;
  bool seldom = false;  // needed so seldom that the brief help leaves it out

  std::string usage() const;  // "--timer=auto|event|host"
  std::string fullHelp() const;
};

struct Operands {
  static constexpr std::size_t kAny = std::numeric_limits<std::size_t>::max();
  std::string usage;  // "BASE NEW"
  std::size_t least = 0;
  std::size_t most = 0;
};

// A parsed command line. The typed getters throw InputError, naming the flag.
class Arguments {
 public:
  Arguments(std::shared_ptr<const CLI::App> parsed, std::vector<std::string> operands)
      : parsed_(std::move(parsed)), operands_(std::move(operands)) {}

  const std::vector<std::string>& operands() const { return operands_; }
  bool given(const std::string& flag) const;  // false for a flag that the command doesn't have
  std::vector<std::string> list(const std::string& flag) const;
  std::string text(const std::string& flag) const;
  bool isOn(const std::string& flag) const;
  double number(const std::string& flag, double least, double most) const;
  int wholeNumber(const std::string& flag, int least, int most) const;
  // In seconds, above zero. Written as 90, 90s, 10m, 10min, 2h, 7d, 1w or 1h30m.
  double duration(const std::string& flag) const;

  [[noreturn]] void reject(const std::string& flag, const std::string& expected) const;

 private:
  std::shared_ptr<const CLI::App> parsed_;
  std::vector<std::string> operands_;
};

enum class CommandGroup { Exploring, Judging, Comparing, Presenting };

// With their headings, in the order of the help.
constexpr auto kCommandGroups = std::to_array<std::pair<CommandGroup, std::string_view>>({
    {CommandGroup::Exploring, "See what there is"},
    {CommandGroup::Judging, "Judge a machine"},
    {CommandGroup::Comparing, "Find regressions"},
    {CommandGroup::Presenting, "Share results"},
});

struct Command {
  std::string name;     // empty for measuring, which needs no command word
  std::string summary;  // whose first sentence is its line in the list of commands
  Operands operands;
  std::vector<Flag> flags;
  std::vector<std::string> examples;  // what follows the program's name
  std::function<ExitCode(const Arguments&)> run;
  CommandGroup group = CommandGroup::Presenting;
  bool hidden = false;  // for the program's own use: help and the manual leave it out

  std::string usage(const std::string& invoked) const;
};

// Without its full stop.
std::string firstSentence(std::string_view text);

constexpr std::string_view kExitCodeHelp =
    "0 passed, 1 a measurement or check failed, 2 bad input or output or too little memory, 3 no "
    "device, 4 no answer.";

// Each command's file holds one of these at namespace scope.
struct CommandRegistration {
  explicit CommandRegistration(Command command);
};

// Ordered by name.
const std::map<std::string, Command>& commands();

}  // namespace clgauge
