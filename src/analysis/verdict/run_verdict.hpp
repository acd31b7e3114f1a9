#pragma once

#include <string>
#include <vector>

#include "analysis/verdict/verdict.hpp"
#include "results/result.hpp"

namespace clgauge {

// The rows that the run says it was asked for, and that it neither has nor gives a reason for.
std::vector<std::string> rowsUnaccountedFor(const Result& result);

// Measuring is asked for verified figures. Whether they are good ones is for `check` to say.
Verdict verdictOfRun(const Result& result);

}  // namespace clgauge
