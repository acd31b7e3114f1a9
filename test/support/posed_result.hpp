#pragma once

#include <string>

#include "results/result.hpp"

// Invented results, for the tests of what shows them.
namespace clgauge::test {

// Tries to be markup in every format, and a formula.
inline const std::string kMarkupText =
    "=1+1,\"></title></style></svg><img src=x id=planted>|`{a}\\\" &amp; @team";

// Three repetitions, 1% apart.
Row posedRow(const std::string& briefName, double median, Unit unit);

// A finished GPU run with a peak, two sweeps, a ratio, a latency and an unsupported row. `speed`
// multiplies its rates and divides its times; `facts` replace those of its context.
Result posedResult(double speed = 1, const Context& facts = {});

// The same, with `text` in every name, label, reason and fact.
Result posedResultSaying(const std::string& text);

}  // namespace clgauge::test
