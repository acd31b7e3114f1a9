#include "measure/device_run.hpp"

#include <algorithm>
#include <cmath>

#include "measure/google_benchmark.hpp"
#include "results/result_writer.hpp"

namespace clgauge {
namespace {

const char* rateKey(const Unit& unit) {
  return unit.quantity == Quantity::ByteRate ? "bytes_per_second" : "items_per_second";
}

// The peaks of memory and of the bus don't rest on the cores' clock.
bool needsClock(const RowState& row) {
  return row.metric->clocking == Clocking::SecondsAndCycles ||
         (row.limitedBy != Resource::None && row.limitedBy != Resource::GlobalMemory &&
          row.limitedBy != Resource::Bus);
}

// The library reports a row only when it is whole, so a window is written here as it would be.
Json windowEntry(const RowState& row, const Repetition::Timing& timing) {
  Json entry = {{"name", row.name.full()},
                {"run_name", row.name.full()},
                {"run_type", "iteration"},
                {"repetitions", row.plan->repetitions},
                {"repetition_index", row.repetitionsDone - 1},
                {"threads", 1},
                {"iterations", std::max(1LL, std::llround(row.iterations()))},
                {"real_time", 1e9 * timing.secondsPerIteration},
                {"cpu_time", 0},
                {"time_unit", "ns"},
                {"label", row.label()},
                {"variant", row.variant()},
                {"unit", row.unit.name}};
  for (const auto& [name, counter] : timing.counters) entry[name] = counter.value;
  return entry;
}

}  // namespace

DeviceRun::DeviceRun(const Device& device, const Settings& settings, const Warn& warn)
    : settings_(settings), monitor_(device, warn), measurer_(device, settings, warn) {
  monitor_.measureClock(measurer_);
}

Context DeviceRun::context() const {
  Context context = {{"max_memory", formatByteSize(measurer_.budget().total)},
                     {"timer", measurer_.usesEvents() ? "event" : "host"}};
  monitor_.describe(context);
  for (const Metric& metric : catalogue()) {
    if (metric.context) context.merge(metric.context());
  }
  return context;
}

void DeviceRun::prepare(RowState& row, const RowListener& listener) {
  if (std::exchange(current_, &row) == &row) return;
  listener.began(row);
  monitor_.checkDrift(measurer_);
  measurer_.prepare(row);
  if (!row.omission && needsClock(row)) monitor_.followCpuClock(measurer_);
}

Repetition DeviceRun::repetitionOf(RowState& row, const RowListener& listener) {
  const auto run = [this, &row, &listener]() -> std::optional<Repetition::Timing> {
    if (!row.omission) monitor_.watch(row);
    const auto seconds = measurer_.repeat(row);
    if (!seconds) return std::nullopt;
    if (monitor_.suggestsHigherClock(row, *seconds)) monitor_.lookForHigherClock(measurer_);
    Repetition::Timing timing{*seconds};
    const Unit& unit = row.unit;
    if (unit.isRate()) timing.counters[rateKey(unit)] = row.workPerIteration() / *seconds;
    for (const auto& [name, value] : monitor_.counters(row, *seconds))
      timing.counters[name] = value;
    if (row.plan->windowSeconds > 0) listener.windowEnded(row, windowEntry(row, timing));
    return timing;
  };
  return {row.iterations(), run};
}

Row DeviceRun::describe(const RowState& row) {
  const Shape& shape = row.plan->shape;
  Row described{.name = row.name.full(),
                .label = row.label(),
                .variant = row.variant(),
                .unit = row.unit,
                .mayFitCache = shape.mayFitCache,
                .workingSetBytes = shape.workingSetBytes};
  if (!row.stopwatch.usesEvents() && !ignoresEvents(shape.span)) described.timer = "host";
  for (const auto& [name, value] : shape.counters) described.counters[name] = {value};
  monitor_.annotate(row, described);
  return described;
}

void DeviceRun::end(RowState& row, Json entries, const RowListener& listener) {
  current_ = nullptr;
  // The sensors' readings must end before anything else runs.
  const Row described = row.plan ? describe(row) : Row{};
  measurer_.finish(row);
  if (row.startsAgain) return;
  if (row.omission) entries = Json::array();
  for (Json& entry : entries) addRowKeys(entry, described);
  listener.ended(row, entries);
}

void DeviceRun::measure(RowState& row, const RowListener& listener) {
  do {
    prepare(row, listener);
    Json entries;
    if (!row.omission) {
      auto fixture = measurer_.handOverFixture();
      fixture->setRepetition(repetitionOf(row, listener));
      registerRow(row.name, std::move(fixture));
      runRegisteredRows(settings_, row.plan->repetitions,
                        [&](const std::string&, Json reported) { entries = std::move(reported); });
    }
    end(row, std::move(entries), listener);
  } while (row.startsAgain);
}

void DeviceRun::measureInterleaved(std::vector<RowState>& rows, const RowListener& listener) {
  std::map<std::string, RowState*> byName;
  for (RowState& row : rows) {
    byName[row.name.full()] = &row;
    registerRow(row.name, [this, &row, &listener] {
      if (!row.startsAgain) prepare(row, listener);
      return repetitionOf(row, listener);
    });
  }
  runRegisteredRows(settings_, settings_.repetitions, [&](const std::string& name, Json entries) {
    end(*byName.at(name), std::move(entries), listener);
  });
  for (RowState& row : rows) {
    if (row.startsAgain) measure(row, listener);
  }
}

}  // namespace clgauge
