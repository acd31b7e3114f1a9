#pragma once

#include "peaks/hardware.hpp"
#include "vendors/architectures.hpp"
#include "vendors/products.hpp"

namespace clgauge {

// A GPU's lines in the tables of architectures and of products.
struct GpuModel {
  const Architecture* architecture = nullptr;
  Product product;

  // A line with nothing in it, where the architecture is not known.
  Architecture known() const { return architecture != nullptr ? *architecture : Architecture{}; }
};

GpuModel gpuModelOf(const DeviceFacts& facts, const HardwareFacts& hardware);

}  // namespace clgauge
