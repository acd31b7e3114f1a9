#pragma once

#include "common/json.hpp"
#include "results/json_records.hpp"
#include "results/row_code.hpp"

// A result file's "code": one flat entry for each timed kernel, or for a row that has none.
namespace clgauge {

Json entriesOfCode(const CodeByRow& code);
void addCodeEntry(const JsonRecord& entry, CodeByRow& code);

}  // namespace clgauge
