#pragma once

#include <string>

#include "analysis/trend/trend.hpp"
#include "render/style.hpp"

namespace clgauge {

std::string trendText(const Trend& trend, const Style& style);
std::string trendMarkdown(const Trend& trend);
std::string trendJson(const Trend& trend);
std::string trendJunit(const Trend& trend);

}  // namespace clgauge
