#pragma once

namespace clgauge {

// The part of the hardware that sets a row's theoretical peak.
enum class Resource {
  None,
  Bus,           // one direction between host and device
  GlobalMemory,  // the device's DRAM
  LocalMemory,
  Fp32,  // multiply-adds, each counted as two operations
  Fp64,
};

}  // namespace clgauge
