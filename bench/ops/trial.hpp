#pragma once

#include "accuracy.hpp"
#include "typed_kernel.hpp"

// An operation's side of kernels/op_chains.cl.
namespace clgauge::ops {

// The macros by which that file knows the expression, its types and its link.
std::string expressionMacros(const Operation& operation, const Typing& typing);

// Runs the kernel `trial` on all of the operation's trial inputs, and judges its results.
std::optional<Accuracy> tryAccuracy(DeviceAccess& device, Kernel& kernel,
                                    const Operation& operation, const Typing& typing,
                                    const Conformance& conformance);

}  // namespace clgauge::ops
