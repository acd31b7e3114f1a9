#include <gmock/gmock.h>

#include "support/measure.hpp"

namespace clgauge::test {
namespace {

TEST(Memory, AMapThatCopiesNothingGivesNoRate) {
  const Measured run = measure("bspeed_map/.*/pinned:0", {}, {"--max_memory=256M"});
  ASSERT_EQ(run.exitCode, 4) << run;
  ASSERT_EQ(run.result.omitted.size(), 2U) << run;
  for (const Omission& row : run.result.omitted) {
    EXPECT_THAT(row.reason, testing::StartsWith("nothing is copied"));
  }
}

TEST(Memory, SetsThatAreNoPowerOfTwoAreCheckedAndThoseTooLargeAreUnsupported) {
  const Measured run = measure("(cache_readbw|gmem_latency)/bytes:(6144|12582912|25165824)/", {},
                               {"--benchmark_dry_run"});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(run.result.rows.size(), 4U);
  EXPECT_EQ(run.omitted("gmem_latency/bytes:25165824").status, OmissionStatus::Unsupported);
  EXPECT_THAT(run.result.summary, testing::IsEmpty());
}

TEST(Memory, TheTransferSweepGivesTheBusLatency) {
  const Measured run =
      measure("bspeed_readback/.*/pinned:1", {}, {"--benchmark_dry_run", "--max_memory=64K"});
  ASSERT_EQ(run.exitCode, 0) << run;
  const Headline* latency = run.result.findHeadline("bspeed_readback_latency");
  ASSERT_NE(latency, nullptr) << run;
  EXPECT_NEAR(1e3 * latency->value / run.row("bspeed_readback/bytes:1024/pinned:1").realTime, 1,
              1e-6);
}

}  // namespace
}  // namespace clgauge::test
