#pragma once

#include <filesystem>

#include <vector>

#include "analysis/compare/comparison.hpp"
#include "cli/command.hpp"
#include "render/style.hpp"

// What the commands that look for regressions share.
namespace clgauge {

Flag thresholdFlag();
Thresholds thresholdsOf(const Arguments& arguments);
// Throws InputError for a threshold of rows that neither the catalogue nor the files have.
void requireKnownRows(const Thresholds& thresholds, std::vector<std::string> rowsOfFiles = {});

Flag failOnFlag();

// `own` flags, then those of the gate.
std::vector<Flag> withGateFlags(std::vector<Flag> own);

ComparisonRules gateRules(const Arguments& arguments);

// Prints the comparison as --format asks.
ExitCode announce(const Comparison& comparison, const Arguments& arguments, const Style& style);

// For a --benchmark_filter that left nothing of some result files. Names what is nearest in `file`.
[[noreturn]] void rejectFilter(const std::string& filter, const std::filesystem::path& file);

}  // namespace clgauge
