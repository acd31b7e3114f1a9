#pragma once

#include "metric/device_access.hpp"

namespace clgauge {

// Empties the device's caches by reading a buffer that is far larger. A write would leave lines
// that the next kernel has to write back.
class CacheFlush {
 public:
  // Takes as much of the row's memory as is left, up to a working set.
  explicit CacheFlush(DeviceAccess& device);

  const WorkingSet& workingSet() const { return set_; }
  void run();

 private:
  DeviceAccess& device_;
  WorkingSet set_;
  cl::Buffer buffer_;
  Kernel kernel_;
};

}  // namespace clgauge
