#pragma once

// At 1.2 the bindings call nothing newer, and add no -cl-std option of their own.
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/opencl.hpp>
