#include "driver_signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "common/text.hpp"
#include "compiler_wait.hpp"
#include "device/query.hpp"
#include "kernel_file/signature.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

Declaration declarationOf(const cl::Kernel& kernel, cl_uint position) {
  std::string type = textOf(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(position));
  Declaration declared{.text = type + ' ' + textOf(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(position)),
                       .isPointer = std::erase(type, '*') > 0};
  declared.type = trimmed(type);
  constexpr std::string_view kUnsigned = "unsigned ";
  if (declared.type.starts_with(kUnsigned)) declared.type.replace(0, kUnsigned.size(), "u");
  const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(position);
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    declared.space = Declaration::Space::Local;
    declared.text.insert(0, "local ");
  } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
    declared.space = Declaration::Space::Global;
  }
  return declared;
}

std::optional<Signature> signatureOf(const cl::Kernel& kernel) try {
  const DriverCall call("clGetKernelArgInfo");
  Signature signature;
  for (cl_uint position = 0; position < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++position) {
    signature.push_back(declarationOf(kernel, position));
  }
  return signature;
} catch (const cl::Error&) {
  return std::nullopt;
}

// From a second build, so that the one that is timed has the user's options alone. Nothing if that
// fails.
std::optional<cl::Kernel> inquiryKernel(DeviceAccess& device, const std::string& code,
                                        const std::string& options, const std::string& name) try {
  const cl::Program program =
      buildPatiently([&] { return device.shared().build(code, options + " -w"); });
  const DriverCall call("clCreateKernel");
  return cl::Kernel(program, name.c_str());
} catch (const BuildError&) {
  return std::nullopt;
} catch (const cl::Error&) {
  return std::nullopt;
}

// Only the compiler knows the size of a structure or typedef, and not every driver checks it.
void addSizes(DeviceAccess& device, const ProgramSource& source, const KernelLaunch& launch,
              Signature& signature) {
  std::string stores;
  std::vector<Declaration*> unknown;
  for (std::size_t at = 0; at < signature.size(); ++at) {
    const KernelArgument& argument = launch.arguments[at];
    const bool hasSize = argument.kind == KernelArgument::Kind::Value ||
                         (argument.kind == KernelArgument::Kind::Buffer && !argument.type &&
                          signature[at].isPointer);
    if (!hasSize || signature[at].hasBuiltInType()) continue;
    stores += fmt::format("sizes[{}] = sizeof({});", unknown.size(), signature[at].type);
    unknown.push_back(&signature[at]);
  }
  if (unknown.empty() || isSpirv(source.code)) return;
  const auto sizer =
      inquiryKernel(device,
                    fmt::format("{}\n__kernel void clgauge_sizes(__global uint* sizes) {{{}}}\n",
                                source.code, stores),
                    source.options, "clgauge_sizes");
  if (!sizer) return;
  const cl::Buffer sizes = device.buffer(unknown.size() * sizeof(cl_uint));
  device.write(sizes, std::vector<cl_uint>(unknown.size()));
  Kernel kernel{*sizer};
  DeviceContext::wait({device.launch(kernel, 1, sizes)});
  const std::vector<cl_uint> values = device.read(sizes, unknown.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (values[at] != 0) unknown[at]->bytes = values[at];
  }
}

}  // namespace

std::vector<std::size_t> requiredGroupOf(const cl::Kernel& kernel, const cl::Device& device,
                                         std::size_t dimensions) {
  const DriverCall call("clGetKernelWorkGroupInfo");
  const auto size = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device);
  if (size[0] == 0) return {};
  return {size.begin(), size.begin() + dimensions};
}

void requireDriverFit(DeviceAccess& device, const cl::Kernel& kernel, const ProgramSource& source,
                      const KernelLaunch& launch, const std::vector<KernelMemory>& memory) {
  // A comparison builds a row again for each round, and the second builds here are not kept.
  static std::set<const KernelLaunch*> fitted;
  if (fitted.contains(&launch)) return;
  const auto group = requiredGroupOf(kernel, device.shared().device(), launch.global.size());
  if (!group.empty() && !launch.local.empty() && group != launch.local) {
    rejectLine(launch.kernelLine, "{} requires work-groups of {}, and 'local' is {}", launch.kernel,
               fmt::join(group, "x"), fmt::join(launch.local, "x"));
  }
  const DriverCall call("clGetKernelInfo");
  requireCount(launch, kernel.getInfo<CL_KERNEL_NUM_ARGS>());
  std::optional<Signature> signature = signatureOf(kernel);
  if (!signature && !launch.fitsSource) {
    const auto informed =
        inquiryKernel(device, source.code, source.options + " -cl-kernel-arg-info", launch.kernel);
    if (informed) signature = signatureOf(*informed);
  }
  if (signature) {
    requireFit(launch, *signature, memory);
    addSizes(device, source, launch, *signature);
    requireFit(launch, *signature, memory);
  }
  fitted.insert(&launch);
}

}  // namespace clgauge
