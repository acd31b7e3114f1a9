#pragma once

#include <string>
#include <vector>

#include "render/headline_table.hpp"

// What follows a run's rows on the console. Its findings are those of the check command.
namespace clgauge {

// The grids of instructions, the ratios of headlines, and where each peak comes from.
std::string runDetails(const Result& result, const Style& style);

// The device, its headlines, what needs attention, the verdict, and last the count of rows.
std::string runSummary(const Result& result, const Titles& titles, const Style& console);

// A line for each of a run's devices, which are also held against each other.
std::string devicesSummary(const std::vector<const Result*>& results, const Style& console);

}  // namespace clgauge
