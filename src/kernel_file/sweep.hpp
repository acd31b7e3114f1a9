#pragma once

#include "kernel_file/description.hpp"

namespace clgauge {

// The combinations of a description's parameters that meet its constraints; the last parameter
// changes fastest. Without parameters, one that is empty. `keys` are no names for a parameter.
std::vector<Parameters> sweepOf(const Field& description, const std::vector<std::string>& keys);

}  // namespace clgauge
