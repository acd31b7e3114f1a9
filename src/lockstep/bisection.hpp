#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/bisection_result.hpp"

namespace clgauge {

// Compares the oldest value with the one at this place, on these rows, or on all if there are none.
using CompareWithOldest =
    std::function<Comparison(std::size_t place, const std::vector<std::string>& rows)>;

// For each row that is worse at the last of `values` than at the first, finds where that began.
// Rows that need the same comparison share it.
Bisection bisect(std::string varied, std::vector<std::string> values,
                 const CompareWithOldest& compare);

}  // namespace clgauge
