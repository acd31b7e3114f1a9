#include "measure/device_run.hpp"

#include <algorithm>
#include <cmath>

#include "measure/google_benchmark.hpp"

namespace clgauge {
namespace {

// The peaks of memory and of the bus don't rest on the cores' clock.
bool needsClock(const RowState& row) {
  return row.metric->clocking == Clocking::SecondsAndCycles ||
         (row.limitedBy != Resource::None && row.limitedBy != Resource::GlobalMemory &&
          row.limitedBy != Resource::Bus);
}

// What is known of a row before it has run.
Row outlineOf(const RowState& row) {
  const Shape& shape = row.plan->shape;
  Row outline{.name = row.name.full(),
              .label = row.label(),
              .variant = row.variant(),
              .unit = row.unit,
              .repetitions = static_cast<std::size_t>(row.plan->repetitions),
              .mayFitCache = shape.mayFitCache,
              .workingSetBytes = shape.workingSetBytes};
  if (!row.stopwatch.usesEvents() && !ignoresEvents(shape.span)) outline.timer = "host";
  for (const auto& [name, value] : shape.counters) outline.counters[name] = {value};
  return outline;
}

// The library reports a row only when it is whole, and a long one may be interrupted.
Entry windowOf(const RowState& row, const Repetition::Timing& timing) {
  Entry entry{.index = static_cast<std::size_t>(row.repetitionsDone - 1),
              .iterations = std::max(1LL, std::llround(row.iterations())),
              .realTime = 1e9 * timing.secondsPerIteration};
  for (const auto& [name, counter] : timing.counters) entry.counters[name] = counter.value;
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
  if (!row.omission && needsClock(row)) monitor_.followClock(measurer_);
}

Repetition DeviceRun::repetitionOf(RowState& row, const RowListener& listener) {
  const auto run = [this, &row, &listener]() -> std::optional<Repetition::Timing> {
    if (!row.omission) monitor_.watch(row);
    const auto seconds = measurer_.repeat(row);
    if (!seconds) return std::nullopt;
    const bool countsCycles = row.metric->clocking == Clocking::SecondsAndCycles;
    if (monitor_.suggestsHigherClock(row, *seconds) ||
        (countsCycles && monitor_.doubtsHigherClock()))
      monitor_.readClockAgain(measurer_);
    Repetition::Timing timing{*seconds};
    const Unit& unit = row.unit;
    if (unit.isRate()) timing.counters[rateKey(unit)] = row.workPerIteration() / *seconds;
    for (const auto& [name, value] : monitor_.counters(row, *seconds))
      timing.counters[name] = value;
    if (row.plan->windowSeconds > 0)
      listener.windowEnded(jsonOf(outlineOf(row), windowOf(row, timing)));
    return timing;
  };
  return {row.iterations(), run};
}

Row DeviceRun::describe(const RowState& row) {
  Row described = outlineOf(row);
  monitor_.annotate(row, described);
  return described;
}

void DeviceRun::end(RowState& row, const std::vector<Entry>& entries, const RowListener& listener) {
  current_ = nullptr;
  // The sensors' readings must end before anything else runs.
  const Row described = row.plan ? describe(row) : Row{};
  measurer_.finish(row);
  if (row.startsAgain) return;
  Json written = Json::array();
  for (const Entry& entry : entries) written.push_back(jsonOf(described, entry));
  listener.ended(row, written);
}

void DeviceRun::measure(RowState& row, const RowListener& listener) {
  do {
    prepare(row, listener);
    std::vector<Entry> entries;
    if (!row.omission) {
      auto fixture = measurer_.handOverFixture();
      fixture->setRepetition(repetitionOf(row, listener));
      registerRow(row.name, std::move(fixture));
      runRegisteredRows(settings_, row.plan->repetitions,
                        [&](const std::string&, const auto& reported) { entries = reported; });
    }
    end(row, entries, listener);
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
  runRegisteredRows(settings_, settings_.repetitions,
                    [&](const std::string& name, const auto& entries) {
                      end(*byName.at(name), entries, listener);
                    });
  for (RowState& row : rows) {
    if (row.startsAgain) measure(row, listener);
  }
}

}  // namespace clgauge
