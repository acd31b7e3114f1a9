#include "support/every_check.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "metric/metric.hpp"

namespace clgauge::test {
namespace {

Words ofMetricsWhere(Words rows, const std::function<bool(const Metric&)>& wanted) {
  std::erase_if(rows, [&](const std::string& row) {
    return !wanted(*std::ranges::find(catalogue(), row.substr(0, row.find('/')), &Metric::name));
  });
  return rows;
}

}  // namespace

void expectNoFigure(const Environment& faults, const Words& rows, const Words& flags,
                    const Environment& driver) {
  Environment environment = withFaults(faults);
  for (const auto& [name, value] : driver) environment[name] = value;
  const Measured run = measure(filterFor(rows), environment, flags);
  EXPECT_EQ(run.exitCode, 1) << run;
  for (const Row& row : run.result.rows) ADD_FAILURE() << row.name << " gave a figure";
  EXPECT_THAT(run.result.summary, testing::IsEmpty());
  EXPECT_EQ(run.result.omitted.size(), rows.size());
  for (const Omission& row : run.result.omitted) {
    if (row.status == OmissionStatus::Unsupported) continue;
    EXPECT_THAT(row.code, testing::AnyOf(ReasonCode::WrongResult, ReasonCode::MemoryFault))
        << row.name << ": " << row.reason;
  }
}

// The first launches are left alone, so the check also has to see through their stale results.
void expectEveryCheckToCatch(const std::string& action, const Words& rows, const Words& flags) {
  expectNoFigure({{"ACTION", action}, {"FROM", "4"}}, rows, flags);
}

Words inAll(const Words& rows) {
  return ofMetricsWhere(rows,
                        [](const Metric& metric) { return metric.inclusion != Inclusion::ByName; });
}

Words movingData(const Words& rows) {
  return ofMetricsWhere(rows, [](const Metric& metric) {
    return metric.family == Family::Transfers || metric.family == Family::Memory;
  });
}

Words leavingTheCaches(const Words& rows) {
  return ofMetricsWhere(rows, [](const Metric& metric) {
    return metric.limitedBy == Resource::GlobalMemory || metric.limitedBy == Resource::Bus ||
           metric.limitedBy == Resource::BusBothWays;
  });
}

}  // namespace clgauge::test
