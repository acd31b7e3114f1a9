#include "harness/instruments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "device/peaks.hpp"
#include "harness/reference.hpp"
#include "harness/verdict.hpp"
#include "results/published_rates.hpp"

namespace clgauge {

Instruments::Instruments(const Device& device, std::optional<SpecTable> spec, Warn warn)
    : facts_(device.facts),
      hardware_(readHardware(device)),
      spec_(std::move(spec)),
      warn_(std::move(warn)),
      telemetry_(device) {
  for (const auto& warning : telemetry_.startupWarnings()) warn_(warning);
}

void Instruments::measureClock(Gauge& gauge) {
  const auto failure = gauge.withReference([&](Reference& reference) {
    startingClockMhz_ = reference.clockMhz();
    raiseClock(startingClockMhz_);
    if (!hardware_.nvml) startingSecondsPerTrip_ = reference.secondsPerTrip(4);
  });
  if (failure) warn_(fmt::format("the clock could not be measured ({})", *failure));
  sinceDriftCheck_ = {};
}

void Instruments::describe(Context& context) const {
  if (startingClockMhz_) context["measured_clock_mhz"] = fmt::format("{:.0f}", *startingClockMhz_);
  if (const auto units = trustedComputeUnits(facts_, hardware_)) {
    context["compute_units"] = std::to_string(*units);
  }
}

std::optional<double> Instruments::unitCyclesPerSecond() const {
  const auto units = trustedComputeUnits(facts_, hardware_);
  if (!clockMhz_ || !units) return std::nullopt;
  return *clockMhz_ * 1e6 * *units;
}

void Instruments::followCpuClock(Gauge& gauge) {
  if (!clockMhz_ || !facts_.isCpu()) return;
  gauge.withReference([&](Reference& reference) {
    clockMhz_ = nextClockMhz(*clockMhz_, [&] { return reference.clockMhz(); });
  });
  highestClockMhz_ = std::max(highestClockMhz_, clockMhz_);
}

bool Instruments::suggestsHigherClock(const RowRun& row, double secondsPerIteration) const {
  const Unit& unit = row.metric->unit;
  const auto peak = peakOfRow(row);
  if (!clockMhz_ || !peak || !unit.isRate()) return false;
  const double share = row.workPerIteration() / secondsPerIteration / unit.scale / peak->value;
  return share > 1 && share <= kPeakTolerance;
}

void Instruments::lookForHigherClock(Gauge& gauge) {
  gauge.withReference([&](Reference& reference) { raiseClock(reference.clockMhz()); });
}

void Instruments::raiseClock(std::optional<double> megahertz) {
  clockMhz_ = std::max(clockMhz_, megahertz);
  highestClockMhz_ = std::max(highestClockMhz_, megahertz);
}

void Instruments::checkDrift(Gauge& gauge) {
  constexpr double kTolerance = 0.1;
  if (!startingSecondsPerTrip_ || sinceDriftCheck_.seconds() < 1) return;
  double change = 0;
  // A failure here is the next row's to report.
  gauge.withReference([&](Reference& reference) {
    // A second, longer look tells a slow device from a passing disturbance.
    for (const int tries : {2, 16}) {
      change = *startingSecondsPerTrip_ / reference.secondsPerTrip(tries) - 1;
      if (std::abs(change) < kTolerance) return;
    }
  });
  sinceDriftCheck_ = {};
  if (std::abs(change) < kTolerance) return;
  startingSecondsPerTrip_.reset();
  warn_(
      fmt::format("the device's speed drifted by {:+.0f}% during the run (throttling, or other "
                  "load), so rows may not be comparable",
                  100 * change));
}

void Instruments::watch(const RowRun& row) {
  if (watched_ == &row) return;
  stopWatching();
  watched_ = &row;
  telemetry_.beginRow();
}

// With interleaving a row is watched in several stretches; a throttled one is the one to keep.
void Instruments::stopWatching() {
  if (watched_ == nullptr) return;
  RowConditions& kept = conditions_[std::exchange(watched_, nullptr)];
  RowConditions latest = telemetry_.endRow();
  if (kept.throttled.empty()) kept = std::move(latest);
}

void Instruments::finish() {
  stopWatching();
  for (const auto& warning : telemetry_.closingWarnings()) warn_(warning);
}

std::map<std::string, double> Instruments::counters(const RowRun& row,
                                                    double secondsPerIteration) const {
  const Unit& unit = row.metric->unit;
  if (!row.metric->perCycle || !clockMhz_) return {};
  if (!unit.isRate()) return {{"cycles", secondsPerIteration * *clockMhz_ * 1e6}};
  const auto cycles = unitCyclesPerSecond();
  if (!cycles) return {};
  const double elements = row.workPerIteration() / unit.countPerElement();
  return {{"per_cycle", elements / secondsPerIteration / *cycles}};
}

void Instruments::annotate(const RowRun& row, Row& figures) {
  stopWatching();
  const RowConditions& conditions = conditions_[&row];
  figures.throttled = conditions.throttled;
  for (const auto& [key, value] :
       {std::pair("clock_mhz", conditions.clockMhz),
        std::pair("power_watts", conditions.powerWatts),
        std::pair("temperature_celsius", conditions.temperatureCelsius)}) {
    if (value) figures.conditions[key] = *value;
  }
  figures.peak = peakOfRow(row);
}

std::optional<Peak> Instruments::peakOfRow(const RowRun& row) const {
  if (row.plan->shape.mayFitCache) return std::nullopt;
  const Unit& unit = row.metric->unit;
  std::optional<Peak> peak;
  if (spec_) peak = spec_->peakFor(row.name, facts_.name, unit, unitCyclesPerSecond());
  if (!peak) peak = nvidiaPeakFor(facts_.nvidiaCapability, row.name, unit, unitCyclesPerSecond());
  return peak ? peak : peakOf(row.limitedBy, facts_, hardware_, highestClockMhz_);
}

}  // namespace clgauge
