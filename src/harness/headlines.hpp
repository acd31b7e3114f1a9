#pragma once

#include <vector>

#include "harness/metric.hpp"

namespace clgauge {

// Each metric's best headline row, once all of them that the device supports are measured; then
// whatever the metrics derive from their curves.
std::vector<Headline> headlinesOf(const std::vector<Metric>& metrics, const Result& result);

}  // namespace clgauge
