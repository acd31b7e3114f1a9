#pragma once

#include "metric/fixture.hpp"
#include "metric/metric.hpp"
#include "trial_inputs.hpp"

// What the workloads of the instruction table share.
namespace clgauge::ops {

// How a kernel gets at halves; kernels/op_types.cl has the same numbers.
enum class HalfSupport { Storage = 0, Extension = 1, Ptx = 2 };
HalfSupport halfSupport(const DeviceFacts& facts);

Conformance conformanceOf(const DeviceAccess& device);

struct Typing {
  Element type;
  bool asUnsigned = false;
  std::uint32_t width = 1;
  HalfUse half = HalfUse::None;
  Signature signature = Signature::allOf(type);
  Needs needs = Needs::Nothing;

  // The type in which the kernel has such a value.
  Element heldAs(const Element& value) const;
  // "float8".
  std::string vectorName() const;
};

// Builds `spec` on top of kernels/op_types.cl. Throws Unsupported if the device lacks a type.
Kernel typedKernel(DeviceAccess& device, KernelSpec spec, const Typing& typing);

// `op_NAME`, with no rows yet.
Metric throughputMetric(const std::string& name, const std::string& summary, const char* file);

// Each group of a launch must have left the same word, which its salt is part of.
void expectEveryGroup(DeviceAccess& device, const cl::Buffer& sums, const Launch& launch,
                      std::uint32_t sum);

}  // namespace clgauge::ops
