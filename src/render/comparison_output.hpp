#pragma once

#include <string>

#include "analysis/comparison.hpp"
#include "render/style.hpp"

namespace clgauge {

std::string comparisonText(const Comparison& comparison, const Style& style);
std::string comparisonMarkdown(const Comparison& comparison);
std::string comparisonJson(const Comparison& comparison);

}  // namespace clgauge
