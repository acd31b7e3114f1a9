#include <gmock/gmock.h>

#include "support/three_rows.hpp"

namespace clgauge::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Measured withVictim(const Environment& faults, const Words& flags = {}) {
  return measure(kThreeRows, inTheVictim(faults), flags);
}

void expectOnlyTheVictimFailed(const Measured& run, const std::string& reason) {
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_EQ(run.omitted(kVictim).status, OmissionStatus::Failed);
  EXPECT_THAT(run.omitted(kVictim).reason, HasSubstr(reason));
  EXPECT_EQ(run.result.rows.size(), 2U);
  EXPECT_TRUE(run.result.complete);
}

TEST(DriverFaults, OneDroppedLaunchFailsItsRow) {
  expectOnlyTheVictimFailed(withVictim({{"ACTION", "skip"}}), "wrong result");
}

TEST(DriverFaults, ARefusedLaunchNamesTheCallAndTheError) {
  expectOnlyTheVictimFailed(withVictim({{"ACTION", "refuse"}}),
                            "clEnqueueNDRangeKernel: CL_OUT_OF_RESOURCES");
}

TEST(DriverFaults, ANegativeEventStatusIsNamed) {
  expectOnlyTheVictimFailed(withVictim({{"ACTION", "end_badly"}}), "status: CL_OUT_OF_RESOURCES");
}

// A build outlasts the warm-up, so this row's launches 3, 4 and 5 are its three repetitions.
TEST(DriverFaults, AFailureInAnyOneRepetitionFailsTheRow) {
  const std::string build = "ocl_kernel/source:short/cache:cached";
  for (const std::string launch : {"3", "4", "5", "6"}) {
    const Measured run =
        measure(filterFor({build, kAfter}),
                withFaults({{"ACTION", "refuse"}, {"KERNEL", "clgauge_probe"}, {"AT", launch}}),
                {"--benchmark_min_time=0.001"});
    const bool reached = launch != "6";
    EXPECT_EQ(run.exitCode, reached ? 1 : 0) << launch << run;
    EXPECT_EQ(run.result.rows.size(), reached ? 1U : 2U);
  }
}

TEST(DriverFaults, ADriverThatRunsNoKernelAtAllGivesNoFigure) {
  const Measured run = measure(filterFor(sampleRows()), withFaults({{"NO_KERNELS", "1"}}));
  EXPECT_EQ(run.exitCode, 1);
  for (const Row& row : run.result.rows) ADD_FAILURE() << row.name << " gave a figure";
}

TEST(DriverFaults, NoContextAtAllIsNoDevice) {
  const Measured run = withVictim({{"ACTION", "no_context"}});
  EXPECT_EQ(run.exitCode, 3);
  EXPECT_THAT(run.errors, HasSubstr("CL_DEVICE_NOT_AVAILABLE"));
}

TEST(DriverFaults, AKernelThatDoesNotBuildFailsWithTheLog) {
  const Measured run =
      measure(kThreeRows, withFaults({{"REPLACE", "uintv sum = 0;\n  FOR_EACH_ACCESS"},
                                      {"WITH", "the_compiler_fell_over"}}));
  expectOnlyTheVictimFailed(run, "the_compiler_fell_over");
}

TEST(DriverFaults, FoldedWorkFailsAndSaysSo) {
  const Measured run = measure(
      kBefore,
      withFaults({{"REPLACE", "#pragma unroll 1\n  for (uint trip = 0; trip < trips; ++trip)"},
                  {"WITH", "for (uint c = 0; c < CHAINS; ++c) x[c] += LINKS * trips;\nif (0)"}}));
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_THAT(run.omitted(kBefore).reason, HasSubstr("folded"));
}

class WrongTimestamps : public testing::TestWithParam<const char*> {};

TEST_P(WrongTimestamps, GiveWayToTheHostClock) {
  const std::string queued = "ocl_queue/span:queued_to_start";
  const Measured run = measure(filterFor({kBefore, queued}), withFaults({{"STAMPS", GetParam()}}));
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(run.result.fact("timer"), "host");
  EXPECT_EQ(run.row(kBefore).timer, "host");
  EXPECT_THAT(run.errors, HasSubstr("timing by the host clock"));
  EXPECT_EQ(run.errors.find("timing by"), run.errors.rfind("timing by"));
  EXPECT_EQ(run.omitted(queued).status, OmissionStatus::Unsupported);
  // However busy the machine, no core does more than 2 x 4 lanes of FMA a cycle at this width.
  const double impossible = 4 * 16 * 7.0 * std::stod(run.result.fact("reported_compute_units"));
  EXPECT_LT(run.row(kBefore).median, impossible);
}

INSTANTIATE_TEST_SUITE_P(DriverFaults, WrongTimestamps,
                         testing::Values("zero", "one_nanosecond", "ten_milliseconds", "reversed",
                                         "microseconds", "slow_ticks", "fast_ticks", "unavailable",
                                         "no_queue", "five_percent_slow", "five_percent_fast"),
                         [](const auto& test) { return std::string(test.param); });

// The victim's launches are short at this size, so a small error shows only on the probe after it.
TEST(DriverFaults, TimestampsThatGoWrongMidRunAreNoticedInThatRow) {
  for (const std::string fault : {"one_nanosecond", "five_percent_slow"}) {
    const Measured run = withVictim({{"ACTION", "break_stamps"}, {"STAMPS", fault}});
    ASSERT_EQ(run.exitCode, 0) << run;
    EXPECT_EQ(run.result.fact("timer"), "host");
    EXPECT_EQ(run.row(kBefore).timer, "");
    EXPECT_EQ(run.row(kVictim).timer, "host") << fault;
    EXPECT_EQ(run.row(kVictim).repetitions, 3U);
  }
}

TEST(DriverFaults, TransfersThatEndEarlyAreTimedByTheHostAndKernelsAreNot) {
  for (const auto& [row, perMille] : {std::pair("bspeed_download/bytes:4096/pinned:1", "1"),
                                      std::pair("bspeed_readback/bytes:4096/pinned:0", "50"),
                                      std::pair("bspeed_download/bytes:4194304/pinned:0", "100"),
                                      std::pair("gmem_copybw", "10")}) {
    const Measured run = measure(
        filterFor({row, kBefore}),
        withFaults({{"STAMPS", "early_transfers"}, {"PER_MILLE", perMille}}), {"--max_memory=80M"});
    ASSERT_EQ(run.exitCode, 0) << run;
    EXPECT_EQ(run.row(row).timer, "host") << row;
    EXPECT_EQ(run.row(kBefore).timer, "");
    EXPECT_THAT(run.result.fact("warnings"), HasSubstr(row));
  }
}

TEST(DriverFaults, InsistingOnWrongEventsGivesNoFigure) {
  const Measured run =
      measure(kBefore, withFaults({{"STAMPS", "microseconds"}}), {"--timer=event"});
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.result.rows, IsEmpty());
  EXPECT_EQ(run.omitted(kBefore).code, ReasonCode::WrongEvents);
}

TEST(DriverFaults, TheHostTimerCanBeAskedFor) {
  const Measured run = measure(kBefore, {}, {"--timer=host"});
  EXPECT_EQ(run.exitCode, 0);
  EXPECT_EQ(run.result.fact("timer"), "host");
  EXPECT_THAT(run.errors, Not(HasSubstr("host clock")));
}

TEST(DriverFaults, ADeviceThatSlowsDownMidRunIsWarnedOf) {
  const Measured run =
      measure(filterFor({kVictim, kAfter}), withFaults({{"SLOWER_AFTER", "read_tiles"}}),
              {"--benchmark_min_warmup_time=1"});
  EXPECT_EQ(run.exitCode, 0);
  EXPECT_THAT(run.result.warnings,
              testing::Contains(testing::Field(&Warning::code, WarningCode::Drift)));
}

TEST(DriverFaults, AKernelsOwnGroupLimitIsKept) {
  const Words rows = {kVictim, "gmem_writebw_strided/stride:2", "lmem_readbw/width:4",
                      "tex_readbw/width:4"};
  const Measured run =
      measure(filterFor(rows), withFaults({{"GPU_FROM", "0"}, {"KERNEL_GROUP_LIMIT", "12"}}));
  ASSERT_EQ(run.exitCode, 0) << run;
  for (const auto& row : rows) EXPECT_THAT(run.row(row).label, HasSubstr("groups of 8"));
}

TEST(DriverFaults, AFailedAllocationIsMeasuredSmaller) {
  const std::string fixedSize = "bspeed_download/bytes:4194304/pinned:0";
  for (const std::string atFirstUse : {"", "1"}) {
    const Measured run =
        measure(filterFor({fixedSize, kVictim}),
                withFaults({{"ALLOCATION_LIMIT", "3000000"}, {"AT_FIRST_USE", atFirstUse}}));
    ASSERT_EQ(run.exitCode, 0) << run;
    EXPECT_THAT(run.row(kVictim).label, HasSubstr("little memory"));
    EXPECT_TRUE(run.row(kVictim).mayFitCache);
    EXPECT_THAT(run.result.warnings,
                testing::Contains(testing::Field(&Warning::code, WarningCode::RefusedMemory)));
    EXPECT_EQ(run.omitted(fixedSize).code, ReasonCode::RefusedMemory);
    EXPECT_THAT(run.omitted(fixedSize).reason,
                AllOf(HasSubstr("too little memory"), HasSubstr("ALLOCATION_FAILURE")));
  }
}

}  // namespace
}  // namespace clgauge::test
