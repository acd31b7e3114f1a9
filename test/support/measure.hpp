#pragma once

#include <string>
#include <vector>

#include "results/result.hpp"
#include "support/run.hpp"

namespace clgauge::test {

struct Measured : Outcome {
  Result result;  // of the result file, which has passed the strict parser; empty if there is none

  // Throw if the row isn't there. Both take its brief name.
  const Row& row(const std::string& name) const;
  const Omission& omitted(const std::string& name) const;
};

// A quick run of the rows that `filter` matches. `flags` override its small defaults.
Measured measure(const std::string& filter, const Environment& environment = {},
                 const Words& flags = {});

// Puts the layer of test/faulty_driver under the executable; it reads FAULT_ + each name.
Environment withFaults(const Environment& faults);

// Matches exactly these brief names.
std::string filterFor(const Words& names);

// One small row of each kernel template; the first row of each metric, but only samples of the
// instruction table's hundreds; every row.
Words sampleRows();
Words firstRows();
Words allRows();

}  // namespace clgauge::test
