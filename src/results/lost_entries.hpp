#pragma once

#include <vector>

#include "results/result.hpp"
#include "results/row_entries.hpp"

namespace clgauge {

// Files of releases 0.1.0 and 0.2.0 record neither their filter nor the rows that they were asked
// for. But a filter leaves no trace of a row, whereas a row that was lost leaves a hole in the
// numbering, its headline or its metric's traits. `rows` are the entries that `result` was read
// from.
bool showsLostEntries(const Result& result, const std::vector<RowEntries>& rows);

}  // namespace clgauge
