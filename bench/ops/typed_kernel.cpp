#include "typed_kernel.hpp"

#include <fmt/format.h>

#include "bench/support/features.hpp"
#include "bench/support/gpu_vendor.hpp"
#include "bench/support/half.hpp"
#include "device/device_query.hpp"
#include "device/kernel_files.hpp"

namespace clgauge::ops {
namespace {

// The host's references round to the nearest value. A half need not, nor a float in the embedded
// profile.
void requireNearest(const DeviceAccess& device, cl_device_info property, const Element& type) {
  const auto modes = queryValue<cl_device_fp_config>(device.shared().device()(), property);
  if ((modes & CL_FP_ROUND_TO_ZERO) == 0 || (modes & CL_FP_ROUND_TO_NEAREST) != 0) return;
  throw Unsupported(
      fmt::format("the device rounds {} towards zero, which the check can't follow", type.name));
}

}  // namespace

Profile profileOf(const DeviceAccess& device) {
  const Answer answer = ask(clGetDeviceInfo, device.shared().device()(), CL_DEVICE_PROFILE);
  return textOf(answer.bytes) == "EMBEDDED_PROFILE" ? Profile::Embedded : Profile::Full;
}

HalfSupport halfSupport(const DeviceFacts& facts) {
  if (!hasFp16(facts)) return HalfSupport::Storage;
  return facts.hasExtension("cl_khr_fp16") ? HalfSupport::Extension : HalfSupport::Ptx;
}

std::string Typing::vectorName() const {
  return width == 1 ? std::string(type.name) : fmt::format("{}{}", type.name, width);
}

Kernel typedKernel(DeviceAccess& device, KernelSpec spec, const Typing& typing) {
  const DeviceFacts& facts = device.facts();
  const Element& type = typing.type;
  const bool usesFp16 = type == kHalf || typing.half == HalfUse::Arithmetic ||
                        (typing.half == HalfUse::Storage && hasFp16(facts));
  if (usesFp16) spec.feature = requireFp16(facts);
  if (type == kDouble || typing.needsFp64) spec.feature = requireFp64(facts);
  if (usesFp16) requireNearest(device, CL_DEVICE_HALF_FP_CONFIG, kHalf);
  if (type == kFloat || typing.usesFloat)
    requireNearest(device, CL_DEVICE_SINGLE_FP_CONFIG, kFloat);
  const HalfSupport half = usesFp16 ? halfSupport(facts) : HalfSupport::Storage;
  spec.defines.insert(spec.defines.end(),
                      {{"TYPE", std::string(typing.asUnsigned ? type.unsignedName() : type.name)},
                       {"UNSIGNED", std::string(type.unsignedName())},
                       {"BITS", type.bits},
                       {"WIDTH", typing.width},
                       {"IS_HALF", type == kHalf},
                       {"HOLDS_HALF", typing.half != HalfUse::None},
                       {"HALF_SUPPORT", static_cast<std::uint64_t>(half)},
                       {"AMD", isAmdGpu(facts)},
                       {"NVIDIA", facts.nvidiaCapability}});
  spec.prelude += kernelFiles().at("op_types.cl");
  return device.kernel(spec);
}

Metric throughputMetric(const std::string& name, const std::string& summary, const char* file) {
  return {.name = "op_" + name,
          .family = Family::Instructions,
          .file = file,
          .unit = units::kGOps,
          .workPerIteration = 1e9,
          .clocking = Clocking::SecondsAndCycles,
          .traits = {.passMark = 0.50, .operation = name},
          .measures = summary + ".",
          .rows = {},
          .sampleRows = {}};
}

void expectEveryGroup(DeviceAccess& device, const cl::Buffer& sums, const Launch& launch,
                      std::uint32_t sum) {
  expectEach("the checksum of work-group", device.read(sums, launch.groups),
             [&](std::size_t group) { return sum + launch.salt + group; });
}

}  // namespace clgauge::ops
