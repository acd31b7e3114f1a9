#pragma once

#include "checked_memory.hpp"
#include "metric/fixture.hpp"

namespace clgauge {

// A sequence of launches, whose kernels have their arguments.
class BoundLaunches {
 public:
  // `kernels` has one for each launch. `file` is named in errors.
  BoundLaunches(DeviceAccess& device, const KernelFile& file, const LaunchSequence& sequence,
                std::vector<cl::Kernel> kernels, std::vector<CheckedMemory>& memory);

  Events enqueue();

 private:
  struct Step {
    const KernelLaunch* launch;
    cl::Kernel kernel;
    cl::NDRange local;
  };

  cl_int setArgument(const cl::Kernel& kernel, cl_uint position, const KernelArgument& argument,
                     std::vector<CheckedMemory>& memory);

  DeviceAccess& device_;
  std::vector<Step> steps_;
  std::vector<cl::Sampler> samplers_;
  bool hasRun_ = false;
};

}  // namespace clgauge
