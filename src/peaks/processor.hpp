#pragma once

#include <string>

#include "peaks/gpu_model.hpp"

namespace clgauge {

// The arithmetic part of a device, from the facts that survive cross-checking. Zero means unknown.
struct Processor {
  unsigned units = 0;
  UnitRates rates;
  std::string unitName = "units";
  bool driverAgrees = false;  // the driver runs kernels on just these units
  bool confirmed = false;     // and NVML has the same count
  std::string doubt;          // why there are no units or no rates
};

Processor processorOf(const DeviceFacts& facts, const HardwareFacts& hardware);

}  // namespace clgauge
