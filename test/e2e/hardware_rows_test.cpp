#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bench/execution/code_layout.hpp"
#include "common/text.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

// No result can show that a compiler made vectors of the chains, or merged their instructions.
TEST(HardwareRows, TheLongLoopHasTheInstructionsThatItCounts) {
  const TemporaryFolder folder;
  const Measured run = measure("^icache/bytes:8192/", {},
                               {"--benchmark_dry_run", "--dump=" + folder.path().string()});
  ASSERT_EQ(run.result.rows.size(), 1U) << run;
  const double counted = codeLayout({.type = DeviceType::Cpu, .nativeFloatWidth = 4}, 8192).blocks *
                         CodeLayout::kBlockInstructions;
  const std::string listing = readFile(folder.path() / "icache/bytes=8192/run_integers.s");
  double found = 0;
  for (const std::string& line :
       split(listing.substr(0, listing.find("; All of the code")), '\n')) {
    for (const char* operation : {"add", "sub", "xor", "eor", "lea"}) {
      if (trimmed(line).starts_with(operation)) ++found;
    }
  }
  EXPECT_NEAR(found, counted, 0.04 * counted);
}

// A label ends in a colon, and an address is in square brackets, for x86 and for Arm.
std::ptrdiff_t mostAccessesBetweenLabels(const std::string& listing) {
  std::ptrdiff_t most = 0;
  for (const std::string& block : split(listing, ':')) {
    most = std::max(most, std::ranges::count(block, '['));
  }
  return most;
}

TEST(HardwareRows, ACpuMakesEachNarrowAccessToLocalMemoryOnItsOwn) {
  constexpr int kSlots = 32;
  const TemporaryFolder folder;
  const Measured run = measure("^lmem_(read|write)bw/width:[12]/", {},
                               {"--benchmark_dry_run", "--dump=" + folder.path().string()});
  ASSERT_EQ(run.result.rows.size(), 4U) << run;
  for (const char* access : {"read", "write"}) {
    for (const int width : {1, 2}) {
      const std::string file = fmt::format("lmem_{0}bw/width={1}/{0}_local.s", access, width);
      EXPECT_GE(mostAccessesBetweenLabels(readFile(folder.path() / file)), kSlots) << file;
    }
  }
}

TEST(HardwareRows, TheLongLoopOfAGpuIsRightAndChecked) {
  const std::string row = "icache/bytes:4096";
  const Environment asAmd = {{"GPU_FROM", "0"}, {"INFO_4097", "4098"}};  // the vendor's ID
  EXPECT_GT(measure(filterFor({row}), withFaults(asAmd), {"--benchmark_dry_run"}).row(row).median,
            0);
  Environment halfTheLinks = asAmd;
  halfTheLinks["REPLACE"] = "TWO_LINKS TWO_LINKS";
  EXPECT_EQ(measure(filterFor({row}), withFaults(halfTheLinks), {"--benchmark_dry_run"})
                .omitted(row)
                .code,
            ReasonCode::WrongResult);
}

TEST(HardwareRows, OnlyAGpuRunsAnEmptyKernelBeforeALaunchAndThatIsNotTimed) {
  for (const bool onGpu : {false, true}) {
    const TemporaryFolder folder;
    const Measured run =
        measure("^maxspflops/width:4/", withFaults({{"GPU_FROM", onGpu ? "0" : "1"}}),
                {"--benchmark_dry_run", "--dump=" + folder.path().string()});
    ASSERT_EQ(run.result.rows.size(), 1U) << run;
    const std::filesystem::path row = folder.path() / "maxspflops/width=4";
    EXPECT_EQ(std::filesystem::exists(row / "lead_in.launch"), onGpu);
    EXPECT_THAT(readFile(row / "timed.jsonl"), testing::Not(testing::HasSubstr("lead_in")));
  }
}

TEST(HardwareRows, AGpuThatCannotBuildTheEmptyKernelIsStillMeasured) {
  const Measured run =
      measure("^(maxspflops/width:4|app_fft/transforms:8)/",
              withFaults({{"GPU_FROM", "0"}, {"REPLACE", "void lead_in("}, {"WITH", "mistake("}}),
              {"--benchmark_dry_run"});
  EXPECT_EQ(run.result.rows.size(), 2U) << run;
  EXPECT_EQ(run.result.fact("timer"), "host");
}

TEST(HardwareRows, ABarrierThatIsLeftOutIsCaught) {
  const Measured run =
      measure("^barrier/items:64/",
              withFaults({{"REPLACE", "step;          \\\n  barrier(CLK_LOCAL_MEM_FENCE);"},
                          {"WITH", "step;"}}),
              {"--benchmark_dry_run"});
  EXPECT_EQ(run.omitted("barrier/items:64").code, ReasonCode::WrongResult) << run;
}

}  // namespace
}  // namespace clgauge::test
