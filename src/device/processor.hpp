#pragma once

#include <string>

#include "device/hardware.hpp"

namespace clgauge {

// What one compute unit, or one CPU core, can do in a cycle. Zero means unknown.
struct UnitRates {
  unsigned fp32Lanes = 0;  // multiply-adds
  unsigned fp64Lanes = 0;
  unsigned localBytes = 0;
  unsigned fp16Lanes = 0;
  unsigned int32Lanes = 0;
  unsigned dot8Lanes = 0;        // dot products of four bytes
  unsigned matrixFp16Lanes = 0;  // tf32 runs at half of this, and 8-bit types at twice
  unsigned matrixFp64Lanes = 0;
};

// The arithmetic part of a device, from the facts that survive cross-checking. Zero means unknown.
struct Processor {
  unsigned units = 0;
  UnitRates rates;
  std::string unitName = "units";
  bool driverAgrees = false;  // the driver runs kernels on just these units
  bool confirmed = false;     // and NVML has the same count
};

Processor processorOf(const DeviceFacts& facts, const HardwareFacts& hardware);

}  // namespace clgauge
