#pragma once

#include <string_view>

#include "results/row_name.hpp"

namespace clgauge {

enum class Division { Exact, RoundsDown };

// The value of a C expression of numbers and parameters, with + - * / %, comparisons, && || ! and
// brackets. Throws InputError, naming the cause.
long double evaluate(std::string_view expression, const Parameters& parameters, Division division);

}  // namespace clgauge
