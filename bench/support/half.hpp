#pragma once

#include "common/half.hpp"
#include "metric/device_access.hpp"

namespace clgauge {

// Throws Unsupported unless kernels can compute in `half`. NVIDIA's driver doesn't list the
// extension and has no built-in functions for the type, but takes its operators and inline PTX.
const Feature* requireFp16(const DeviceFacts& facts);
bool hasFp16(const DeviceFacts& facts);

}  // namespace clgauge
