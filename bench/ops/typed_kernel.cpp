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

std::string optionsFor(const DeviceFacts& facts, Needs needs) {
  if (needs == Needs::Nothing) return {};
  const char* extension =
      needs == Needs::BitOperations ? "cl_khr_extended_bit_ops" : "cl_khr_integer_dot_product";
  if (needs != Needs::OpenClC2 && !facts.hasExtension(extension)) {
    throw Unsupported(fmt::format("the device lacks {}", extension));
  }
  if (needs == Needs::OpenClC2 && facts.newestLanguage().empty()) {
    throw Unsupported("the function needs OpenCL C 2.0 or later");
  }
  return facts.newestLanguage();
}

}  // namespace

Conformance conformanceOf(const DeviceAccess& device) {
  cl_device_id id = device.shared().device()();
  const bool embedded =
      textOf(ask(clGetDeviceInfo, id, CL_DEVICE_PROFILE).bytes) == "EMBEDDED_PROFILE";
  const auto has = [&](cl_device_info property, cl_device_fp_config feature) {
    return (queryValue<cl_device_fp_config>(id, property) & feature) != 0;
  };
  // The full profile's vload_half and vstore_half keep subnormals on any device.
  return {.profile = embedded ? Profile::Embedded : Profile::Full,
          .hasHalfSubnormals = halfSupport(device.facts()) == HalfSupport::Extension
                                   ? has(CL_DEVICE_HALF_FP_CONFIG, CL_FP_DENORM)
                                   : !embedded,
          .hasFloatSubnormals = has(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM),
          .hasFloatInfinities = !embedded || has(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_INF_NAN)};
}

HalfSupport halfSupport(const DeviceFacts& facts) {
  if (!hasFp16(facts)) return HalfSupport::Storage;
  return facts.hasExtension("cl_khr_fp16") ? HalfSupport::Extension : HalfSupport::Ptx;
}

Element Typing::heldAs(const Element& value) const {
  return asUnsigned || (value == kHalf && half == HalfUse::Held) ? value.asUnsigned() : value;
}

std::string Typing::vectorName() const {
  return width == 1 ? std::string(type.name) : fmt::format("{}{}", type.name, width);
}

Kernel typedKernel(DeviceAccess& device, KernelSpec spec, const Typing& typing) {
  const DeviceFacts& facts = device.facts();
  const Element& type = typing.type;
  const Signature& signature = typing.signature;
  const bool usesFp16 = typing.half == HalfUse::Held      ? false
                        : typing.half == HalfUse::Storage ? hasFp16(facts)
                                                          : signature.involves(kHalf);
  if (usesFp16) spec.feature = requireFp16(facts);
  if (signature.involves(kDouble)) {
    if (usesFp16) spec.prelude.insert(0, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    spec.feature = requireFp64(facts);
  }
  spec.options = optionsFor(facts, typing.needs);
  if (usesFp16) requireNearest(device, CL_DEVICE_HALF_FP_CONFIG, kHalf);
  if (signature.involves(kFloat)) requireNearest(device, CL_DEVICE_SINGLE_FP_CONFIG, kFloat);
  const HalfSupport half = usesFp16 ? halfSupport(facts) : HalfSupport::Storage;
  spec.defines.insert(spec.defines.end(), {{"TYPE", std::string(typing.heldAs(type).name)},
                                           {"UNSIGNED", std::string(type.asUnsigned().name)},
                                           {"SIGNED", std::string(type.asSigned().name)},
                                           {"IS_REAL", type.isReal()},
                                           {"BITS", type.bits},
                                           {"WIDTH", typing.width},
                                           {"IS_HALF", type == kHalf && usesFp16},
                                           {"HOLDS_HALF", typing.half == HalfUse::Storage ||
                                                              typing.half == HalfUse::Arithmetic},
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
