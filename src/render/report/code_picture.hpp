#pragma once

#include "code/code_change.hpp"
#include "render/html/markup.hpp"

namespace clgauge {

// What was counted, and the two sides' code next to each other. Empty where neither has any.
Html codePicture(const CodeChange& change);

}  // namespace clgauge
