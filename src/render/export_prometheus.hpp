#pragma once

#include <string>

#include "results/result.hpp"

namespace clgauge {

// The text exposition format, in base units and without timestamps, as the node exporter's
// textfile collector wants it.
std::string prometheusText(const Result& result);

}  // namespace clgauge
