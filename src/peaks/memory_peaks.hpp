#pragma once

#include <optional>

#include "peaks/hardware.hpp"
#include "results/result.hpp"

// The peaks of a card's own memory and of its link to the host, in GB/s. A GPU that uses the
// host's memory has neither, and a CPU has only the first.
namespace clgauge {

std::optional<Peak> globalMemoryPeak(const DeviceFacts& facts, const HardwareFacts& hardware);
std::optional<Peak> busPeak(const DeviceFacts& facts, const HardwareFacts& hardware);  // one way

// Empty if the CPU's memory has a peak.
std::string whyNoCpuMemoryPeak(const DeviceFacts& facts, const HardwareFacts& hardware);

}  // namespace clgauge
