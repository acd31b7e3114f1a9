#pragma once

#include <optional>

#include "metric/device_access.hpp"

namespace clgauge {

// An empty kernel to run just before a short timed one. On a GPU, the first kernel after a copy
// pays for that copy: up to 20 us on an H100.
class LeadIn {
 public:
  void run(DeviceAccess& device) {
    if (device.facts().isCpu()) return;
    if (!kernel_)
      kernel_ = device.kernel({.source = "kernel void lead_in(int unused) {}", .name = "lead_in"});
    DeviceContext::wait({device.launchOver(*kernel_, 1, cl::NullRange, 0)});
  }

 private:
  std::optional<Kernel> kernel_;
};

}  // namespace clgauge
