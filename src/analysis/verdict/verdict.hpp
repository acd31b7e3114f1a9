#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "common/errors.hpp"

namespace clgauge {

// The worst first.
enum class Outcome { Failed, NoAnswer, Passed };
std::string_view nameOf(Outcome outcome);   // as in JSON: "failed", "no_answer", "passed"
std::string_view wordFor(Outcome outcome);  // "FAIL", "NO ANSWER", "PASS"

// How a command's last line starts, for each outcome. Scripts read these words.
using OutcomeWords = std::array<std::string_view, 3>;
constexpr OutcomeWords kWordsOnDevices = {"FAIL", "NO ANSWER", "PASS"};
constexpr OutcomeWords kWordsOnChanges = {"Failed", "Undecided", "Passed"};

// What a command concludes. It alone gives the last line and the exit code. It starts without an
// answer, and passes only if something was shown, nothing failed and nothing was left open.
// Each statement is a clause, such as "2 rows regressed".
class Verdict {
 public:
  // `ifNothingIsShown` is the statement of a command that got no evidence: "no row was measured".
  explicit Verdict(std::string ifNothingIsShown, OutcomeWords words = kWordsOnDevices)
      : nothing_(std::move(ifNothingIsShown)), words_(words) {}

  void shown(std::string statement) { shown_.push_back(std::move(statement)); }
  void failed(std::string statement) { failed_.push_back(std::move(statement)); }
  // Part of what was asked was neither shown nor found to fail.
  void leftOpen(std::string statement) { open_.push_back(std::move(statement)); }
  // The same, because an input could not be read. The exit code is then that of bad input.
  void unreadable(std::string statement) {
    leftOpen(std::move(statement));
    anyUnreadable_ = true;
  }

  Outcome outcome() const;
  ExitCode exitCode() const;
  // What the outcome rests on, as one clause. A failure also names what was left open.
  std::string reason() const;
  // "FAIL: 2 rows regressed."
  std::string line() const;

 private:
  std::string nothing_;
  OutcomeWords words_;
  std::vector<std::string> shown_;
  std::vector<std::string> failed_;
  std::vector<std::string> open_;
  bool anyUnreadable_ = false;
};

}  // namespace clgauge
