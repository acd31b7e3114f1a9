#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/compare/bisection_result.hpp"

namespace clgauge {

// Compares the value at `place` with that at `base`, on these rows, or on all if there are none.
// After the first call, it gives nothing once the time is spent.
using CompareValues = std::function<std::optional<Comparison>(
    std::size_t base, std::size_t place, const std::vector<std::string>& rows)>;

// For each row that is worse at the last of `values` than at the first, finds where its results
// became wrong, and each place where it became slower. Rows that need the same comparison share it.
Bisection bisect(std::string varied, std::vector<std::string> values, const CompareValues& compare);

}  // namespace clgauge
