#pragma once

// A layer that makes a good OpenCL driver misbehave. Each fault is asked for by a FAULT_ variable
// of the environment, described in the file that reads it.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

// The function of this name in the real loader.
#define REAL(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function))

namespace faults {

inline std::string setting(const std::string& name) {
  const char* value = std::getenv(("FAULT_" + name).c_str());
  return value == nullptr ? "" : value;
}

inline cl_ulong number(const std::string& name, cl_ulong fallback = 0) {
  return setting(name).empty() ? fallback : std::stoull(setting(name));
}

[[noreturn]] inline void hang() {
  for (;;) pause();
}

template <typename Handle>
Handle refuse(cl_int* status, cl_int error) {
  if (status != nullptr) *status = error;
  return nullptr;
}

// What the files tell each other.
inline bool contextLost = false;
inline bool stampsBroken = false;
inline bool oversizedBufferAwaitsUse = false;
void noteNewRow();
size_t bytesMovedOf(size_t bytes);

}  // namespace faults
