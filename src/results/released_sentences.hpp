#pragma once

#include <string_view>
#include <vector>

#include "results/result.hpp"

// Files of releases 0.1.0 and 0.2.0 have sentences and no codes. This is the one place that knows
// those sentences, which can never change.
namespace clgauge {

ReasonCode codeOfReleasedReason(std::string_view reason, OmissionStatus status);

// Of the context's "warnings", and of whether the run finished.
std::vector<Warning> releasedWarningsOf(const Result& result);

}  // namespace clgauge
