#pragma once

#include <string>

#include "render/style.hpp"
#include "results/result.hpp"

// A run's instruction rows by operation and type. Both are empty where it measured none.
namespace clgauge {

std::string instructionsForConsole(const Result& result, const Style& style);
std::string instructionsAsMarkdown(const Result& result);

}  // namespace clgauge
