#pragma once

#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"

namespace clgauge {

// Where one row went bad. The numbers are places among the values, and any values between the two
// gave no verdict.
struct Culprit {
  std::size_t lastGood = 0;
  std::size_t firstBad = 0;
  RowComparison row;                   // of the first bad value against the base
  std::vector<ContextChange> context;  // likewise
  std::size_t base = 0;                // the oldest value, or where the row last became slower
};

struct Bisection {
  std::string varied;
  std::vector<std::string> values;  // oldest first
  Comparison ends;                  // the newest value against the oldest
  std::vector<Culprit> culprits;    // wrong results first; a row may have several
};

}  // namespace clgauge
