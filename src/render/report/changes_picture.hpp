#pragma once

#include "analysis/compare/comparison.hpp"
#include "render/html/markup.hpp"

namespace clgauge {

// A bar for each of the rows that changed most, with its confidence interval.
Html changesPicture(const Comparison& comparison);

// For each of those rows whose code was kept, what differs in it.
Html codeOfChanges(const Comparison& comparison);

}  // namespace clgauge
