#pragma once

#include <map>
#include <string>

#include "analysis/verdict/findings.hpp"
#include "render/style.hpp"
#include "results/result.hpp"

namespace clgauge {

// Plain words for keys of the summary, such as "Host to device".
using Titles = std::map<std::string, std::string>;

// Its headlines, and for a metric that has none in this run, the row that is nearest its peak.
std::vector<Headline> headlinesToShow(const Result& result);

// A line for each headline, with its share of the peak as a bar. Those that `report` finds fault
// with are marked. Where the console is narrow, the titles give way, and then the peaks.
std::string headlineTable(const Result& result, const CheckReport& report, const Titles& titles,
                          const Style& style);

}  // namespace clgauge
