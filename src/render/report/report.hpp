#pragma once

#include <string>
#include <vector>

#include "analysis/readouts.hpp"
#include "render/report/references.hpp"

namespace clgauge {

struct MetricNote {
  std::string name;
  std::string description;
};

// The whole page, for one run or more. Metrics stand in the order of `notes`, and those that it
// lacks follow as the files have them.
std::string reportPage(const std::vector<Run>& runs, const std::vector<MetricNote>& notes,
                       const std::vector<ReferenceColumn>& references = {});

}  // namespace clgauge
