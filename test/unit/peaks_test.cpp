#include "peaks/peaks.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "peaks/memory_peaks.hpp"
#include "support/posed_device.hpp"
#include "vendors/products.hpp"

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

constexpr NvmlFacts kH100Facts{16'896, 1980, 5120, 2619, {5, 16}, 5};

Machine h100(const NvmlFacts& nvml = kH100Facts) {
  return {gpu(132, 1980, 90), {.nvml = nvml}, 1978};
}

Machine posed(const std::string& name) {
  return {posedDevice(name).facts(), posedDevice(name).hardware()};
}

Machine host(const HostCpu& cpu) {
  return {{.type = DeviceType::Cpu,
           .computeUnits = cpu.onlineThreads,
           .clockMhz = 2445,
           .nativeFloatWidth = 8,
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
  NvmlFacts nvml = kH100Facts;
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

TEST(Peaks, ANarrowSlotLowersTheBusPeak) {
  Machine card = h100();
  card.hardware.pci.hostLink = {5, 8};
  expectPeak(card, Bus, 31.5, Estimated);
  card.hardware.pci.hostLink = {4, 16};  // as a hypervisor may say
  expectPeak(card, Bus, 63, Hardware);
}

TEST(Peaks, AGh200HasNoBusPeakEvenIfItsDriverDoesNotTellOfNvlink) {
  EXPECT_FALSE(h100({.maxLink = {4, 1}}).peak(Bus));
  Machine card = h100();
  card.facts.vendorId = kNvidiaVendor;
  card.hardware.pci.deviceId = 0x2342;
  EXPECT_FALSE(card.peak(Bus) || card.peak(BusBothWays));
}

TEST(Peaks, ACutDownModelIsNotHeldToItsArchitecture) {
  Machine h800 = h100();
  h800.facts.vendorId = kNvidiaVendor;
  h800.hardware.pci.deviceId = 0x2324;
  expectPeak(h800, Fp32, 66'908, Hardware);
  EXPECT_FALSE(h800.peak(Fp64) || h800.peak(MatrixFp64));
}

TEST(Peaks, TuringHasHalfTheLocalBandwidthAndAnUncheckedRateIsEstimated) {
  expectPeak(posed("nvidia-t4"), LocalMemory, 4070, Hardware);
  expectPeak(posed("nvidia-t4"), Dot8, 32'563, Estimated);
}

TEST(Peaks, ACardThatBoostsNeedsLessOfItsTopClock) {
  const Peak peak = posed("nvidia-rtx3090").peak(Fp32).value_or(Peak());
  EXPECT_NEAR(peak.passMark.value_or(0), 0.7 * 1695 / 2100, 1e-9);
  for (const Resource resource : {Fp32, Fp64, LocalMemory, GlobalMemory, Bus}) {
    EXPECT_FALSE(h100().peak(resource).value_or(Peak()).passMark);
  }
}

TEST(Peaks, ASensorsClockRaisesAStatedClockAndNeverReplacesIt) {
  Machine card = posed("amd-rx7900xtx");
  card.measuredMhz = 800;
  expectPeak(card, Fp32, 58'270, Estimated);
  EXPECT_THAT(card.peak(Fp32).value_or(Peak()).source, testing::HasSubstr("game clock"));
  card.measuredMhz = 2900;
  expectPeak(card, Fp32, 71'270, Estimated);
  card.facts.clockMhz = card.hardware.pci.topClockMhz = 0;
  EXPECT_FALSE(card.peak(Fp32));
}

TEST(Peaks, AnIdleClockNeedsSysfsToCorrectIt) {
  Machine card = posed("amd-rx5700xt");
  card.hardware.pci.topClockMhz = 0;
  EXPECT_FALSE(card.peak(Fp32));
  card = posed("amd-rx6700xt-pal");
  card.hardware.pci.topClockMhz = 2581;
  expectPeak(card, Fp32, 13'215, Estimated);
}

TEST(Peaks, TheKernelNamesAnAmdTargetBeforeTheDriverDoes) {
  Machine card = posed("amd-760m");
  card.facts.name = "gfx1100";
  card.facts.sharesHostMemory = false;
  card.hardware.pci.hostLink = {4, 16};
  EXPECT_TRUE(card.peak(Bus));
  card.hardware.pci.amdTarget = 110'003;
  EXPECT_FALSE(card.peak(Bus));
  card.hardware.pci.amdTarget = 130'000;
  EXPECT_FALSE(card.peak(Fp32));
}

TEST(Peaks, UnderMesaSysfsIdentifiesTheCard) {
  Machine radeon{gpu(1, 0), {.pci = {{3, 16}, 1750, 1340, 0x67DF, 80'003, 36, 256}}};
  radeon.facts.vendorId = kAmdVendor;
  expectPeak(radeon, Fp32, 6175, Estimated);
  expectPeak(radeon, GlobalMemory, 224, Estimated);
  expectPeak(radeon, Bus, 15.75, Estimated);
  EXPECT_FALSE(radeon.units());
  Machine arc{gpu(32, 400), {.pci = {.topClockMhz = 2400, .deviceId = 0x56A0}}};
  arc.facts.vendorId = kIntelVendor;
  arc.facts.globalMemory = 15ULL << 30U;
  expectPeak(arc, Fp32, 19'661, Estimated);
  expectPeak(arc, GlobalMemory, 560, Estimated);
  arc.facts.globalMemory = 7ULL << 30U;
  expectPeak(arc, GlobalMemory, 512, Estimated);
  arc.hardware.pci.topClockMhz = 0;
  EXPECT_FALSE(arc.peak(Fp32));
}

TEST(Peaks, UnderMesaAnIntelFamilyGivesTheEnginesOfASubSlice) {
  Machine tigerLake{gpu(6, 400), {.pci = {.topClockMhz = 1300, .deviceId = 0x9A49}}};
  tigerLake.facts.vendorId = kIntelVendor;
  EXPECT_FALSE(tigerLake.peak(Fp32));
  tigerLake.facts.platformName = "rusticl";
  expectPeak(tigerLake, Fp32, 1997, Estimated);
  EXPECT_FALSE(tigerLake.units());
  for (const unsigned madeUp : {1U, 400U}) {
    tigerLake.facts.computeUnits = madeUp;
    EXPECT_FALSE(tigerLake.peak(Fp32));
  }
}

TEST(Peaks, UnderMesaAnNvidiaCardHasNoClock) {
  Machine card{gpu(68, 512), {.pci = {.hostLink = {3, 16}, .deviceId = 0x1E04}}};
  card.facts.vendorId = kNvidiaVendor;
  EXPECT_FALSE(card.peak(Fp32));
  EXPECT_EQ(whyNoArithmeticPeak(card.facts, card.hardware), "only NVIDIA's driver gives its clock");
  expectPeak(card, Bus, 15.75, Estimated);
}

TEST(Peaks, LocalMemoryOfTheLargestAmdAndIntelCards) {
  expectPeak(posed("amd-mi355x"), LocalMemory, 256 * 256 * 2.4, Estimated);
  expectPeak(posed("amd-mi355x"), LocalMemoryWrites, 256 * 128 * 2.4, Estimated);
  expectPeak(posed("intel-max1100"), LocalMemory, 56 * 256 * 1.55, Estimated);
}

TEST(Peaks, APartOfACardHasItsShareOfTheMemory) {
  Machine part = posed("amd-mi300x");
  part.facts.computeUnits = 38;
  expectPeak(part, GlobalMemory, 5325 / 8.0, Estimated);
  AmdFacts& amd = part.hardware.amd.emplace(part.hardware.amd.value_or(AmdFacts{}));
  for (const auto& [id, units] :
       {std::pair(0x74A5, 38), {0x74A9, 38}, {0x74A2, 10}, {0x75A0, 32}}) {
    amd.deviceId = id;
    part.facts.computeUnits = units;
    expectPeak(part, GlobalMemory, 5325 / 8.0, Estimated);
  }
  amd.deviceId = 0x74FF;
  EXPECT_FALSE(part.peak(GlobalMemory)) << "a model that is not listed may be a partition";

  Machine stack = posed("intel-max1100");
  stack.hardware.intel = IntelFacts{.deviceId = 0x0BD5};
  for (const auto& [units, share] : {std::pair(448, 0.5), {512, 0.5}, {896, 1.0}}) {
    stack.facts.computeUnits = units;
    expectPeak(stack, GlobalMemory, 3277 * share, Estimated);
  }
}

TEST(Peaks, ANewIntelArchitectureGoesByItsSubGroups) {
  Machine card{gpu(96, 2500), {.intel = IntelFacts{2, 6, 8, 16, 99U << 22U}}};
  card.facts.vendorId = kIntelVendor;
  expectPeak(card, Fp32, 7680, Estimated);
  EXPECT_FALSE(card.peak(Fp64) || card.peak(GlobalMemory));
  card.facts.computeUnits = 97;
  EXPECT_FALSE(card.peak(Fp32) || card.units());
}

TEST(Peaks, ACpuCountsCoresAndTheVectorsThatItMayUse) {
  expectPeak(zen3(), Fp32, 192, Estimated);
  expectPeak(zen3(), Fp64, 96, Estimated);
  EXPECT_FALSE(zen3().peak(GlobalMemory) || zen3().peak(Bus));
  EXPECT_FALSE(zen3().peak(Fp16) || zen3().peak(Int32) || zen3().peak(MatrixFp16));
  Machine xeon = host({"GenuineIntel", 6, 0x8F, true, true, false, 112, 16, 8});
  expectPeak(xeon, Fp32, 1536, Estimated);
  EXPECT_EQ(xeon.units(), 8U);
  xeon.hardware.cpu.hasAvx512 = false;
  expectPeak(xeon, Fp32, 768, Estimated);
}

TEST(Peaks, ACpusLocalMemoryIsItsFirstCache) {
  expectPeak(zen3(), LocalMemory, 384, Estimated);
  expectPeak(zen3(), LocalMemoryWrites, 192, Estimated);
  Machine xeon = host({"GenuineIntel", 6, 0x8F, true, true, false, 112, 16, 8});
  expectPeak(xeon, LocalMemory, 3072, Estimated);
  xeon.hardware.cpu.hasAvx512 = false;
  expectPeak(xeon, LocalMemory, 2304, Estimated);
  const Machine cascadeLake = host({"GenuineIntel", 6, 0x55, true, true, false, 8, 8, 4});
  expectPeak(cascadeLake, LocalMemoryWrites, 768, Estimated);
  EXPECT_FALSE(cascadeLake.peak(Fp32));
  xeon.facts.nativeFloatWidth = 1;
  EXPECT_FALSE(xeon.peak(LocalMemory) || xeon.peak(LocalMemoryWrites));
}

using SlotNames = std::vector<std::pair<std::string, std::string>>;

// A machine with a module in each of these slots, and one empty slot. `odd` changes every module.
Machine withModules(const SlotNames& slots, const std::string& odd = "RANK=2",
                    const std::string& cache = "32768K") {
  const TemporaryFolder root;
  std::string record =
      "I:123\nE:MEMORY_DEVICE_99_PRESENT=0\nE:MEMORY_DEVICE_99_LOCATOR=ChannelZ\nE:MEMORY_DEVICE_"
      "\n";
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    for (const std::string& field :
         Words{"LOCATOR=" + slots[slot].first, "BANK_LOCATOR=" + slots[slot].second,
               "FORM_FACTOR=DIMM", "DATA_WIDTH=64", "SPEED_MTS=3600", "CONFIGURED_SPEED_MTS=3200",
               odd}) {
      record += fmt::format("E:MEMORY_DEVICE_{}_{}\n", slot, field);
    }
  }
  writeFile(root.path() / "run/udev/data/+dmi:id", record);
  for (const int thread : {0, 1, 2, 3}) {
    const auto folder =
        root.path() / fmt::format("sys/devices/system/cpu/cpu{}/cache/index3", thread);
    writeFile(folder / "size", cache + "\n");
    writeFile(folder / "shared_cpu_list", thread < 2 ? "0-1\n" : "2-3\n");
  }
  Machine machine = zen3();
  machine.hardware.cpu.virtualMachine = false;
  machine.hardware.hostMemory = readHostMemory(root.path());
  return machine;
}

TEST(Peaks, ACpusMemoryCountsTheChannelsThatHaveAModule) {
  const std::vector<SlotNames> twoChannels = {
      {{"DIMM 0", "P0 CHANNEL A"}, {"DIMM 1", "P0 CHANNEL A"}, {"DIMM 1", "P0 CHANNEL B"}},
      {{"ChannelA-DIMM0", "BANK 0"}, {"ChannelA-DIMM1", "BANK 1"}, {"ChannelB-DIMM0", "BANK 2"}},
      {{"Controller0-ChannelA-DIMM0", "BANK 0"}, {"Controller1-ChannelA-DIMM0", "BANK 0"}},
      {{"P1-DIMMA1", "P0_Node0_Channel0_Dimm0"},
       {"P1-DIMMA2", "P0_Node0_Channel0_Dimm1"},
       {"P2-DIMMA1", "P1_Node1_Channel0_Dimm0"}},
      {{"DIMM 0", "CHANNEL A"}, {"DIMM 0", "CHANNEL A"}},
      {{"DIMM_A1", ""}, {"DIMM_A2", ""}}};
  for (const SlotNames& slots : twoChannels) {
    SCOPED_TRACE(slots.front().first + slots.front().second);
    expectPeak(withModules(slots), GlobalMemory, 51.2, Estimated);
  }
  expectPeak(withModules(twoChannels[0], "CONFIGURED_SPEED_MTS=1800"), GlobalMemory, 57.6,
             Estimated);
  EXPECT_FALSE(withModules(twoChannels[0]).peak(Bus));
}

TEST(Peaks, ACpusMemoryHasNoPeakWhereOneCouldBeTooLow) {
  const SlotNames slots = {{"A1", ""}, {"A2", ""}};
  std::vector<Machine> machines = {withModules(slots),
                                   withModules({}),
                                   withModules({{"DIMM 0", ""}}),
                                   withModules(slots, "FORM_FACTOR=Row Of Chips"),
                                   withModules(slots, "CONFIGURED_SPEED_MTS=1"),
                                   withModules(slots, "RANK=2", "589824K")};
  ASSERT_TRUE(machines[0].peak(GlobalMemory));
  machines[0].hardware.cpu.virtualMachine = true;
  for (const Machine& machine : machines) {
    EXPECT_FALSE(machine.peak(GlobalMemory));
    EXPECT_NE(whyNoCpuMemoryPeak(machine.facts, machine.hardware), "");
  }
}

TEST(Peaks, ACpusPeakDoesNotFollowAClockThatIsHeldDown) {
  Machine cpu = zen3();
  cpu.measuredMhz = 400;
  expectPeak(cpu, Fp32, 64 * 2.445, Estimated);
  for (const unsigned stated : {0, 400}) {
    cpu.facts.clockMhz = stated;
    expectPeak(cpu, Fp32, 64 * 2, Estimated);
  }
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
  writeFile(root.path() / "proc/self/cgroup", "0::/\n");
  writeFile(root.path() / "sys/fs/cgroup/cpu.max", "150000 100000\n");
  const HostCpu cpu = readHostCpu({0, 1, 2}, root.path());
  EXPECT_THAT(cpu, testing::FieldsAre("GenuineIntel", 6, 0x8F, false, true, false, 4, 3, 2, 1.5));
  EXPECT_EQ(readHostCpu({0, 2}, root.path()).usableCores, 1U);
  EXPECT_EQ(readHostCpu({0, 9}, root.path()).usableCores, 0U);
}

TEST(Topology, AQuotaAppliesAtEveryLevelOfTheCgroup) {
  const TemporaryFolder root;
  const auto groups = root.path() / "sys/fs/cgroup";
  writeFile(root.path() / "proc/self/cgroup", "0::/slurm/job/step\n");
  writeFile(groups / "slurm/cpu.max", "800000 100000\n");
  writeFile(groups / "slurm/job/cpu.max", "50000 100000\n");
  writeFile(groups / "slurm/job/step/cpu.max", "max 100000\n");
  EXPECT_EQ(readHostCpu({}, root.path()).quotaThreads, 0.5);

  writeFile(root.path() / "proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/job\n");
  for (const auto& [group, quota] : {std::pair("job", "200000"), {"other", "1000"}, {"", "-1"}}) {
    writeFile(groups / "cpu" / group / "cpu.cfs_quota_us", quota);
    writeFile(groups / "cpu" / group / "cpu.cfs_period_us", "100000");
  }
  EXPECT_EQ(readHostCpu({}, root.path()).quotaThreads, 2);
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

struct Function {
  const char* address;
  const char* vendor;
  const char* speed;
  const char* width;
  const char* currentWidth = "1";
};

// Lays out functions from the root port down, and gives the folder of the last.
std::filesystem::path layOut(const std::filesystem::path& root,
                             const std::vector<Function>& functions) {
  auto folder = root / "sys/devices/pci0000:00";
  std::filesystem::create_directories(root / "sys/bus/pci/devices");
  for (const Function& function : functions) {
    folder /= function.address;
    writeFile(folder / "vendor", function.vendor);
    writeFile(folder / "max_link_speed", function.speed);
    writeFile(folder / "max_link_width", function.width);
    writeFile(folder / "current_link_speed", "2.5 GT/s PCIe");
    writeFile(folder / "current_link_width", function.currentWidth);
    std::filesystem::create_symlink(folder, root / "sys/bus/pci/devices" / function.address);
  }
  return folder;
}

PcieLink hostLinkAmong(const std::vector<Function>& functions) {
  const TemporaryFolder root;
  layOut(root.path(), functions);
  return readPciCard(functions.back().address, root.path()).hostLink;
}

TEST(PciCard, ItsLinkIsTheNarrowestBetweenItsEdgeAndTheHost) {
  const Function port = {"0000:00:01.0", "0x1022", "8.0 GT/s PCIe", "16"};
  EXPECT_EQ(hostLinkAmong({port,
                           {"0000:01:00.0", "0x8086", "16.0 GT/s PCIe", "8"},
                           {"0000:02:01.0", "0x8086", "2.5 GT/s PCIe", "1"},
                           {"0000:03:00.0", "0x8086", "2.5 GT/s PCIe", "1"}}),
            (PcieLink{3, 8}));
  const Function card = {"0000:03:00.0", "0x10de", "16.0 GT/s PCIe", "16", "8"};
  for (const auto& [uplink, expected] : {std::pair("4", PcieLink{3, 4}), {"16", PcieLink{3, 8}}}) {
    EXPECT_EQ(hostLinkAmong({port,
                             {"0000:01:00.0", "0x10b5", "8.0 GT/s PCIe", uplink},
                             {"0000:02:01.0", "0x10b5", "8.0 GT/s PCIe", "8"},
                             card}),
              expected);
  }
  EXPECT_FALSE(hostLinkAmong({{"0000:00:01.0", "0x1b36", "2.5 GT/s PCIe", "1"}, card}).known());
}

TEST(PciCard, ReadsWhatAmdgpuAndKfdSay) {
  const TemporaryFolder root;
  const auto card = layOut(root.path(), {{"0002:c1:00.0", "0x1002", "16.0 GT/s PCIe", "16"}});
  writeFile(card / "device", "0x740f\n");
  writeFile(card / "pp_dpm_mclk", "0: 400Mhz *\n1: 1600Mhz \n");
  writeFile(card / "pp_dpm_sclk", "S: 19Mhz *\n0: 500Mhz \n1: 1700Mhz \n");
  const auto nodes = root.path() / "sys/class/kfd/kfd/topology/nodes";
  writeFile(nodes / "0/properties", "simd_count 0\nsimd_per_cu 0\nlocation_id 0\n");
  const std::string place = "simd_per_cu 4\ngfx_target_version 90010\nlocation_id 49408\n";
  writeFile(nodes / "1/properties", "simd_count 416\n" + place + "domain 2\n");
  writeFile(nodes / "1/mem_banks/0/properties", "heap_type 1\nwidth 4096\n");
  writeFile(nodes / "2/properties", "simd_count 440\n" + place + "domain 3\n");
  EXPECT_THAT(readPciCard("0002:c1:00.0", root.path()),
              testing::FieldsAre(PcieLink{}, 1600, 1700, 0x740F, 90'010, 104, 4096));
  EXPECT_THAT(readPciCard("0000:04:00.0", root.path()),
              testing::FieldsAre(PcieLink{}, 0, 0, 0, 0, 0, 0));
}

TEST(PciCard, ReadsIntelsTopClockUnderEitherKernelDriver) {
  for (const char* file : {"drm/card1/gt_RP0_freq_mhz", "tile0/gt0/freq0/rp0_freq"}) {
    const TemporaryFolder root;
    writeFile(root.path() / "sys/bus/pci/devices/0000:03:00.0" / file, "2450\n");
    EXPECT_EQ(readPciCard("0000:03:00.0", root.path()).topClockMhz, 2450U);
  }
}

TEST(PciCard, AnAmdCardsDomainIsFoundOrLeftUnknown) {
  const TemporaryFolder root;
  const auto functions = root.path() / "sys/bus/pci/devices";
  EXPECT_EQ(withAmdDomain("0000:01:00.0", root.path()), "0000:01:00.0");
  writeFile(functions / "0000:01:00.0/vendor", "0x15b3\n");
  writeFile(functions / "0001:01:00.0/vendor", "0x1002\n");
  EXPECT_EQ(withAmdDomain("0000:01:00.0", root.path()), "0001:01:00.0");
  writeFile(functions / "0002:01:00.0/vendor", "0x1002\n");
  EXPECT_EQ(withAmdDomain("0000:01:00.0", root.path()), "");
}

}  // namespace
}  // namespace clgauge::test
