#include "metric/seen_launch.hpp"

#include "device/query.hpp"
#include "system/driver_call.hpp"

namespace clgauge {

std::string SeenLaunch::kernelName() const {
  const DriverCall call("clGetKernelInfo");
  return textOf(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>());
}

cl::Program SeenLaunch::program() const {
  const DriverCall call("clGetKernelInfo");
  return kernel.getInfo<CL_KERNEL_PROGRAM>();
}

std::string SeenLaunch::source() const {
  const DriverCall call("clGetProgramInfo");
  const std::string text = ask(clGetProgramInfo, program()(), CL_PROGRAM_SOURCE).bytes;
  return text.substr(0, text.find('\0'));
}

std::string SeenLaunch::options(const cl::Device& device) const {
  const DriverCall call("clGetProgramBuildInfo");
  return textOf(program().getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(device));
}

std::vector<std::size_t> sizesIn(const cl::NDRange& range) {
  return {range.get(), range.get() + range.dimensions()};
}

}  // namespace clgauge
