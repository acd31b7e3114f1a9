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

std::string describe(const ContextChange& change);  // "driver_version: 6.0 -> 7.1"

// The likeliest explanations come first. What differs between any two runs, such as the date, is
// left out.
std::vector<ContextChange> contextChanges(const std::vector<Result>& before,
                                          const std::vector<Result>& after);

// What a repetition reports of its launches: "mean" or "fastest".
std::string statisticOf(const Result& run);

// What the runs of one side should have in common and don't, each as "key (one value and another)".
std::vector<std::string> mixedFactsOf(const std::vector<Result>& runs);

// Adds sentences on what makes one side's runs doubtful as a set; `side` is what they call it.
void addDoubtsAbout(const std::vector<Result>& runs, std::string_view side,
                    std::vector<std::string>& notes);

}  // namespace clgauge
