#include "chain_layout.hpp"

#include <algorithm>
#include <bit>

namespace clgauge::ops {
namespace {

bool isSlow(Cost cost) {
  return cost == Cost::Several || cost == Cost::Sequence || cost == Cost::Transcendental;
}

// A whole register, as far as OpenCL's 16 lanes go. Twelve of them fill four pipes and leave AVX2
// four for the constants.
ChainLayout onCpu(const DeviceFacts& facts, const Element& type, Cost cost) {
  const std::uint32_t registerBytes =
      4 * std::bit_floor(std::clamp(facts.nativeFloatWidth, 4U, 16U));
  const std::uint32_t width = std::min(16U, registerBytes / type.bytes());
  if (cost == Cost::Rounding) return {.width = width, .chains = 12, .links = 8};
  if (cost == Cost::Call) return {.width = width, .chains = 6};
  if (cost == Cost::LongCall) return {.width = width, .chains = 3};
  return {.width = width, .chains = isSlow(cost) ? 10U : 12U};
}

// The loop's own instructions take issue slots, so a trip of one link needs many chains, though
// each adds to the compile time. NVIDIA has 255 registers for a work-item; others spill sooner. No
// ring's length is a power of two, at which adds and xors cancel to zero.
std::uint32_t registersToFill(bool nvidia, const Element& type, Cost cost) {
  if (!nvidia) return 30;
  if (cost == Cost::Quickest) return type.bits == 32 ? 200 : 120;
  // NVIDIA's assembler spills 48 chains of a 16-bit minimum.
  return type == kShort || type == kUshort ? 30 : 60;
}

ChainLayout onGpu(const DeviceFacts& facts, const Element& type, Cost cost) {
  const bool nvidia = facts.nvidiaCapability != 0;
  const std::uint32_t width = type == kHalf || (type.bits == 16 && !nvidia) ? 2 : 1;
  if (cost == Cost::Rounding) return {.width = width, .chains = 8, .links = 128};
  if (cost == Cost::Transcendental) return {.width = width, .chains = 4, .links = 32};
  if (cost == Cost::Several) return {.width = width, .chains = nvidia ? 48U : 12U};
  if (cost == Cost::Sequence) return {.width = width, .chains = nvidia ? 18U : 10U};
  if (cost == Cost::LongCall) return {.width = width, .chains = type.bits == 64 ? 2U : 4U};
  if (cost == Cost::Call) return {.width = width, .chains = nvidia ? 12U : 6U};
  const std::uint32_t registers = registersToFill(nvidia, type, cost);
  return {.width = width, .chains = type.bits == 64 ? registers / 2 : registers};
}

// A CPU runs the loop's branch beside the chain, and a GPU waits for it. Compile time grows much
// faster than the length of an integer chain.
std::uint32_t serialLinks(const DeviceFacts& facts, Cost cost) {
  const std::uint32_t most = facts.isCpu() ? 32 : 512;
  if (cost == Cost::Rounding) return most;
  if (cost == Cost::Call) return most / 16;
  return isSlow(cost) ? most / 4 : most / 2;
}

}  // namespace

ChainLayout chainLayout(const DeviceFacts& facts, const Element& type, const Traits& traits,
                        Timing timing) {
  const Cost cost = traits.cost;
  if (timing == Timing::Throughput) {
    const Element result = traits.signature(type).result;
    const Element& widest = result.bits > type.bits ? result : type;
    ChainLayout layout = facts.isCpu() ? onCpu(facts, widest, cost) : onGpu(facts, widest, cost);
    if (traits.lanes == 0) return layout;
    // A GPU has a register for each lane.
    if (!facts.isCpu()) layout.chains = std::max(2U, layout.chains / traits.lanes);
    layout.width = traits.lanes;
    return layout;
  }
  return {.width = type == kHalf ? 2U : 1U,
          .chains = 2,
          .links = serialLinks(facts, cost),
          .serial = true};
}

}  // namespace clgauge::ops
