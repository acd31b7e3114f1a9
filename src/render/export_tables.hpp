#pragma once

#include <string>

#include "results/result.hpp"

namespace clgauge {

// One line a row, omitted ones too. Each names its run, so that files can be joined.
std::string csvTable(const Result& result);

// The summary, the rows and the omissions, for a job summary or a wiki.
std::string markdownTables(const Result& result);

}  // namespace clgauge
