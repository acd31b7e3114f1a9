#pragma once

#include <filesystem>

#include "analysis/compare/comparison.hpp"
#include "lockstep/side.hpp"

// The code behind rows that two sides have timed. It is fetched after the verdicts, and whatever
// goes wrong then leaves them alone.
namespace clgauge {

// Gives `code` to each row that changed, or under --dump to every row. The listings go to the
// folder "code" in the dump, and in `keptIn` unless that is empty.
void addCode(const Side& a, const Side& b, std::vector<RowComparison>& rows,
             const std::filesystem::path& keptIn);

}  // namespace clgauge
