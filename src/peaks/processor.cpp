#include "peaks/processor.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clgauge {
namespace {

struct CpuCore {
  std::string_view vendor;
  unsigned family;
  unsigned firstModel;
  unsigned lastModel;
  unsigned fmaUnits;
  unsigned fmaBits;
  // What its L1 cache moves in a cycle.
  unsigned loadBytes;
  unsigned loadBytesWithAvx512;
  unsigned storeBytes;
};

constexpr std::string_view kAmd = "AuthenticAMD";
constexpr std::string_view kIntel = "GenuineIntel";
constexpr std::string_view kArm = "0x41";

// Skylake-SP and Cascade Lake have one or two AVX-512 units by price, so their model gives no
// arithmetic rate. Intel's mixes of large and small cores are left out.
constexpr CpuCore kCpuCores[] = {
    {kAmd, 0x17, 0x00, 0x2F, 2, 128, 32, 32, 16},   // Zen, Zen+
    {kAmd, 0x17, 0x30, 0xAF, 2, 256, 64, 64, 32},   // Zen 2
    {kAmd, 0x19, 0x00, 0xAF, 2, 256, 64, 64, 32},   // Zen 3; Zen 4, with two turns for 512 bits
    {kAmd, 0x1A, 0x00, 0x1F, 2, 512, 64, 128, 64},  // Zen 5 servers
    {kAmd, 0x1A, 0x20, 0x2F, 2, 256, 64, 64, 64},   // Zen 5 laptops
    {kAmd, 0x1A, 0x40, 0x4F, 2, 512, 64, 128, 64},  // Zen 5 desktops
    {kIntel, 6, 0x3C, 0x3D, 2, 256, 64, 64, 32},    // Haswell, Broadwell
    {kIntel, 6, 0x3F, 0x3F, 2, 256, 64, 64, 32},    // Haswell servers
    {kIntel, 6, 0x45, 0x47, 2, 256, 64, 64, 32},    // Haswell, Broadwell
    {kIntel, 6, 0x4E, 0x4F, 2, 256, 64, 64, 32},    // Skylake laptops, Broadwell servers
    {kIntel, 6, 0x55, 0x55, 0, 512, 64, 128, 64},   // Skylake servers, Cascade Lake
    {kIntel, 6, 0x5E, 0x5E, 2, 256, 64, 64, 32},    // Skylake desktops
    {kIntel, 6, 0x6A, 0x6A, 2, 512, 64, 128, 64},   // Ice Lake servers
    {kIntel, 6, 0x7D, 0x7E, 2, 256, 64, 128, 64},   // Ice Lake laptops
    {kIntel, 6, 0x8C, 0x8D, 2, 256, 64, 128, 64},   // Tiger Lake
    {kIntel, 6, 0x8E, 0x8E, 2, 256, 64, 64, 32},    // Kaby Lake
    {kIntel, 6, 0x8F, 0x8F, 2, 512, 96, 128, 64},   // Sapphire Rapids
    {kIntel, 6, 0x9E, 0x9E, 2, 256, 64, 64, 32},    // Kaby Lake, Coffee Lake
    {kIntel, 6, 0xA5, 0xA6, 2, 256, 64, 64, 32},    // Comet Lake
    {kIntel, 6, 0xA7, 0xA7, 2, 256, 64, 128, 64},   // Rocket Lake
    {kIntel, 6, 0xAD, 0xAE, 2, 512, 96, 128, 64},   // Granite Rapids
    {kIntel, 6, 0xCF, 0xCF, 2, 512, 96, 128, 64},   // Emerald Rapids
    {kArm, 0, 0xD0C, 0xD0C, 2, 128, 32, 32, 32},    // Neoverse N1
    {kArm, 0, 0xD40, 0xD40, 4, 128, 64, 64, 32},    // Neoverse V1, with SVE's loads
    {kArm, 0, 0xD49, 0xD49, 2, 128, 48, 48, 32},    // Neoverse N2
    {kArm, 0, 0xD4F, 0xD4F, 4, 128, 48, 48, 32},    // Neoverse V2
};

UnitRates ratesOf(const HostCpu& cpu) {
  for (const CpuCore& core : kCpuCores) {
    const bool matches = core.vendor == cpu.vendor && core.family == cpu.family &&
                         core.firstModel <= cpu.model && cpu.model <= core.lastModel;
    if (!matches || !cpu.hasFma) continue;
    // A hypervisor may withhold AVX-512.
    const unsigned bits = core.fmaUnits * std::min(core.fmaBits, cpu.hasAvx512 ? 512U : 256U);
    return {.fp32Lanes = bits / 32,
            .fp64Lanes = bits / 64,
            .localBytes = cpu.hasAvx512 ? core.loadBytesWithAvx512 : core.loadBytes,
            .localWriteBytes = core.storeBytes};
  }
  return {};
}

// The count is the operating system's, since drivers count threads, and often all of the host's.
Processor hostProcessor(const DeviceFacts& facts, const HostCpu& cpu) {
  const bool rationed = cpu.quotaThreads > 0 && cpu.quotaThreads < cpu.usableThreads;
  if (rationed) return {};
  const bool mayHideThreads = cpu.virtualMachine && cpu.usableCores == cpu.usableThreads;
  UnitRates rates = ratesOf(cpu);
  // A driver that offers no vectors, such as Rusticl, emulates local memory a word at a time.
  if (facts.nativeFloatWidth <= 1) rates.localBytes = rates.localWriteBytes = 0;
  return {.units = cpu.usableCores,
          .rates = rates,
          .unitName = mayHideThreads ? "vCPUs" : "cores",
          .driverAgrees =
              cpu.usableThreads <= facts.computeUnits && facts.computeUnits <= cpu.onlineThreads};
}

constexpr const char* kUnknownArchitecture = "the architecture is not known";

Processor unlikelyCount(const DeviceFacts& facts) {
  return {.doubt =
              fmt::format("the driver's count of {} units can't be right", facts.computeUnits)};
}

// For a count that nothing else can confirm.
Processor onDriversWord(const DeviceFacts& facts, UnitRates rates, unsigned mostUnits = 0) {
  constexpr unsigned kMostOfAnyDevice = 4096;
  const unsigned most = mostUnits != 0 ? mostUnits : kMostOfAnyDevice;
  if (facts.computeUnits == 0 || facts.computeUnits > most) return unlikelyCount(facts);
  return {.units = facts.computeUnits,
          .rates = rates,
          .driverAgrees = true,
          .doubt = rates.fp32Lanes == 0 ? kUnknownArchitecture : ""};
}

// For a count that the driver had no part in.
Processor counted(const DeviceFacts& facts, UnitRates rates, unsigned units) {
  return {.units = units, .rates = rates, .driverAgrees = units == facts.computeUnits};
}

UnitRates ratesOf(const GpuModel& model) {
  UnitRates rates = model.known().rates;
  if (model.product.fp64Lanes != 0) rates.fp64Lanes = model.product.fp64Lanes;
  if (model.product.cutDown) rates.fp64Lanes = rates.matrixFp16Lanes = rates.matrixFp64Lanes = 0;
  return rates;
}

Processor nvidiaProcessor(const DeviceFacts& facts, const NvmlFacts& nvml, UnitRates rates) {
  if (nvml.cores == 0) return onDriversWord(facts, rates);
  if (rates.fp32Lanes == 0) {
    // A newer architecture: the core count still gives its fp32 rate.
    const bool divides = facts.computeUnits != 0 && nvml.cores % facts.computeUnits == 0;
    const unsigned lanes = divides && !nvml.partitioned ? nvml.cores / facts.computeUnits : 0;
    if (lanes < 64 || lanes > 256) return {.doubt = kUnknownArchitecture};
    return onDriversWord(facts, {.fp32Lanes = lanes});
  }
  const unsigned units = nvml.cores / rates.fp32Lanes;
  if (nvml.partitioned) return onDriversWord(facts, rates, units);
  Processor processor = counted(facts, rates, units);
  processor.confirmed = processor.driverAgrees;
  return processor;
}

bool isMesa(const DeviceFacts& facts) {
  return facts.platformName == "rusticl" || facts.platformName == "Clover";
}

Processor amdProcessor(const DeviceFacts& facts, const HardwareFacts& hardware,
                       const GpuModel& model) {
  UnitRates rates = ratesOf(model);
  unsigned mostUnits = model.known().mostUnits;
  if (!hardware.amd) {
    const unsigned kernels = hardware.pci.amdComputeUnits;
    const bool plausible = kernels != 0 && (mostUnits == 0 || kernels <= mostUnits);
    if (plausible && model.architecture != nullptr) return counted(facts, rates, kernels);
    // Mesa counts single compute units. A layer over Vulkan counts one for any card.
    if (!isMesa(facts)) return {.doubt = "it is not known what this driver counts as a unit"};
  } else if (hardware.amd->simdsPerUnit * hardware.amd->simdWidth == 128) {
    // From RDNA on, AMD's own drivers count pairs of compute units.
    rates = {2 * rates.fp32Lanes, 2 * rates.fp64Lanes, 2 * rates.localBytes, 2 * rates.fp16Lanes};
    mostUnits /= 2;
  }
  return onDriversWord(facts, rates, mostUnits);
}

// Mesa counts sub-slices. Older versions claim 400, and its layer over Vulkan counts one.
Processor intelUnderMesa(const DeviceFacts& facts, const HardwareFacts& hardware,
                         const GpuModel& model) {
  if (model.product.units != 0) return counted(facts, ratesOf(model), model.product.units);
  const unsigned engines =
      facts.computeUnits * intelFamilyOf(hardware.pci.deviceId).enginesPerSubSlice;
  if (!isMesa(facts) || facts.computeUnits < 2 || engines == 0 ||
      engines > model.known().mostUnits) {
    return {.doubt = "the number of vector engines is not known"};
  }
  return {.units = engines, .rates = ratesOf(model), .unitName = "units at most"};
}

Processor intelProcessor(const DeviceFacts& facts, const HardwareFacts& hardware,
                         const GpuModel& model) {
  if (!hardware.intel) return intelUnderMesa(facts, hardware, model);
  if (model.architecture != nullptr) {
    return onDriversWord(facts, ratesOf(model), model.architecture->mostUnits);
  }
  // A vector engine has so far been as wide as the smallest sub-group.
  const IntelFacts& intel = *hardware.intel;
  const unsigned onTheDie = intel.slices * intel.subSlicesPerSlice * intel.unitsPerSubSlice;
  if (facts.computeUnits > onTheDie) return unlikelyCount(facts);
  const bool knownWidth = intel.smallestSubGroup == 8 || intel.smallestSubGroup == 16;
  const unsigned lanes = knownWidth ? intel.smallestSubGroup : 0;
  return onDriversWord(facts, {.fp32Lanes = lanes, .fp16Lanes = 2 * lanes});
}

}  // namespace

Processor processorOf(const DeviceFacts& facts, const HardwareFacts& hardware) {
  if (facts.simulated) return {};
  if (facts.isCpu()) return hostProcessor(facts, hardware.cpu);
  const GpuModel model = gpuModelOf(facts, hardware);
  if (facts.nvidiaCapability != 0) {
    return nvidiaProcessor(facts, hardware.nvml.value_or(NvmlFacts{}), ratesOf(model));
  }
  if (facts.vendorId == kAmdVendor) return amdProcessor(facts, hardware, model);
  if (facts.vendorId == kIntelVendor) return intelProcessor(facts, hardware, model);
  // Mesa gives every such card a clock of 512 MHz, and nouveau has none in sysfs.
  if (facts.vendorId == kNvidiaVendor) return {.doubt = "only NVIDIA's driver gives its clock"};
  return {.doubt = kUnknownArchitecture};
}

}  // namespace clgauge
