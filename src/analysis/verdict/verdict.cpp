#include "analysis/verdict/verdict.hpp"

#include <fmt/ranges.h>

namespace clgauge {

std::string_view nameOf(Outcome outcome) {
  if (outcome == Outcome::Passed) return "passed";
  return outcome == Outcome::Failed ? "failed" : "no_answer";
}

std::string_view wordFor(Outcome outcome) {
  return kWordsOnDevices.at(static_cast<std::size_t>(outcome));
}

Outcome Verdict::outcome() const {
  if (!failed_.empty()) return Outcome::Failed;
  return shown_.empty() || !open_.empty() ? Outcome::NoAnswer : Outcome::Passed;
}

ExitCode Verdict::exitCode() const {
  if (anyUnreadable_) return ExitCode::BadInput;
  if (outcome() == Outcome::Passed) return ExitCode::Done;
  return outcome() == Outcome::Failed ? ExitCode::Failed : ExitCode::NoAnswer;
}

std::string Verdict::reason() const {
  std::vector<std::string> statements = failed_;
  statements.insert(statements.end(), open_.begin(), open_.end());
  if (statements.empty()) statements = shown_;
  return statements.empty() ? nothing_ : fmt::format("{}", fmt::join(statements, "; "));
}

std::string Verdict::line() const {
  return fmt::format("{}: {}.", words_.at(static_cast<std::size_t>(outcome())), reason());
}

}  // namespace clgauge
