#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "results/resource.hpp"
#include "results/result.hpp"
#include "results/row_name.hpp"

// The catalogue of metrics, as data. Files in bench/ add to it through metric/registration.hpp.
namespace clgauge {

class DeviceAccess;
class Fixture;

// Level 0 runs first. Then metrics run by family, by file, and in the order of their file.
enum class Family {
  Transfers,
  Arithmetic,
  Memory,
  Execution,
  Api,
  Instructions,
  Applications,
  Stress,
  User
};

enum class RowUse {
  OnRequest,  // runs only when a filter names it
  Default,    // part of the default run, if its metric is Level 0
  Headline,   // as Default, and the best of these rows is the metric's headline
};

enum class Inclusion {
  Level0,    // in the default run
  ByFilter,  // in any run whose filter matches it
  ByName,    // too long for --benchmark_filter=all
};

enum class MemoryUse {
  Fitted,  // as much as suits the device, within the memory cap
  Fixed,   // a row's name fixes it, so a small device may lack room
  Whole,   // all of a discrete device's
};

// What `ab` and `bisect` give the sides in turn.
enum class TurnUnit { Launch, Process };

enum class Clocking {
  Seconds,
  SecondsAndCycles,  // rows carry `per_cycle`, or `cycles` if they are times
};

struct RowSpec {
  Parameters parameters;  // texts before whole numbers
  RowUse use = RowUse::OnRequest;
  Resource limitedBy = Resource::None;  // where the rows of a metric differ in it
  // In place of the metric's, where a run has this row and no headline. 0 never judges the row.
  std::optional<double> passMark;
  std::optional<Unit> unit;     // where the rows of a metric differ in it
  double workPerIteration = 0;  // likewise
};

// Everything that measuring, the outputs and the manual know of a metric.
struct Metric {
  using Factory = std::function<std::unique_ptr<Fixture>(DeviceAccess&, const RowName&)>;

  std::string name;
  Family family = Family::User;
  std::string file;  // that registered it
  Inclusion inclusion = Inclusion::ByFilter;
  Unit unit = units::kGBps;
  // The bytes, flops or operations that `real_time` stands for; 1 for a latency.
  double workPerIteration = 1;
  std::string workParameter;  // a parameter that gives that amount instead
  Resource limitedBy = Resource::None;
  Clocking clocking = Clocking::Seconds;
  MemoryUse memory = MemoryUse::Fitted;
  TurnUnit turn = TurnUnit::Launch;
  double windowSeconds = 0;  // above 0, each repetition lasts this long by the wall clock
  std::string shareOf;       // the metric that the summary reads this one against
  MetricTraits traits;       // for the commands that read its results
  std::string title;         // of a Level-0 metric
  std::string measures;
  std::string method;
  std::string versusShoc;
  std::vector<RowSpec> rows = {RowSpec{}};  // those of one type together
  // Indices of small rows that stand for the metric's kernels in the slow tests: one for each
  // kernel template, and none where another metric's row already covers it.
  std::vector<std::size_t> sampleRows = {0};
  Factory make;
  // Figures for the summary that are read off the rows measured so far, such as a curve's knees.
  std::function<std::vector<Headline>(const Result&)> derive;
  // Keys for the context of a run that could select it.
  std::function<Context()> context;

  bool isLevel0() const { return inclusion == Inclusion::Level0; }
};

// The reference lasts until the next call of this or of catalogue().
Metric& addToCatalogue(Metric metric);

// In running order. Throws std::logic_error, naming the metric, for a mistake in a registration.
const std::vector<Metric>& catalogue();
void validate(const std::vector<Metric>& metrics);

// The unit of every metric, by name: what the readers of spec tables need to know.
std::map<std::string, Unit> metricUnits();

}  // namespace clgauge
