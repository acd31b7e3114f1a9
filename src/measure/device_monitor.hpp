#pragma once

#include <map>
#include <optional>
#include <string>

#include "measure/raised_clock.hpp"
#include "measure/row_measurer.hpp"
#include "peaks/hardware.hpp"
#include "sensors/telemetry.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {

// What a figure is read against: the real clock, the peaks, and the device's state meanwhile.
class DeviceMonitor {
 public:
  // Comes before any context on the device, which would count as someone using it.
  DeviceMonitor(const Device& device, Warn warn);

  void measureClock(RowMeasurer& measurer);
  // Call just before a row that is read against the clock: a CPU's boost moves by a tenth, and a
  // GPU's clock may have fallen back since the last row.
  void followClock(RowMeasurer& measurer);
  // A GPU's clock can step up unseen by its driver, which shows as a figure just above the peak.
  bool suggestsHigherClock(const RowState& row, double secondsPerIteration) const;
  // Whether it is time to see if a GPU's clock is still that high.
  bool doubtsHigherClock() const;
  void readClockAgain(RowMeasurer& measurer);
  void takeClock(std::optional<double> megahertz);
  void describe(Context& context) const;

  // Call before each repetition.
  void watch(const RowState& row);
  // Call between rows. It runs a short kernel now and then, where no sensor would show a slowdown.
  void checkDrift(RowMeasurer& measurer);
  void finish();

  // Call after each repetition.
  std::map<std::string, double> counters(const RowState& row, double secondsPerIteration);
  // Adds the row's peak, and the conditions that it ran in.
  void annotate(const RowState& row, Row& figures);

 private:
  // A time for which one row was watched.
  struct Stretch {
    Conditions conditions;
    std::optional<double> workPerJoule;
  };

  std::optional<double> unitCyclesPerSecond() const;
  std::optional<Peak> peakOfRow(const RowState& row) const;
  void readClockFromSensors(ClockProbe& probe);
  std::map<std::string, double> windowCounters();
  void stopWatching();

  DeviceFacts facts_;
  HardwareFacts hardware_;
  Warn warn_;
  Telemetry telemetry_;
  std::optional<double> startingClockMhz_;
  std::optional<double> highestClockMhz_;  // for peaks
  std::optional<double> clockMhz_;         // for figures per cycle
  std::optional<RaisedClock> gpuClock_;    // where a kernel can count its cycles
  WallClock sinceStart_;
  const RowState* watched_ = nullptr;
  WallClock sinceWatching_;
  double workBeforeWatching_ = 0;
  std::map<const RowState*, Stretch> stretches_;
  bool clockIsFromSensors_ = false;
  WallClock sinceHealthRead_;
  std::optional<double> startingSecondsPerTrip_;  // nothing where drift isn't watched, or is known
  WallClock sinceDriftCheck_;
};

}  // namespace clgauge
