#pragma once

#include "support/measure.hpp"

// What the check of every metric has to notice.
namespace clgauge::test {

// Under these faults of test/faulty_driver, each row fails with a wrong result or is unsupported.
void expectNoFigure(const Environment& faults, const Words& rows, const Words& flags = {},
                    const Environment& driver = {});

// The same, for a FAULT_ACTION that befalls the timed commands of each row.
void expectEveryCheckToCatch(const std::string& action, const Words& rows, const Words& flags = {});

// Those of `rows` that --benchmark_filter=all selects.
Words inAll(const Words& rows);

// Those whose subject is the data that they move.
Words movingData(const Words& rows);

// Those that are set against the rate of the memory or the bus. If their addresses were fewer than
// they seem, a cache could hold them.
Words leavingTheCaches(const Words& rows);

}  // namespace clgauge::test
