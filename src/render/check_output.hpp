#pragma once

#include <string>

#include "analysis/verdict/findings.hpp"
#include "render/style.hpp"

namespace clgauge {

std::string checkAsText(const CheckReport& report, const Style& style);
std::string checkAsMarkdown(const CheckReport& report);
std::string checkAsJunit(const CheckReport& report);
std::string checkAsJson(const CheckReport& report);

}  // namespace clgauge
