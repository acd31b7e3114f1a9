#pragma once

#include <string>

#include "analysis/compare/bisection_result.hpp"
#include "render/style.hpp"

namespace clgauge {

std::string bisectionText(const Bisection& bisection, const Style& style);
std::string bisectionJson(const Bisection& bisection);

}  // namespace clgauge
