#pragma once

#include <string>

namespace clgauge {

// "CL_OUT_OF_RESOURCES" for -5; "error -9999" for a code that OpenCL doesn't define.
std::string errorName(int code);

}  // namespace clgauge
