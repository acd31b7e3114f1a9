#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "results/resource.hpp"
#include "results/result.hpp"
#include "results/row_name.hpp"

namespace clgauge {

class Rig;
class Workload;

enum class RowUse {
  OnRequest,  // runs only when a filter names it
  Glance,     // part of the default run, if its metric is Level 0
  Headline,   // as Glance, and the best of these rows is the metric's headline
};

struct RowSpec {
  Parameters parameters;  // texts before whole numbers
  RowUse use = RowUse::OnRequest;
  Resource limitedBy = Resource::None;  // where the rows of a metric differ in it
};

// Everything that the harness, the reporters and the docs know of a metric.
struct Metric {
  using Factory = std::function<std::unique_ptr<Workload>(Rig&, const RowName&)>;

  std::string name;
  int order = 0;  // its place in a run and in the catalogue
  bool level0 = false;
  Unit unit = units::kGBps;
  // The bytes, flops or operations that `real_time` stands for; 1 for a latency.
  double workPerIteration = 1;
  std::string workParameter;  // a parameter that gives that amount instead
  Resource limitedBy = Resource::None;
  bool perCycle = false;  // rows also carry `per_cycle`, or `cycles` if they are times
  std::string shareOf;    // the metric that the summary reads this one against
  std::string measures;
  std::string method;
  std::string versusShoc;
  std::vector<RowSpec> rows;  // those of one type together
  // Indices of small rows that stand for the metric's kernels in the slow tests: one for each
  // kernel template, and none where another metric's row already covers it.
  std::vector<std::size_t> sampleRows = {0};
  Factory make;
  // Figures for the summary that are read off the rows measured so far, such as a curve's knees.
  std::function<std::vector<Headline>(const Result&)> derive;
};

template <typename ConcreteWorkload>
Metric::Factory factoryOf() {
  return [](Rig& rig, const RowName& row) { return std::make_unique<ConcreteWorkload>(rig, row); };
}

// Each metric's file holds one of these at namespace scope.
struct MetricRegistration {
  explicit MetricRegistration(Metric metric);
};

// In running order.
const std::vector<Metric>& catalogue();

// The unit of every metric, by name: what the readers of spec tables need to know.
std::map<std::string, Unit> metricUnits();

}  // namespace clgauge
