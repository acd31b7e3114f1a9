#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/launch.hpp"
#include "harness/metric.hpp"
#include "harness/sizing.hpp"

namespace clgauge {

// How a row is measured. Fixed once a process, so that all its repetitions do the same.
struct Plan {
  MemoryBudget budget;
  std::size_t maxGroupSize = 0;
  Shape shape;
  Launch launch;
  std::uint64_t launches = 1;  // in a repetition
};

// One row through a run.
struct RowRun {
  const Metric* metric = nullptr;
  RowName name;
  Resource limitedBy = Resource::None;
  std::optional<Plan> plan;
  std::optional<Omission> omission;
  std::uint64_t nextGroup = 0;
  bool launchTooShortForHost = false;

  // The bytes, flops or operations that `real_time` stands for.
  double workPerIteration() const;
  // How many of those one repetition does; 1 for a row that has no plan.
  double iterations() const;
  std::string variant() const;
  std::string label() const;
};

// The rows that `--benchmark_filter` asks for, in running order; for an empty filter, the default
// run. Throws InputError for a bad expression or one that matches nothing.
std::vector<RowRun> selectRows(const std::vector<Metric>& metrics, const std::string& filter);

}  // namespace clgauge
