#pragma once

#include <string>
#include <vector>

#include "analysis/figures/measures.hpp"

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

Run posedRun(double speed = 1, const Context& facts = {});

// Ten days of one device. On the sixth, driver 11.0 costs it a fifth of its speed.
std::vector<Run> posedHistory();

// One device a host, all within 1% but node7, which has 40% of the speed.
std::vector<Run> posedFleet(int hosts);

}  // namespace clgauge::test
