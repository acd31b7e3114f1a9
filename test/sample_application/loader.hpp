#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

void* functionOfLoader(const char* name);

// CL(clFinish, queue) calls that function of the loader.
#define CL(name, ...)                                                                       \
  [] {                                                                                      \
    static const auto found = reinterpret_cast<decltype(&(name))>(functionOfLoader(#name)); \
    return found;                                                                           \
  }()(__VA_ARGS__)
