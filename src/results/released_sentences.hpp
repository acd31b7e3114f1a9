#pragma once

#include <string_view>

#include "results/result.hpp"

// Files of releases 0.1.0 and 0.2.0 have sentences and no codes. This is the one place that knows
// those sentences, which can never change.
namespace clgauge {

ReasonCode codeOfReleasedReason(std::string_view reason, OmissionStatus status);

// Takes apart what the context has joined by bars: the warnings, which get their codes, and the
// notes of `ab`.
void readReleasedSentences(Result& result);

}  // namespace clgauge
