#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/trend/row_history.hpp"
#include "analysis/verdict/findings.hpp"
#include "render/report/references.hpp"

namespace clgauge {

// What the catalogue says of a metric.
struct MetricNote {
  std::string name;
  std::string description;
  std::string family;    // the title of the section that has its chart
  bool featured = true;  // its headline stands at the top, and not only among its family
  std::string title;     // a short name in plain words; may be empty
};

struct ReportOptions {
  std::string title;  // in place of the devices' names
  // With an origin for each run, in their order. Without it the runs are checked as they stand.
  std::optional<CheckReport> check;
  const RowLog* log = nullptr;  // of the runs while they were whole; needed if they no longer are
  bool isAcceptance = false;    // the page gives `check`'s verdict on every run, and can be signed
  // Whether that check had --expect, --expect_devices and --max_age.
  bool judgesLimits = false;
  bool judgesDeviceCount = false;
  bool judgesAge = false;
};

// The whole page, for one run or more. Metrics stand in the order of `notes`, and those that it
// lacks follow as the files have them.
std::string reportPage(const std::vector<Run>& runs, const std::vector<MetricNote>& notes,
                       const std::vector<ReferenceColumn>& references = {},
                       const ReportOptions& options = {});

}  // namespace clgauge
