// Faults in profiling.
//
//   FAULT_STAMPS  how timestamps are wrong (see below). With FAULT_ACTION=break_stamps they are
//                 right until that launch.

#include "faults.hpp"

using namespace faults;

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* status) {
  if (setting("STAMPS") == "no_queue" && (properties & CL_QUEUE_PROFILING_ENABLE) != 0) {
    return refuse<cl_command_queue>(status, CL_INVALID_QUEUE_PROPERTIES);
  }
  return REAL(clCreateCommandQueue)(context, device, properties, status);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void* value,
                               size_t* used) {
  const cl_int status = REAL(clGetEventProfilingInfo)(event, name, size, value, used);
  if (status != CL_SUCCESS || (setting("ACTION") == "break_stamps" && !stampsBroken)) return status;

  const std::string fault = setting("STAMPS");
  const cl_ulong isEnd = name == CL_PROFILING_COMMAND_END ? 1 : 0;
  cl_ulong& stamp = *static_cast<cl_ulong*>(value);
  if (fault == "unavailable") return CL_PROFILING_INFO_NOT_AVAILABLE;
  if (fault == "zero") stamp = 0;
  if (fault == "one_nanosecond") stamp = 1 + isEnd;
  if (fault == "ten_milliseconds") stamp = 1 + 10'000'000 * isEnd;
  if (fault == "reversed") stamp = ~stamp;
  if (fault == "microseconds") stamp /= 1000;
  if (fault == "slow_ticks") stamp = stamp / 4 * 3;
  if (fault == "fast_ticks") stamp *= 3;
  return CL_SUCCESS;
}
