#pragma once

#include "code/code_change.hpp"
#include "render/html/markup.hpp"

namespace clgauge {

// What was counted, and folded below that the two sides' code next to each other.
Html codePicture(const CodeChange& change);

}  // namespace clgauge
