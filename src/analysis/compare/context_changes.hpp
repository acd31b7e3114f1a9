#pragma once

#include <string>
#include <vector>

#include "results/result.hpp"

namespace clgauge {

// A fact in which two sets of runs differ. A side holds each value that its runs have, or "none".
struct ContextChange {
  std::string key;  // of the context, or "throttled"
  std::string before;
  std::string after;
};

// The likeliest explanations come first. What differs between any two runs, such as the date, is
// left out.
std::vector<ContextChange> contextChanges(const std::vector<Result>& before,
                                          const std::vector<Result>& after);

// What a repetition reports of its launches: "mean" or "fastest".
std::string statisticOf(const Result& run);

// Sentences on what makes one side's runs doubtful as a set; `side` is what they call it.
std::vector<std::string> doubtsAbout(const std::vector<Result>& runs, std::string_view side);

}  // namespace clgauge
