#include "measure/device_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "measure/clock_probe.hpp"
#include "peaks/memory_peaks.hpp"
#include "peaks/peaks.hpp"
#include "results/peak_excess.hpp"
#include "results/windows.hpp"
#include "system/memory.hpp"
#include "vendors/published_rates.hpp"

namespace clgauge {
namespace {

std::map<std::string, double> readingsOf(const Conditions& conditions,
                                         std::optional<double> watts) {
  std::map<std::string, double> known;
  for (const auto& [key, value] :
       {std::pair("clock_mhz", conditions.clockMhz), std::pair("power_watts", watts),
        std::pair("temperature_celsius", conditions.temperatureCelsius)}) {
    if (value) known[key] = *value;
  }
  return known;
}

}  // namespace

DeviceMonitor::DeviceMonitor(const Device& device, Warn warn)
    : facts_(device.facts),
      hardware_(readHardware(device)),
      warn_(std::move(warn)),
      telemetry_(device.facts) {
  for (const auto& warning : telemetry_.startupWarnings())
    warn_({WarningCode::DeviceInUse, warning});
}

void DeviceMonitor::measureClock(RowMeasurer& measurer) {
  const auto failure = measurer.withClockProbe([&](ClockProbe& probe) {
    startingClockMhz_ = probe.clockMhz();
    takeClock(startingClockMhz_);
    if (!startingClockMhz_ && telemetry_.hasSensors()) readClockFromSensors(probe);
    if (!hardware_.nvml) startingSecondsPerTrip_ = probe.secondsPerTrip(4);
  });
  if (failure)
    warn_(
        {WarningCode::UnknownClock, fmt::format("the clock could not be measured ({})", *failure)});
  sinceDriftCheck_ = {};
}

// Such a clock serves the figures per cycle. In a peak it can only raise the stated clock.
void DeviceMonitor::readClockFromSensors(ClockProbe& probe) {
  constexpr double kSecondsForThreeSamples = 0.27;
  telemetry_.beginRow();
  for (const WallClock busy; busy.seconds() < kSecondsForThreeSamples;) probe.secondsPerTrip(4);
  clockMhz_ = startingClockMhz_ = telemetry_.endRow().clockMhz;
  clockIsFromSensors_ = clockMhz_.has_value();
  // A CPU's peak would rest on it alone.
  if (!facts_.isCpu()) highestClockMhz_ = clockMhz_;
}

void DeviceMonitor::describe(Context& context) const {
  if (!facts_.isCpu()) addHealth(context, telemetry_.health());
  if (facts_.isCpu()) {
    const std::string why = whyNoCpuMemoryPeak(facts_, hardware_);
    if (!why.empty()) context["no_memory_peak_because"] = why;
  }
  if (startingClockMhz_) context["measured_clock_mhz"] = fmt::format("{:.0f}", *startingClockMhz_);
  if (const auto units = trustedComputeUnits(facts_, hardware_)) {
    context["compute_units"] = std::to_string(*units);
  }
}

std::optional<double> DeviceMonitor::unitCyclesPerSecond() const {
  const auto units = trustedComputeUnits(facts_, hardware_);
  if (!clockMhz_ || !units) return std::nullopt;
  return *clockMhz_ * 1e6 * *units;
}

void DeviceMonitor::followClock(RowMeasurer& measurer) {
  if (doubtsHigherClock()) readClockAgain(measurer);
  if (gpuClock_) highestClockMhz_ = clockMhz_;
  if (!clockMhz_ || !facts_.isCpu()) return;
  measurer.withClockProbe([&](ClockProbe& probe) {
    clockMhz_ = nextClockMhz(*clockMhz_, [&] { return probe.clockMhz(); });
  });
  highestClockMhz_ = std::max(highestClockMhz_, clockMhz_);
}

bool DeviceMonitor::suggestsHigherClock(const RowState& row, double secondsPerIteration) const {
  const Unit& unit = row.unit;
  const auto peak = peakOfRow(row);
  if (!clockMhz_ || !peak || !unit.isRate()) return false;
  const double share = row.workPerIteration() / secondsPerIteration / unit.scale / peak->value;
  return share > 1 && share <= kPeakTolerance;
}

bool DeviceMonitor::doubtsHigherClock() const {
  return gpuClock_ && gpuClock_->isDueAt(sinceStart_.seconds());
}

void DeviceMonitor::readClockAgain(RowMeasurer& measurer) {
  measurer.withClockProbe([&](ClockProbe& probe) { takeClock(probe.clockMhz()); });
}

void DeviceMonitor::takeClock(std::optional<double> megahertz) {
  if (!megahertz) return;
  highestClockMhz_ = std::max(highestClockMhz_, megahertz);
  if (facts_.isCpu()) {
    clockMhz_ = std::max(clockMhz_, megahertz);
    return;
  }
  if (!gpuClock_) gpuClock_.emplace(*megahertz);
  gpuClock_->take(*megahertz, sinceStart_.seconds());
  clockMhz_ = gpuClock_->megahertz();
}

void DeviceMonitor::checkDrift(RowMeasurer& measurer) {
  constexpr double kTolerance = 0.1;
  if (!startingSecondsPerTrip_ || sinceDriftCheck_.seconds() < 1) return;
  double change = 0;
  // A failure here is the next row's to report.
  measurer.withClockProbe([&](ClockProbe& probe) {
    // A second, longer look tells a slow device from a passing disturbance.
    for (const int tries : {2, 16}) {
      change = *startingSecondsPerTrip_ / probe.secondsPerTrip(tries) - 1;
      if (std::abs(change) < kTolerance) return;
    }
  });
  sinceDriftCheck_ = {};
  if (std::abs(change) < kTolerance) return;
  startingSecondsPerTrip_.reset();
  warn_({WarningCode::Drift,
         fmt::format("the device's speed drifted by {:+.0f}% during the run (throttling, or other "
                     "load), so rows may not be comparable",
                     100 * change)});
}

void DeviceMonitor::watch(const RowState& row) {
  if (watched_ == &row) return;
  stopWatching();
  watched_ = &row;
  sinceWatching_ = {};
  workBeforeWatching_ = row.workDone;
  telemetry_.beginRow(row.limitedBy == Resource::Bus);
}

// With interleaving a row is watched in several stretches; a throttled one is the one to keep.
void DeviceMonitor::stopWatching() {
  if (watched_ == nullptr) return;
  const RowState& row = *std::exchange(watched_, nullptr);
  const double seconds = sinceWatching_.seconds();
  Stretch latest{telemetry_.endRow()};
  if (const auto watts = latest.conditions.countedWatts; watts && row.unit.isRate()) {
    latest.workPerJoule = (row.workDone - workBeforeWatching_) / seconds / *watts;
  }
  Stretch& kept = stretches_[&row];
  if (kept.conditions.throttled.empty()) kept = std::move(latest);
}

void DeviceMonitor::finish() {
  stopWatching();
  telemetry_.readHealth();
  for (const auto& warning : telemetry_.closingWarnings()) warn_({WarningCode::SlowLink, warning});
}

std::map<std::string, double> DeviceMonitor::windowCounters() {
  const Conditions window = telemetry_.endWindow();
  auto readings = readingsOf(window, window.meanWatts);
  readings[kElapsedKey] = sinceWatching_.seconds();
  if (const auto bytes = residentMemory()) readings[kHostMemoryKey] = static_cast<double>(*bytes);
  return readings;
}

std::map<std::string, double> DeviceMonitor::counters(const RowState& row,
                                                      double secondsPerIteration) {
  if (row.plan && row.plan->windowSeconds > 0) return windowCounters();
  if (row.metric->clocking != Clocking::SecondsAndCycles) return {};
  if (clockIsFromSensors_) {
    if (const auto megahertz = telemetry_.rowSoFar().clockMhz) clockMhz_ = megahertz;
  }
  if (!clockMhz_) return {};
  if (!row.unit.isRate()) return {{"cycles", secondsPerIteration * *clockMhz_ * 1e6}};
  const auto cycles = unitCyclesPerSecond();
  if (!cycles) return {};
  const double elements = row.workPerIteration() / row.unit.countPerElement();
  return {{"per_cycle", elements / secondsPerIteration / *cycles}};
}

void DeviceMonitor::annotate(const RowState& row, Row& figures) {
  // Often enough that a run which is cut short still tells of the errors that it met.
  constexpr double kHealthPeriodSeconds = 5;
  stopWatching();
  const auto& [conditions, workPerJoule] = stretches_[&row];
  figures.throttled = conditions.throttled;
  for (const auto& [key, value] : readingsOf(conditions, conditions.highestWatts)) {
    figures.counters[key] = {value};
  }
  if (workPerJoule) figures.counters["work_per_joule"] = {*workPerJoule};
  figures.peak = peakOfRow(row);
  if (!row.omission && sinceHealthRead_.seconds() < kHealthPeriodSeconds) return;
  telemetry_.readHealth();
  sinceHealthRead_ = {};
}

std::optional<Peak> DeviceMonitor::peakOfRow(const RowState& row) const {
  const auto peak =
      nvidiaPeakFor(facts_.nvidiaCapability, row.name, row.unit, unitCyclesPerSecond());
  return peak ? peak : peakOf(row.limitedBy, facts_, hardware_, highestClockMhz_);
}

}  // namespace clgauge
