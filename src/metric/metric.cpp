#include "metric/metric.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace clgauge {
namespace {

struct Registry {
  std::vector<Metric> metrics;
  std::size_t validated = 0;
};

Registry& registry() {
  static Registry registered;
  return registered;
}

bool isShare(std::optional<double> mark) { return !mark || (*mark >= 0 && *mark <= 1); }

// Each gives the mistake in words, or nothing.
std::string mistakeInRow(const Metric& metric, const RowName& row) {
  if (RowName::parse(row.full()).parameters != row.parameters) return "a parameter has : or /";
  if (!std::is_partitioned(row.parameters.begin(), row.parameters.end(),
                           [](const Parameter& each) { return !each.isWholeNumber(); })) {
    return "parameters that are texts must come before those that are whole numbers";
  }
  if (!metric.workParameter.empty() && !row.find(metric.workParameter)) {
    return fmt::format("{} lacks the parameter {}", row.brief(), metric.workParameter);
  }
  return {};
}

std::string mistakeIn(const Metric& metric, const std::multiset<std::string>& names) {
  if (metric.name.empty() || metric.name.find_first_of("/: ") != std::string::npos) {
    return "its name is empty, or has a blank, : or /";
  }
  if (names.count(metric.name) > 1) return "it is registered twice";
  if (!metric.make || metric.rows.empty()) return "it has no fixture or no row";
  if (metric.measures.empty() || metric.method.empty()) return "it needs Measures and Method";
  if (!(metric.workPerIteration > 0)) return "its work per iteration is not above zero";
  if (!metric.shareOf.empty() && !names.contains(metric.shareOf)) return "ShareOf names no metric";
  if (!isShare(metric.traits.passMark)) return "its pass mark is not between 0 and 1";
  for (const std::size_t index : metric.sampleRows) {
    if (index >= metric.rows.size()) return "a sample row is past its last row";
  }
  std::set<std::string> rows;
  for (const RowSpec& spec : metric.rows) {
    const RowName row{metric.name, spec.parameters};
    if (!rows.insert(row.brief()).second) return fmt::format("it has {} twice", row.brief());
    if (!isShare(spec.passMark)) return "a row's pass mark is not between 0 and 1";
    if (std::string mistake = mistakeInRow(metric, row); !mistake.empty()) return mistake;
  }
  return {};
}

}  // namespace

Metric& addToCatalogue(Metric metric) { return registry().metrics.emplace_back(std::move(metric)); }

void validate(const std::vector<Metric>& metrics) {
  std::multiset<std::string> names;
  for (const Metric& metric : metrics) names.insert(metric.name);
  for (const Metric& metric : metrics) {
    const std::string mistake = mistakeIn(metric, names);
    if (mistake.empty()) continue;
    throw std::logic_error(fmt::format("the metric '{}' is wrong: {}", metric.name, mistake));
  }
}

const std::vector<Metric>& catalogue() {
  auto& [metrics, validated] = registry();
  if (validated == metrics.size()) return metrics;
  validate(metrics);
  std::stable_sort(metrics.begin(), metrics.end(), [](const Metric& a, const Metric& b) {
    return std::forward_as_tuple(b.isLevel0(), a.family, a.file) <
           std::forward_as_tuple(a.isLevel0(), b.family, b.file);
  });
  validated = metrics.size();
  return metrics;
}

std::map<std::string, Unit> metricUnits() {
  std::map<std::string, Unit> byName;
  for (const Metric& metric : catalogue()) {
    byName.emplace(metric.name, metric.unit);
    // A row with a unit of its own stands under its brief name.
    for (const RowSpec& row : metric.rows) {
      if (row.unit) byName.emplace(RowName{metric.name, row.parameters}.brief(), *row.unit);
    }
  }
  return byName;
}

}  // namespace clgauge
