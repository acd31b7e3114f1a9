#include <gmock/gmock.h>

#include "support/measure.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(CpuPeaks, OneLineOfATableGivesEveryMemoryMetricAPeakThatJudgesNoCpu) {
  const TemporaryFolder folder;
  const auto table = folder.path() / "peaks.csv";
  writeFile(table, "metric,peak,unit\nglobal_memory,90,TB/s\ngmem_copybw,80,TB/s\n");
  const std::string rows =
      filterFor({"gmem_readbw/width:4", "gmem_writebw/width:4", "gmem_copybw"});
  const Measured run = measure(rows, {}, {"--spec=" + table.string(), "--benchmark_dry_run"});
  ASSERT_EQ(run.exitCode, 0) << run;
  for (const char* name : {"gmem_readbw/width:4", "gmem_writebw/width:4"}) {
    const Peak peak = run.row(name).peak.value_or(Peak());
    EXPECT_EQ(peak.value, 90'000);
    EXPECT_EQ(peak.passMark, 0);
  }
  EXPECT_EQ(run.row("gmem_copybw").peak.value_or(Peak()).value, 80'000);
  EXPECT_THAT(run.output,
              testing::AllOf(HasSubstr("! gmem_copybw"), Not(HasSubstr("! gmem_readbw"))));

  const Measured onGpu = measure(rows, withFaults({{"GPU_FROM", "0"}}),
                                 {"--spec=" + table.string(), "--benchmark_dry_run"});
  EXPECT_THAT(onGpu.output, HasSubstr("! gmem_readbw"));
}

}  // namespace
}  // namespace clgauge::test
