#include "harness/metric.hpp"

#include <algorithm>
#include <tuple>

namespace clgauge {
namespace {

std::vector<Metric>& registry() {
  static std::vector<Metric> registered;
  return registered;
}

}  // namespace

MetricRegistration::MetricRegistration(Metric metric) {
  auto& metrics = registry();
  const auto place = std::find_if(metrics.begin(), metrics.end(), [&](const Metric& other) {
    return std::tie(metric.order, metric.name) < std::tie(other.order, other.name);
  });
  metrics.insert(place, std::move(metric));
}

const std::vector<Metric>& catalogue() { return registry(); }

std::map<std::string, Unit> metricUnits() {
  std::map<std::string, Unit> byName;
  for (const Metric& metric : catalogue()) byName.emplace(metric.name, metric.unit);
  return byName;
}

}  // namespace clgauge
