#pragma once

#include "kernel_file/kernel_file.hpp"
#include "metric/device_access.hpp"

namespace clgauge {

// Holds a launch against what the driver says of `kernel`, which it built from `source`. Throws
// InputError, naming the line and the argument.
void requireDriverFit(DeviceAccess& device, const cl::Kernel& kernel, const ProgramSource& source,
                      const KernelLaunch& launch, const std::vector<KernelMemory>& memory);

// The work-group size that the kernel's source demands; empty if it doesn't.
std::vector<std::size_t> requiredGroupOf(const cl::Kernel& kernel, const cl::Device& device,
                                         std::size_t dimensions);

}  // namespace clgauge
