#include "bench/execution/code_layout.hpp"

#include <cmath>

#include "bench/support/gpu_vendor.hpp"

namespace clgauge {
namespace {

#if defined(__x86_64__)
constexpr double kHostInstructionBytes = 6.5;
#elif defined(__aarch64__)
constexpr double kHostInstructionBytes = 4;
#else
constexpr double kHostInstructionBytes = 0;
#endif

// The mean over a block; 0 where it is not known.
double instructionBytes(const DeviceFacts& facts) {
  // A CPU's driver that offers no vectors makes vector instructions of scalar code.
  if (facts.isCpu())
    return facts.nativeFloatWidth > 1 || facts.simulated ? kHostInstructionBytes : 0;
  if (facts.nvidiaCapability >= 70) return 16;
  // Maxwell and Pascal have one word of scheduling for every three instructions.
  if (facts.nvidiaCapability >= 50) return 8 * 4.0 / 3;
  if (isAmdGpu(facts)) return 8;
  // Only Intel's own compiler is known to keep the adds apart.
  return isIntelGpu(facts) && facts.hasExtension("cl_intel_subgroups") ? 16 : 0;
}

}  // namespace

CodeLayout codeLayout(const DeviceFacts& facts, std::uint64_t bytes) {
  const double blockBytes = instructionBytes(facts) * CodeLayout::kBlockInstructions;
  if (blockBytes == 0) return {};
  return {static_cast<std::uint32_t>(std::lround(static_cast<double>(bytes) / blockBytes))};
}

}  // namespace clgauge
