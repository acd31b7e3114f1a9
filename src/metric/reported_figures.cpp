#include "metric/reported_figures.hpp"

#include <fmt/format.h>

#include <random>

#include "code/readers.hpp"
#include "system/driver_call.hpp"

namespace clgauge {
namespace {

// The option changes only the log. A program from the driver's cache has none, hence the comment.
CodeFigures figuresOfVerboseBuild(const DeviceContext& shared, const SeenLaunch& launch) try {
  const std::string source = launch.source();
  if (source.empty()) return {};
  const cl::Program program =
      shared.build(fmt::format("{}\n// {}\n", source, std::random_device()()),
                   launch.options(shared.device()) + " -cl-nv-verbose");
  const DriverCall call("clGetProgramBuildInfo");
  return assembly::figuresInPtxasLog(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(shared.device()),
                                     launch.kernelName());
} catch (const BuildError&) {
  return {};
}

}  // namespace

CodeFigures reportedFigures(const DeviceContext& shared, const DeviceFacts& facts,
                            const SeenLaunch& launch) {
  constexpr cl_kernel_work_group_info kIntelSpillBytes = 0x4109;
  constexpr std::pair<cl_kernel_work_group_info, const char*> kQuestions[] = {
      {CL_KERNEL_WORK_GROUP_SIZE, "max_group_size"},
      {CL_KERNEL_LOCAL_MEM_SIZE, "local_bytes"},
      {CL_KERNEL_PRIVATE_MEM_SIZE, "private_bytes"},
      {kIntelSpillBytes, "spill_bytes"}};
  CodeFigures figures;
  if (facts.nvidiaCapability != 0) figures = figuresOfVerboseBuild(shared, launch);
  const DriverCall call("clGetKernelWorkGroupInfo");
  for (const auto& [question, key] : kQuestions) {
    // On a CPU, spills cannot be told from the rest of the stack.
    if (question == kIntelSpillBytes && facts.isCpu()) continue;
    cl_ulong answer = 0;
    const cl_int status = clGetKernelWorkGroupInfo(launch.kernel(), shared.device()(), question,
                                                   sizeof answer, &answer, nullptr);
    if (status == CL_SUCCESS) figures.emplace(key, answer);
  }
  return figures;
}

}  // namespace clgauge
