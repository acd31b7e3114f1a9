#include "chain_layout.hpp"

#include <algorithm>

namespace clgauge::ops {
namespace {

// A whole register, as far as OpenCL's 16 lanes go. Twelve of them fill four pipes and leave AVX2
// four for the constants.
ChainLayout onCpu(const DeviceFacts& facts, const Element& type, Cost cost) {
  const std::uint32_t registerBytes = facts.nativeFloatWidth >= 16  ? 64
                                      : facts.nativeFloatWidth >= 8 ? 32
                                                                    : 16;
  return {.width = std::min(16U, registerBytes / type.bytes()),
          .chains = cost == Cost::Call      ? 6U
                    : cost == Cost::Several ? 10U
                                            : 12U,
          .links = cost == Cost::Rounding ? 8U : 1U};
}

// The loop's own instructions take issue slots, so a trip of one link needs many chains. NVIDIA has
// 255 registers for each work-item, and others spill sooner. Counts are not powers of two, at which
// a ring of adds or xors cancels to zero.
ChainLayout onGpu(const DeviceFacts& facts, const Element& type, Cost cost) {
  const bool nvidia = facts.nvidiaCapability != 0;
  const std::uint32_t width = type == kHalf || (type.bits == 16 && !nvidia) ? 2 : 1;
  if (cost == Cost::Rounding) return {.width = width, .chains = 8, .links = 128};
  if (cost == Cost::Call) return {.width = width, .chains = nvidia ? 12U : 6U};
  const std::uint32_t registers = !nvidia ? 30 : cost == Cost::One ? 120 : 60;
  return {.width = width, .chains = type.bits == 64 ? registers / 2 : registers};
}

}  // namespace

ChainLayout chainLayout(const DeviceFacts& facts, const Element& type, Cost cost, Timing timing) {
  if (timing == Timing::Throughput) {
    return facts.isCpu() ? onCpu(facts, type, cost) : onGpu(facts, type, cost);
  }
  // A CPU runs the loop's branch beside the chain, and a GPU waits for it.
  const std::uint32_t cheapLinks = facts.isCpu() ? 32 : 512;
  return {.width = type == kHalf ? 2U : 1U,
          .chains = 2,
          .links = cost == Cost::Call      ? cheapLinks / 16
                   : cost == Cost::Several ? cheapLinks / 4
                                           : cheapLinks,
          .serial = true};
}

}  // namespace clgauge::ops
