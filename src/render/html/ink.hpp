#pragma once

#include <cstddef>

#include "render/html/markup.hpp"
#include "render/style.hpp"

// An ink is a colour and a marker's shape together, so that colour alone never tells two series
// apart. The class `inkN` sets the colour, and `#markN` is the shape.
namespace clgauge {

constexpr std::size_t kInks = 6;

// A page that uses any ink must hold this once.
Html markerDefinitions();

// The marker, to stand beside a name in running text.
Html marker(std::size_t ink);
// Its shape as a character, for where no markup may stand.
std::string_view markerAsText(std::size_t ink);

}  // namespace clgauge
