// Every queue gets profiling, and an application that didn't ask for it is not shown it.

#include <algorithm>
#include <cstring>
#include <vector>

#include "intercept/handles.hpp"
#include "intercept/loader.hpp"

namespace clgauge::intercept {
namespace {

struct QueueRequest {
  bool asksProfiling = false;
  std::vector<cl_queue_properties> properties;
};

Handles<QueueRequest>& queueRequests() { return everlasting<Handles<QueueRequest>>(); }

bool hidesProfiling(cl_command_queue queue) {
  const auto request = queueRequests().find(queue);
  return request && !request->asksProfiling;
}

cl_command_queue noted(cl_command_queue queue, QueueRequest request) {
  if (queue != nullptr) queueRequests().set(queue, std::move(request));
  if (ledger != nullptr) ledger->sawOpenCl = true;
  return queue;
}

}  // namespace
}  // namespace clgauge::intercept

using namespace clgauge::intercept;

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int* error) {
  return noted(
      next.clCreateCommandQueue(context, device, properties | CL_QUEUE_PROFILING_ENABLE, error),
      {.asksProfiling = (properties & CL_QUEUE_PROFILING_ENABLE) != 0});
}

cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties,
                                                    cl_int* error) {
  QueueRequest request;
  std::vector<cl_queue_properties> given = {CL_QUEUE_PROPERTIES, 0};
  for (const auto* pair = properties; pair != nullptr && pair[0] != 0; pair += 2) {
    request.properties.insert(request.properties.end(), pair, pair + 2);
    if (pair[0] == CL_QUEUE_PROPERTIES) {
      given[1] = pair[1];
    } else {
      given.insert(given.end(), pair, pair + 2);
    }
  }
  if (properties != nullptr) request.properties.push_back(0);
  request.asksProfiling = (given[1] & CL_QUEUE_PROFILING_ENABLE) != 0;
  given[1] |= CL_QUEUE_PROFILING_ENABLE;
  given.push_back(0);
  return noted(next.clCreateCommandQueueWithProperties(context, device, given.data(), error),
               std::move(request));
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, std::size_t bytes,
                             void* value, std::size_t* needed) {
  const auto request =
      name == CL_QUEUE_PROPERTIES_ARRAY ? queueRequests().find(queue) : std::nullopt;
  if (request) {
    const std::size_t size = request->properties.size() * sizeof(cl_queue_properties);
    if (value != nullptr && bytes < size) return CL_INVALID_VALUE;
    if (value != nullptr && size > 0) std::memcpy(value, request->properties.data(), size);
    if (needed != nullptr) *needed = size;
    return CL_SUCCESS;
  }
  const cl_int status = next.clGetCommandQueueInfo(queue, name, bytes, value, needed);
  if (status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value != nullptr &&
      hidesProfiling(queue)) {
    *static_cast<cl_command_queue_properties*>(value) &= ~cl_ulong{CL_QUEUE_PROFILING_ENABLE};
  }
  return status;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, std::size_t bytes,
                               void* value, std::size_t* needed) {
  if (hidesProfiling(
          queried<cl_command_queue>(next.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE))) {
    return CL_PROFILING_INFO_NOT_AVAILABLE;
  }
  return next.clGetEventProfilingInfo(event, name, bytes, value, needed);
}
