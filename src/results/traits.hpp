#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace clgauge {

// What a metric declares for the commands that read its results. It travels in the result file,
// under "metrics". Comments name the JSON keys.
struct MetricTraits {
  // "pass_mark": the least share of its peak that a healthy device reaches. 0 where something other
  // than the peak sets the rate, such as a stride.
  std::optional<double> passMark;
  // "row_pass_marks", by brief name: for a row that is slower by nature than its metric's best.
  std::map<std::string, double, std::less<>> rowPassMarks;
  std::string chart;          // "chart": one of results/chart_kinds.hpp; empty for the usual ones
  std::string operation;      // "operation": the name of its line in a grid of instructions
  bool hostBound = false;     // "host_bound": the host's load moves it more than the device does
  bool multiplyAdds = false;  // "multiply_adds": its rate counts each result as two operations
  // These two are not in the file: the catalogue gives them to every result.
  bool crossesBus = false;
  bool limitedByMemory = false;

  std::optional<double> passMarkOf(std::string_view briefRowName) const {
    const auto own = rowPassMarks.find(briefRowName);
    return own == rowPassMarks.end() ? passMark : own->second;
  }
  bool isInstruction() const { return !operation.empty(); }
};

using TraitsByMetric = std::map<std::string, MetricTraits, std::less<>>;

// Of the metric that a row or a key of the summary belongs to; the defaults if it is unknown.
const MetricTraits& traitsOf(const TraitsByMetric& metrics, std::string_view name);

}  // namespace clgauge
