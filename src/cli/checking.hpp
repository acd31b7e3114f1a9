#pragma once

#include <string>
#include <vector>

#include "analysis/check/judges.hpp"
#include "cli/command.hpp"

// The steps of `check`, for every command that judges results.
namespace clgauge {

// --expect and --expect_devices.
std::vector<Flag> expectationFlags();
Flag maxAgeFlag();
// Those, --spec and --format, but not --max_age.
std::vector<Flag> checkFlags();

// From whichever of those flags the command has. Reads the tables, so call it before any long work.
CheckRules checkRulesOf(const Arguments& arguments);

// A file that can't be read is a finding, and is also named on standard error.
CheckReport judgeFiles(const std::vector<std::string>& filesOrFolders, CheckRules rules);

// On standard output, in --format. Gives the command's exit code.
ExitCode printVerdict(const CheckReport& report, const Arguments& arguments);

}  // namespace clgauge
