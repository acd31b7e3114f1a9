#pragma once

#include <string>

#include "analysis/compare/comparison.hpp"
#include "common/json.hpp"
#include "render/style.hpp"

namespace clgauge {

std::string comparisonText(const Comparison& comparison, const Style& style);
std::string comparisonMarkdown(const Comparison& comparison);
std::string comparisonJson(const Comparison& comparison);
std::string comparisonJunit(const Comparison& comparison);

Tone toneOf(const RowComparison& row, const ComparisonRules& rules);

// Empty unless the row changed.
std::vector<std::string> sentencesOnCode(const RowComparison& row);
// Its own notes, and then those sentences.
std::vector<std::string> notesOf(const RowComparison& row);
Json codeJson(const RowComparison& row);

// One line, such as "regressed: 80.00 to 70.00 GB/s, -12.5%, within [-14.0, -11.1]".
std::string verdictText(const RowComparison& row);

}  // namespace clgauge
