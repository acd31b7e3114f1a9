#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "lockstep/schedule.hpp"
#include "lockstep/set_up.hpp"

namespace clgauge {

// A comparison of two set-ups that can both run now. A is the base.
struct Contest {
  SetUp a;
  SetUp b;
  ComparisonRules rules;
  Limits limits;
  bool launchByLaunch = true;  // where it can be; otherwise whole processes alternate
  RowChoice rows;
  std::filesystem::path keptIn;  // empty if no files are kept
  std::function<void(const std::string&)> progress;
};

// However it ends, it leaves no process or temporary file. A signal ends the process.
Comparison runContest(const Contest& contest);

}  // namespace clgauge
