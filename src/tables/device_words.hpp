#pragma once

#include <string>
#include <string_view>

namespace clgauge {

// The letters and digits of a name in lower case, with one blank around each word:
// "NVIDIA A100-SXM4" gives " nvidia a100 sxm4 ".
std::string wordsOfName(std::string_view name);

// Whether `name` has the words of `part`, whole and in a row. So "H20" does not name an H200.
bool hasWholeWords(std::string_view name, std::string_view part);

}  // namespace clgauge
