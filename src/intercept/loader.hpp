#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

// The library exports each OpenCL function that it defines, and nothing else.
#pragma GCC visibility push(default)
#include <CL/cl_icd.h>
#pragma GCC visibility pop

#include <string>

#include "ledger/ledger.hpp"

namespace clgauge::intercept {

// Where calls go from here: the real loader, or what lies below this layer.
extern cl_icd_dispatch next;

// Null if `bench capture` is out of reach, and then nothing is recorded.
extern Ledger* ledger;

// Zero if the query fails.
template <typename Value, typename Query, typename Object>
Value queried(Query query, Object object, cl_uint name) {
  Value value{};
  return query(object, name, sizeof(Value), &value, nullptr) == CL_SUCCESS ? value : Value{};
}

template <typename Query, typename Object>
std::string queriedText(Query query, Object object, cl_uint name) {
  std::size_t bytes = 0;
  if (query(object, name, 0, nullptr, &bytes) != CL_SUCCESS) return {};
  std::string text(bytes, '\0');
  if (query(object, name, bytes, text.data(), nullptr) != CL_SUCCESS) return {};
  return text.c_str();
}

// Negative for a command that failed. A lost device may refuse the question instead.
inline cl_int statusOf(cl_event event) {
  cl_int status = CL_COMPLETE;
  const cl_int error = next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                           &status, nullptr);
  return error == CL_SUCCESS ? status : error;
}

template <typename Value>
std::string_view bytesOf(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(Value)};
}

// Made at its first use and never destroyed: other threads may call OpenCL during `exit`.
template <typename State>
State& everlasting() {
  static auto* state = new State;
  return *state;
}

}  // namespace clgauge::intercept
