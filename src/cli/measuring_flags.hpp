#pragma once

#include <vector>

#include "cli/command.hpp"

namespace clgauge {

Flag deviceFlag();
Flag timeoutFlag();
double timeoutSeconds(const Arguments& arguments);

// The flags of a measuring run: clgauge's own, then Google Benchmark's.
std::vector<Flag> measuringFlags();

}  // namespace clgauge
