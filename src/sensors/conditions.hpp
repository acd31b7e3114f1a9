#pragma once

#include <map>
#include <optional>
#include <string>

#include "sensors/sensors.hpp"

namespace clgauge {

// How a device fared during one row, or one window of a row.
struct Conditions {
  std::optional<double> clockMhz;  // median
  std::optional<double> highestWatts;
  std::optional<double> meanWatts;
  std::optional<double> countedWatts;        // the mean by the energy counter, over long enough
  std::optional<double> temperatureCelsius;  // highest
  std::string throttled;                     // such as "power cap"; empty if it was not
};

// Sums samples up as they come, so that hours of them take no more memory than seconds.
class ConditionsTally {
 public:
  ConditionsTally() = default;
  explicit ConditionsTally(const SensorFacts& facts)
      : maxClockMhz_(facts.maxClockMhz), energyStepSeconds_(facts.energyStepSeconds) {}

  void add(const SensorSample& sample);
  void addEnergy(double seconds, double joules);

  bool empty() const { return samples_ == 0; }
  Conditions conditions() const;

 private:
  struct EnergyReading {
    double seconds = 0;
    double joules = 0;
  };

  std::optional<double> medianClockMhz() const;
  std::optional<double> countedWatts() const;

  unsigned maxClockMhz_ = 0;
  double energyStepSeconds_ = 0;
  std::size_t samples_ = 0;
  std::map<unsigned, std::size_t> samplesByClock_;
  std::size_t powerSamples_ = 0;
  double sumOfWatts_ = 0;
  double highestWatts_ = 0;
  double highestCelsius_ = 0;
  std::uint64_t reasons_ = 0;
  std::optional<EnergyReading> firstEnergy_;
  EnergyReading lastEnergy_;
};

}  // namespace clgauge
