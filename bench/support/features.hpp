#pragma once

#include "metric/device_access.hpp"

// Each throws Unsupported if the device doesn't list the feature.
namespace clgauge {

const Feature* requireFp64(const DeviceFacts& facts);
const Feature* requireLongAtomics(const DeviceFacts& facts);
const Feature* requireImages(const DeviceFacts& facts);

}  // namespace clgauge
