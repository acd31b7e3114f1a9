#include "device/processor.hpp"

#include <algorithm>
#include <map>

namespace clgauge {
namespace {

struct CpuCore {
  std::string_view vendor;
  unsigned family;
  unsigned firstModel;
  unsigned lastModel;
  unsigned fmaUnits;
  unsigned fmaBits;
};

constexpr std::string_view kAmd = "AuthenticAMD";
constexpr std::string_view kIntel = "GenuineIntel";
constexpr std::string_view kArm = "0x41";

// Left out because the model doesn't settle it: Skylake-SP and Cascade Lake, which have one or
// two AVX-512 units by price, and Intel's mixes of large and small cores.
constexpr CpuCore kCpuCores[] = {
    {kAmd, 0x17, 0x00, 0x2F, 2, 128},  // Zen, Zen+
    {kAmd, 0x17, 0x30, 0xAF, 2, 256},  // Zen 2
    {kAmd, 0x19, 0x00, 0xAF, 2, 256},  // Zen 3; Zen 4, which takes two turns for 512 bits
    {kAmd, 0x1A, 0x00, 0x1F, 2, 512},  // Zen 5 servers
    {kAmd, 0x1A, 0x20, 0x2F, 2, 256},  // Zen 5 laptops
    {kAmd, 0x1A, 0x40, 0x4F, 2, 512},  // Zen 5 desktops
    {kIntel, 6, 0x3C, 0x3D, 2, 256},   // Haswell, Broadwell
    {kIntel, 6, 0x3F, 0x3F, 2, 256},   // Haswell servers
    {kIntel, 6, 0x45, 0x47, 2, 256},   // Haswell, Broadwell
    {kIntel, 6, 0x4E, 0x4F, 2, 256},   // Skylake laptops, Broadwell servers
    {kIntel, 6, 0x5E, 0x5E, 2, 256},   // Skylake desktops
    {kIntel, 6, 0x6A, 0x6A, 2, 512},   // Ice Lake servers
    {kIntel, 6, 0x7D, 0x7E, 2, 256},   // Ice Lake laptops
    {kIntel, 6, 0x8C, 0x8E, 2, 256},   // Tiger Lake, Kaby Lake
    {kIntel, 6, 0x8F, 0x8F, 2, 512},   // Sapphire Rapids
    {kIntel, 6, 0x9E, 0x9E, 2, 256},   // Kaby Lake, Coffee Lake
    {kIntel, 6, 0xA5, 0xA7, 2, 256},   // Comet Lake, Rocket Lake
    {kIntel, 6, 0xAD, 0xAE, 2, 512},   // Granite Rapids
    {kIntel, 6, 0xCF, 0xCF, 2, 512},   // Emerald Rapids
    {kArm, 0, 0xD0C, 0xD0C, 2, 128},   // Neoverse N1
    {kArm, 0, 0xD40, 0xD40, 4, 128},   // Neoverse V1
    {kArm, 0, 0xD49, 0xD49, 2, 128},   // Neoverse N2
    {kArm, 0, 0xD4F, 0xD4F, 4, 128},   // Neoverse V2
};

UnitRates ratesOf(const HostCpu& cpu) {
  for (const CpuCore& core : kCpuCores) {
    const bool matches = core.vendor == cpu.vendor && core.family == cpu.family &&
                         core.firstModel <= cpu.model && cpu.model <= core.lastModel;
    if (!matches || !cpu.hasFma) continue;
    // A hypervisor may withhold AVX-512.
    const unsigned bits = core.fmaUnits * std::min(core.fmaBits, cpu.hasAvx512 ? 512U : 256U);
    return {.fp32Lanes = bits / 32, .fp64Lanes = bits / 64};
  }
  return {};
}

// The count is the operating system's, since drivers count threads, and often all of the host's.
Processor hostProcessor(const DeviceFacts& facts, const HostCpu& cpu) {
  const bool rationed = cpu.quotaThreads > 0 && cpu.quotaThreads < cpu.usableThreads;
  if (rationed) return {};
  const bool mayHideThreads = cpu.virtualMachine && cpu.usableCores == cpu.usableThreads;
  return {.units = cpu.usableCores,
          .rates = ratesOf(cpu),
          .unitName = mayHideThreads ? "vCPUs" : "cores",
          .driverAgrees =
              cpu.usableThreads <= facts.computeUnits && facts.computeUnits <= cpu.onlineThreads};
}

// For a count that nothing else can confirm.
Processor onDriversWord(const DeviceFacts& facts, UnitRates rates) {
  constexpr unsigned kMostUnits = 4096;
  if (facts.computeUnits > kMostUnits) return {};
  return {.units = facts.computeUnits, .rates = rates, .driverAgrees = true};
}

UnitRates nvidiaRates(unsigned capability) {
  // In the order of UnitRates. Matrix rates are left out where they differ between the GeForce and
  // the professional cards of one capability, and from 10.0, where mma.sync can't reach them.
  static const std::map<unsigned, UnitRates> kByCapability = {
      {50, {128, 4, 128}},
      {52, {128, 4, 128}},
      {53, {128, 4, 128, 256}},
      {60, {64, 32, 128, 128}},
      {61, {128, 4, 128}},
      {62, {128, 4, 128, 256}},
      {70, {64, 32, 128, 128, 64, 64}},
      {72, {64, 0, 128, 128, 64, 64}},
      {75, {64, 2, 128, 128, 64, 64}},
      {80, {64, 32, 128, 256, 64, 64, 1024, 64}},
      {86, {128, 2, 128, 128, 64, 64}},
      {87, {128, 0, 128}},
      {89, {128, 2, 128, 128, 64, 64}},
      {90, {128, 64, 128, 256, 64, 64, 2048, 128}},
      {100, {128, 64, 128}},
      {103, {128, 0, 128}},
      {120, {128, 2, 128}},
      {121, {128, 0, 128}}};
  const auto found = kByCapability.find(capability);
  return found == kByCapability.end() ? UnitRates{} : found->second;
}

Processor nvidiaProcessor(const DeviceFacts& facts, const NvmlFacts& nvml) {
  const UnitRates rates = nvidiaRates(facts.nvidiaCapability);
  if (nvml.cores == 0) return onDriversWord(facts, rates);
  if (rates.fp32Lanes == 0) {
    // A newer architecture: the core count still gives its fp32 rate.
    const bool divides = facts.computeUnits != 0 && nvml.cores % facts.computeUnits == 0;
    const unsigned lanes = divides && !nvml.partitioned ? nvml.cores / facts.computeUnits : 0;
    return lanes >= 64 && lanes <= 256 ? onDriversWord(facts, {.fp32Lanes = lanes}) : Processor{};
  }
  const unsigned units = nvml.cores / rates.fp32Lanes;
  if (nvml.partitioned) {
    return facts.computeUnits <= units ? onDriversWord(facts, rates) : Processor{};
  }
  const bool agree = units == facts.computeUnits;
  return {.units = units, .rates = rates, .driverAgrees = agree, .confirmed = agree};
}

// From gfx10 on, a unit may be a pair of compute units; the SIMD count says which.
UnitRates ratesOf(const AmdFacts& amd) {
  const unsigned lanes = amd.simdsPerUnit * amd.simdWidth;
  if (amd.major < 7 || amd.major > 12 || (lanes != 64 && lanes != 128)) return {};
  const bool fullRateFp64 = amd.major == 9 && amd.minor == 4;
  const bool twoPerLane = fullRateFp64 || amd.major >= 11;  // packed, or issued in pairs
  UnitRates rates{.fp32Lanes = twoPerLane ? 2 * lanes : lanes,
                  .localBytes = amd.localBanks == 32 ? 4 * amd.localBanks * (lanes / 64) : 0};
  if (amd.major == 9 || amd.major == 10) rates.fp16Lanes = 2 * lanes;
  if (fullRateFp64) rates.fp64Lanes = lanes;
  if (amd.major == 10) rates.fp64Lanes = lanes / 16;
  return rates;
}

// A unit is one vector engine, which is as wide as the smallest sub-group.
Processor intelProcessor(const DeviceFacts& facts, const IntelFacts& intel) {
  const unsigned onTheDie = intel.slices * intel.subSlicesPerSlice * intel.unitsPerSubSlice;
  if (facts.computeUnits > onTheDie) return {};
  const bool knownWidth = intel.smallestSubGroup == 8 || intel.smallestSubGroup == 16;
  const unsigned lanes = knownWidth ? intel.smallestSubGroup : 0;
  return onDriversWord(facts, {.fp32Lanes = lanes, .fp16Lanes = 2 * lanes});
}

}  // namespace

Processor processorOf(const DeviceFacts& facts, const HardwareFacts& hardware) {
  if (facts.simulated) return {};
  if (facts.isCpu()) return hostProcessor(facts, hardware.cpu);
  if (facts.nvidiaCapability != 0) {
    return nvidiaProcessor(facts, hardware.nvml.value_or(NvmlFacts{}));
  }
  if (hardware.amd) return onDriversWord(facts, ratesOf(*hardware.amd));
  if (hardware.intel) return intelProcessor(facts, *hardware.intel);
  return {};
}

}  // namespace clgauge
