#pragma once

#include <optional>

#include "peaks/hardware.hpp"
#include "results/resource.hpp"
#include "results/result.hpp"

namespace clgauge {

// In GB/s, GFLOP/s or GOP/s; nothing where it is unknown. A CPU has none without a measured clock.
std::optional<Peak> peakOf(Resource resource, const DeviceFacts& facts,
                           const HardwareFacts& hardware, std::optional<double> measuredClockMhz);

// For a GPU whose clock has not been measured; empty if it has an fp32 peak.
std::string whyNoArithmeticPeak(const DeviceFacts& facts, const HardwareFacts& hardware);

// What to divide by for a figure per compute unit; for a CPU, cores rather than threads.
// Nothing where the driver's count is in doubt.
std::optional<unsigned> trustedComputeUnits(const DeviceFacts& facts,
                                            const HardwareFacts& hardware);

}  // namespace clgauge
