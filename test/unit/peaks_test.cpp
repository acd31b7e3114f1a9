#include "device/peaks.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/run.hpp"

namespace clgauge::test {
namespace {

using enum Resource;
using enum PeakKind;

struct Machine {
  DeviceFacts facts;
  HardwareFacts hardware;
  std::optional<double> measuredMhz;

  std::optional<Peak> peak(Resource resource) const {
    return peakOf(resource, facts, hardware, measuredMhz);
  }
  std::optional<unsigned> units() const { return trustedComputeUnits(facts, hardware); }
};

void expectPeak(const Machine& machine, Resource resource, double value, PeakKind kind) {
  const Peak peak = machine.peak(resource).value_or(Peak{});
  EXPECT_NEAR(peak.value, value, 0.5) << peak.source;
  EXPECT_EQ(peak.kind, kind) << peak.source;
  EXPECT_LT(peak.source.size(), 45U) << peak.source;
}

DeviceFacts gpu(unsigned units, unsigned mhz, unsigned capability = 0) {
  return {.type = DeviceType::Gpu,
          .computeUnits = units,
          .clockMhz = mhz,
          .nvidiaCapability = capability};
}

constexpr NvmlFacts kH100{16'896, 1980, 5120, 2619, {5, 16}, 5};

Machine h100(const NvmlFacts& nvml = kH100) { return {gpu(132, 1980, 90), {.nvml = nvml}, 1978}; }

Machine host(const HostCpu& cpu) {
  return {{.type = DeviceType::Cpu,
           .computeUnits = cpu.onlineThreads,
           .clockMhz = 2445,
           .sharesHostMemory = true},
          {.cpu = cpu},
          3000};
}

Machine zen3() { return host({"AuthenticAMD", 25, 1, true, false, true, 2, 2, 2}); }

TEST(Peaks, H100) {
  expectPeak(h100(), GlobalMemory, 3352, Hardware);
  expectPeak(h100(), LocalMemory, 33'454, Hardware);
  expectPeak(h100(), Bus, 63, Hardware);
  expectPeak(h100(), BusBothWays, 126, Hardware);
  expectPeak(h100(), Fp32, 66'908, Hardware);
  expectPeak(h100(), Fp64, 33'454, Hardware);
  EXPECT_FALSE(h100().peak(None));
  EXPECT_EQ(h100().units(), 132U);
}

TEST(Peaks, H100BeyondFp32) {
  expectPeak(h100(), Fp16, 133'816, Hardware);
  expectPeak(h100(), Int32, 33'454, Hardware);
  expectPeak(h100(), Dot8, 133'816, Hardware);
  expectPeak(h100(), MatrixFp16, 1'070'531, Hardware);
  expectPeak(h100(), MatrixTf32, 535'265, Hardware);
  expectPeak(h100(), MatrixFp64, 66'908, Hardware);
  expectPeak(h100(), Matrix8Bit, 2'141'061, Hardware);
}

TEST(Peaks, OtherNvidiaCardsMatchTheirDataSheets) {
  expectPeak(h100({16'896, 1980, 6016, 3201}), GlobalMemory, 4814, Hardware);  // H200
  const Machine a100{gpu(108, 1410, 80), {.nvml = NvmlFacts{6912, 1410, 5120, 1215, {4, 16}, 4}}};
  expectPeak(a100, Fp32, 19'492, Hardware);
  expectPeak(a100, Fp64, 9746, Hardware);
  expectPeak(a100, Fp16, 77'967, Hardware);
  expectPeak(a100, MatrixFp16, 311'869, Hardware);
  expectPeak(a100, MatrixFp64, 19'492, Hardware);
  expectPeak(a100, Bus, 31.5, Hardware);
  const Machine rtx4090{gpu(128, 2520, 89), {.nvml = NvmlFacts{16'384, 3105, 384, 10'501}}};
  expectPeak(rtx4090, GlobalMemory, 1008, Hardware);
  EXPECT_FALSE(rtx4090.peak(MatrixFp16));
}

TEST(Peaks, ASlowCardKeepsItsPeakAndAnOverclockedOneCannotFail) {
  Machine card = h100();
  card.measuredMhz = 1200;
  expectPeak(card, Fp32, 66'908, Hardware);
  card.measuredMhz = 2200;
  expectPeak(card, Fp32, 74'342, Estimated);
}

// An H100 that NVML gave as 1,980 MHz counted 1,993, and reached 33,678 GFLOP/s.
TEST(Peaks, ACardThatRunsAStepAboveItsMaximumIsHeldToThatStep) {
  Machine card = h100();
  card.measuredMhz = 1982;
  expectPeak(card, Fp64, 33'454, Hardware);
  card.measuredMhz = 1993;
  expectPeak(card, Fp64, 33'708, Hardware);
}

TEST(Peaks, NothingComesFromABadClockOrUnitCount) {
  for (const unsigned wrong : {0U, 1U, 264U, ~0U}) {
    Machine card = h100();
    card.facts.computeUnits = card.facts.clockMhz = wrong;
    expectPeak(card, LocalMemory, 33'454, Estimated);
    EXPECT_FALSE(card.units());
    Machine cpu = zen3();
    cpu.facts.computeUnits = cpu.facts.clockMhz = wrong;
    expectPeak(cpu, Fp32, 192, Estimated);
    EXPECT_FALSE(cpu.units());
  }
  for (const unsigned mhz : {0, 1, 1'980'000}) EXPECT_FALSE(Machine{gpu(132, mhz, 90)}.peak(Fp32));
}

TEST(Peaks, WithoutNvmlOnlyTheProcessorIsEstimated) {
  const Machine card{gpu(132, 1755, 90), {}, 1980};
  expectPeak(card, Fp32, 66'908, Estimated);
  EXPECT_FALSE(card.peak(GlobalMemory) || card.peak(Bus));
}

TEST(Peaks, ANewArchitectureHasOnlyWhatNvmlGives) {
  Machine card = h100();
  card.facts.nvidiaCapability = 990;
  expectPeak(card, Fp32, 66'908, Estimated);
  expectPeak(card, GlobalMemory, 3352, Hardware);
  EXPECT_FALSE(card.peak(Fp64) || card.peak(LocalMemory));
}

TEST(Peaks, APartitionIsNotHeldAgainstTheWholeCard) {
  NvmlFacts nvml = kH100;
  nvml.partitioned = true;
  Machine slice = h100(nvml);
  slice.facts.computeUnits = 16;
  expectPeak(slice, Fp32, 8110, Estimated);
  EXPECT_FALSE(slice.peak(GlobalMemory));
  EXPECT_EQ(slice.units(), 16U);
}

TEST(Peaks, OnlyTheCardsOwnBestLinkCanFailARow) {
  expectPeak(h100({.maxLink = {3, 16}, .cardLinkGeneration = 5}), Bus, 15.75, Estimated);
  expectPeak(h100({.maxLink = {3, 2}, .cardLinkGeneration = 3}), Bus, 2, Estimated);
  EXPECT_FALSE(h100({.maxLink = {4, 1}, .chipToChip = true}).peak(Bus));
  EXPECT_FALSE(h100({.maxLink = {9, 16}}).peak(Bus));
}

TEST(Peaks, AmdCardsMatchTheirDataSheets) {
  const Machine w9100{gpu(44, 930), {.amd = AmdFacts{7, 0, 4, 16, 32, 16}, .pci = {{3, 16}, 1250}}};
  expectPeak(w9100, Fp32, 5238, Estimated);
  expectPeak(w9100, LocalMemory, 5238, Estimated);
  expectPeak(w9100, GlobalMemory, 320, Estimated);
  expectPeak(w9100, Bus, 15.75, Estimated);
  EXPECT_FALSE(w9100.peak(Fp64));
  const Machine mi300x{gpu(304, 2100), {.amd = AmdFacts{9, 4, 4, 16, 32, 256}, .pci = {{}, 1300}}};
  expectPeak(mi300x, Fp32, 163'430, Estimated);
  expectPeak(mi300x, Fp16, 163'430, Estimated);
  expectPeak(mi300x, Fp64, 81'715, Estimated);
  expectPeak(mi300x, GlobalMemory, 5325, Estimated);
  Machine rx7900xtx{gpu(48, 2500), {.amd = AmdFacts{11, 0, 4, 32, 32, 12}, .pci = {{4, 16}, 1250}}};
  expectPeak(rx7900xtx, Fp32, 61'440, Estimated);
  expectPeak(rx7900xtx, GlobalMemory, 960, Estimated);
  rx7900xtx.facts.sharesHostMemory = true;
  EXPECT_FALSE(rx7900xtx.peak(GlobalMemory) || rx7900xtx.peak(Bus));
}

TEST(Peaks, IntelCardsMatchTheirDataSheets) {
  Machine a770{gpu(512, 2400), {.intel = IntelFacts{8, 4, 16, 8}}};
  expectPeak(a770, Fp32, 19'661, Estimated);
  expectPeak(a770, Fp16, 39'322, Estimated);
  expectPeak({gpu(1024, 1600), {.intel = IntelFacts{2, 64, 8, 16}}}, Fp32, 52'429, Estimated);
  EXPECT_FALSE(a770.peak(Fp64) || a770.peak(GlobalMemory));
  a770.facts.computeUnits = 513;
  EXPECT_FALSE(a770.peak(Fp32) || a770.units());
}

TEST(Peaks, ACpuCountsCoresAndTheVectorsThatItMayUse) {
  expectPeak(zen3(), Fp32, 192, Estimated);
  expectPeak(zen3(), Fp64, 96, Estimated);
  EXPECT_FALSE(zen3().peak(GlobalMemory) || zen3().peak(LocalMemory) || zen3().peak(Bus));
  EXPECT_FALSE(zen3().peak(Fp16) || zen3().peak(Int32) || zen3().peak(MatrixFp16));
  Machine xeon = host({"GenuineIntel", 6, 0x8F, true, true, false, 112, 16, 8});
  expectPeak(xeon, Fp32, 1536, Estimated);
  EXPECT_EQ(xeon.units(), 8U);
  xeon.hardware.cpu.hasAvx512 = false;
  expectPeak(xeon, Fp32, 768, Estimated);
}

TEST(Peaks, UnknownStaysUnknown) {
  std::vector<Machine> machines(5, zen3());
  machines[0].measuredMhz.reset();
  machines[1].facts.simulated = true;
  machines[2].hardware.cpu.family = 99;
  machines[3].hardware.cpu.quotaThreads = 0.5;
  machines[4] = {gpu(16, 900), {}, 900};
  for (const Machine& machine : machines) EXPECT_FALSE(machine.peak(Fp32));
  EXPECT_FALSE(machines[1].units());
}

TEST(Topology, CountsTheCoresOfTheUsableThreads) {
  const TemporaryFolder root;
  std::string cpuinfo;
  for (unsigned thread = 0; thread < 4; ++thread) {
    cpuinfo += fmt::format(
        "processor\t: {}\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 143\n"
        "model name\t: Xeon\nphysical id\t: 0\ncore id\t\t: {}\nflags\t\t: fma4 avx512f\nbugs:\n\n",
        thread, thread % 2);
  }
  writeFile(root.path() / "proc/cpuinfo", cpuinfo);
  writeFile(root.path() / "sys/fs/cgroup/cpu.max", "150000 100000\n");
  const HostCpu cpu = readHostCpu({0, 1, 2}, root.path());
  EXPECT_THAT(cpu, testing::FieldsAre("GenuineIntel", 6, 0x8F, false, true, false, 4, 3, 2, 1.5));
  EXPECT_EQ(readHostCpu({0, 2}, root.path()).usableCores, 1U);
  EXPECT_EQ(readHostCpu({0, 9}, root.path()).usableCores, 0U);
}

TEST(Topology, ReadsThisHost) {
  const HostCpu cpu = readHardware({.facts = {.type = DeviceType::Cpu}}).cpu;
  EXPECT_GE(cpu.usableThreads, 1U);
  EXPECT_LE(cpu.usableCores, cpu.usableThreads);
  EXPECT_LE(cpu.usableThreads, cpu.onlineThreads);
}

TEST(Topology, MixedCoresHaveNoModel) {
  const TemporaryFolder root;
  writeFile(root.path() / "proc/cpuinfo",
            "processor\t: 0\nFeatures\t: fp asimd\nCPU implementer\t: 0x41\nCPU part\t: 0xd4f\n\n"
            "processor\t: 1\nFeatures\t: fp asimd\nCPU implementer\t: 0x41\nCPU part\t: 0xd05\n");
  writeFile(root.path() / "sys/devices/system/cpu/cpu0/topology/thread_siblings_list", "0\n");
  writeFile(root.path() / "sys/devices/system/cpu/cpu1/topology/thread_siblings_list", "1\n");
  writeFile(root.path() / "sys/fs/cgroup/cpu.max", "max 100000\n");
  expectPeak(host(readHostCpu({0}, root.path())), Fp32, 96, Estimated);
  EXPECT_FALSE(host(readHostCpu({0, 1}, root.path())).peak(Fp32));
}

TEST(Topology, ACardsLinkIsTheOneAtTheRootPort) {
  const TemporaryFolder root;
  auto function = root.path() / "sys/devices/pci0000:00";
  for (const auto& [name, speed, width] : {std::tuple{"0000:00:01.0", "8.0 GT/s PCIe", "16"},
                                           {"0000:01:00.0", "16.0 GT/s PCIe", "8"},
                                           {"0000:03:00.0", "2.5 GT/s PCIe", "1"}}) {
    function /= name;
    writeFile(function / "max_link_speed", speed);
    writeFile(function / "max_link_width", width);
  }
  writeFile(function / "pp_dpm_mclk", "0: 96Mhz *\n1: 456Mhz \n2: 1249Mhz \n");
  std::filesystem::create_directories(root.path() / "sys/bus/pci/devices");
  std::filesystem::create_symlink(function, root.path() / "sys/bus/pci/devices/0000:03:00.0");
  EXPECT_THAT(readPciCard("0000:03:00.0", root.path()), testing::FieldsAre(PcieLink{3, 8}, 1249));
  EXPECT_THAT(readPciCard("0000:04:00.0", root.path()), testing::FieldsAre(PcieLink{}, 0));
}

}  // namespace
}  // namespace clgauge::test
