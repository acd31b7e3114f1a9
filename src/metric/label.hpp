#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "metric/launch.hpp"

// A row's label says, for people, what was launched: "4 GiB working set; 32 KiB tiles; 2,048
// work-groups of 256". No program reads it.
namespace clgauge {

// The parts that aren't empty, as one label.
std::string labelFrom(std::initializer_list<std::string_view> parts);

// Shape::label, the pieces, the chosen variant and the size of the launch.
std::string labelOf(const Shape& shape, const Launch& launch);

}  // namespace clgauge
