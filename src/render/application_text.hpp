#pragma once

#include <string>

#include "analysis/compare/applications.hpp"
#include "render/style.hpp"

namespace clgauge {

// "darktable's kernel time: 12% slower (10 to 14), 96% of it covered, mostly in `blur`."
std::string sentenceOf(const ApplicationChange& application);

// A paragraph for each.
std::string applicationsText(const std::vector<ApplicationChange>& applications,
                             const Style& style);

}  // namespace clgauge
