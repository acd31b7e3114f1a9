#pragma once

#include "device/opencl.hpp"
#include "device/query.hpp"

namespace clgauge {

// `fallback` where the query fails.
template <typename Value>
Value queryValue(cl_device_id device, cl_device_info property, Value fallback = {}) {
  return firstValueOf(ask(clGetDeviceInfo, device, property, sizeof(Value)), fallback);
}

}  // namespace clgauge
