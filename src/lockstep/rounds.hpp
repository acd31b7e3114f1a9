#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "lockstep/schedule.hpp"
#include "lockstep/side.hpp"

namespace clgauge {

// How two sides are compared.
struct RoundsRequest {
  ComparisonRules rules;
  Limits limits;
  bool launchByLaunch = true;  // where it can be; otherwise whole processes alternate
  bool fetchesCode = true;     // of the rows that changed
  RowChoice rows;
  std::filesystem::path keptIn;  // empty if no files are kept
  std::function<void(const std::string&)> progress;
};

// Measures the two sides in rounds until the schedule is done. A is the base.
Comparison compareInRounds(Side& a, Side& b, const RoundsRequest& request);

}  // namespace clgauge
