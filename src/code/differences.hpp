#pragma once

#include <string>
#include <vector>

#include "results/row_code.hpp"

namespace clgauge::assembly {

// A sentence for each difference that can be counted, the most telling first. Two kernels whose
// lines or data differ get at least one.
std::vector<std::string> differencesBetween(const KernelCode& before, const KernelCode& after);

}  // namespace clgauge::assembly
