#pragma once

#include <string>

#include "analysis/compare/comparison.hpp"
#include "render/style.hpp"

namespace clgauge {

std::string comparisonText(const Comparison& comparison, const Style& style);
std::string comparisonMarkdown(const Comparison& comparison);
std::string comparisonJson(const Comparison& comparison);
std::string comparisonJunit(const Comparison& comparison);

// One line, such as "regressed: 80.00 to 70.00 GB/s, -12.5%, within [-14.0, -11.1]".
std::string verdictText(const RowComparison& row);

}  // namespace clgauge
