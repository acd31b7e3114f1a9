#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "device/facts.hpp"
#include "results/clock_reasons.hpp"
#include "results/health.hpp"
#include "system/topology.hpp"

namespace clgauge {

// What stays the same through a run. Zero means unknown.
struct SensorFacts {
  std::string source;
  std::string serialNumber;  // as on the card's label
  unsigned maxClockMhz = 0;
  double powerLimitWatts = 0;
  PcieLink cardLink;  // the most that the driver says the link can do
  bool generationAllowsForSlot = false;
  double energyStepSeconds = 0;     // how often the energy counter moves; 0 if there is none
  bool linkFollowsTraffic = false;  // the link may rest while kernels run
  bool partitioned = false;         // the readings are of a whole card, and this is part of one
};

// A card at one moment. Zero means unknown.
struct SensorSample {
  unsigned clockMhz = 0;
  double watts = 0;
  double celsius = 0;
  std::uint64_t clockReasons = 0;
};

// One card's sensors and error counters, which are only ever read. Any thread may call it.
class Sensors {
 public:
  virtual ~Sensors() = default;

  virtual SensorFacts sensorFacts() const = 0;
  virtual SensorSample sample() const = 0;
  virtual std::optional<double> joules() const = 0;  // since some moment in the past
  virtual PcieLink currentLink() const = 0;
  virtual HealthCounts healthCounts() const = 0;
  virtual Count computeProcesses() const = 0;
  virtual Count busyPercent() const = 0;  // over the last second at most
};

// Through NVML, or the files of the amdgpu, i915 or xe driver. Null for any other device.
// `root` stands for "/", so that tests can lay out another machine's files.
std::unique_ptr<Sensors> openSensors(const DeviceFacts& device,
                                     const std::filesystem::path& root = "/");

}  // namespace clgauge
