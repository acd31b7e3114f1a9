#pragma once

#include "device/device_context.hpp"
#include "metric/seen_launch.hpp"
#include "results/row_code.hpp"

namespace clgauge {

// What the driver itself says of a launch's kernel. It leaves out what the driver refuses.
CodeFigures reportedFigures(const DeviceContext& shared, const DeviceFacts& facts,
                            const SeenLaunch& launch);

}  // namespace clgauge
