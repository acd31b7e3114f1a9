#pragma once

#include "analysis/verdict/findings.hpp"

namespace clgauge {

// Counts each host's devices among the report's origins. A host with fewer than `expected` is a
// finding; where that is 0, one with fewer than the others is a note.
void judgeHosts(std::size_t expected, CheckReport& report);

}  // namespace clgauge
