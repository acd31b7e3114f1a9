#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/nvml.hpp"

namespace clgauge {

// How a device fared during one row.
struct RowConditions {
  std::optional<double> clockMhz;            // median
  std::optional<double> powerWatts;          // highest
  std::optional<double> temperatureCelsius;  // highest
  std::string throttled;                     // such as "power cap"; empty if it was not
};

// `maxClockMhz` is 0 if unknown.
RowConditions conditionsOf(const std::vector<NvmlSample>& samples, unsigned maxClockMhz);

}  // namespace clgauge
