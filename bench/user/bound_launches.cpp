#include "bound_launches.hpp"

#include <fmt/format.h>

#include "compiler_wait.hpp"
#include "device/error_names.hpp"
#include "driver_signature.hpp"

namespace clgauge {
namespace {

cl::NDRange rangeOf(const std::vector<std::size_t>& sizes) {
  if (sizes.empty()) return cl::NullRange;
  if (sizes.size() == 1) return {sizes[0]};
  return sizes.size() == 2 ? cl::NDRange(sizes[0], sizes[1])
                           : cl::NDRange(sizes[0], sizes[1], sizes[2]);
}

}  // namespace

BoundLaunches::BoundLaunches(DeviceAccess& device, const KernelFile& file,
                             const LaunchSequence& sequence, std::vector<cl::Kernel> kernels,
                             std::vector<CheckedMemory>& memory)
    : device_(device) {
  for (const KernelLaunch& launch : sequence.launches) {
    cl::Kernel& kernel = kernels.at(steps_.size());
    const DriverCall call("clSetKernelArg");
    for (cl_uint position = 0; position < launch.arguments.size(); ++position) {
      const KernelArgument& argument = launch.arguments[position];
      const cl_int status = setArgument(kernel, position, argument, memory);
      if (status == CL_SUCCESS) continue;
      throw std::runtime_error(fmt::format("{}: line {}: {} does not take this as argument {} ({})",
                                           file.path.string(), argument.line, launch.kernel,
                                           position, errorName(status)));
    }
    const auto local = launch.local.empty()
                           ? requiredGroupOf(kernel, device.shared().device(), launch.global.size())
                           : launch.local;
    steps_.push_back({&launch, std::move(kernel), rangeOf(local)});
  }
}

cl_int BoundLaunches::setArgument(const cl::Kernel& kernel, cl_uint position,
                                  const KernelArgument& argument,
                                  std::vector<CheckedMemory>& memory) {
  using enum KernelArgument::Kind;
  if (argument.kind == Local) return clSetKernelArg(kernel(), position, argument.bytes, nullptr);
  if (argument.kind == Value) {
    return clSetKernelArg(kernel(), position, argument.value.size(), argument.value.data());
  }
  if (argument.kind == Sampler) {
    const auto& [normalized, address, filter] = argument.sampler;
    samplers_.emplace_back(device_.shared().context(), normalized ? CL_TRUE : CL_FALSE, address,
                           filter);
    return clSetKernelArg(kernel(), position, sizeof(cl_sampler), &samplers_.back()());
  }
  cl_mem handle =
      argument.kind == Null ? nullptr : memory[argument.memory].onDevice().handleFor(argument);
  return clSetKernelArg(kernel(), position, sizeof(cl_mem), &handle);
}

Events BoundLaunches::enqueue() try {
  const bool mayCompile = !std::exchange(hasRun_, true) && device_.facts().isCpu();
  const DriverCall call("clEnqueueNDRangeKernel");
  Events events;
  for (const auto& [launch, kernel, local] : steps_) {
    // Or a kernel that never ends would keep the next one waiting, as if that were being compiled.
    if (mayCompile) DeviceContext::wait(events);
    for (std::size_t round = 0; round < launch->repeat; ++round) {
      events.push_back(
          device_.enqueue(kernel, rangeOf(launch->global), local, rangeOf(launch->offset)));
      if (mayCompile && round == 0) awaitStart(device_.shared().queue(), events.back());
    }
  }
  return events;
} catch (const cl::Error& error) {
  if (error.err() != CL_INVALID_WORK_ITEM_SIZE) throw;
  throw Unsupported("the device allows no work-group of this shape");
}

}  // namespace clgauge
