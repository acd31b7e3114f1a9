#pragma once

#include <string>
#include <vector>

#include "analysis/check/judges.hpp"

// A busy host can slow one measurement of a sound card. So a figure that narrowly misses its bar is
// measured twice more, and must meet the bar both times. The result keeps the earlier figures.
namespace clgauge {

struct SecondLook {
  std::vector<std::string> rows;  // to measure once more; none when the result is final
  Context earlierFigures;         // for the result's context
};

// What to do after each pass over the rows.
SecondLook secondLookAt(const Result& result, const CheckRules& rules);

// A judge that only notes which rows were measured again, and their figures.
void noteSecondLooks(const Result& result, const CheckRules& rules, Judgement& judgement);

}  // namespace clgauge
