#include <gmock/gmock.h>

#include "common/text.hpp"
#include "metric/metric.hpp"
#include "support/every_check.hpp"

namespace clgauge::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

TEST(Catalogue, EveryMetricRunsOnPocl) {
  const Measured run = measure(filterFor(firstRows()), {}, {"--benchmark_dry_run"});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(run.result.rows.size() + run.result.omitted.size(), firstRows().size());
  for (const Metric& metric : catalogue()) {
    if (!metric.isLevel0()) continue;
    EXPECT_GT(run.row(RowName{metric.name, metric.rows[0].parameters}.brief()).median, 0);
  }
}

TEST(Catalogue, TheLayoutsForAGpuAreRightToo) {
  const Measured run = measure(filterFor(sampleRows()),
                               withFaults({{"GPU_FROM", "0"}, {"MEMORY_LIMIT", "16777216"}}),
                               {"--benchmark_dry_run"});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(run.result.fact("device_type"), "GPU");
  EXPECT_THAT(run.row("gmem_readbw/width:1").variant, HasSubstr("groups of"));
  EXPECT_THAT(run.row("gmem_readbw/width:1").variant, Not(testing::EndsWith("groups of 1")));
}

TEST(Catalogue, EveryCheckCatchesWorkThatWasNotDone) {
  expectEveryCheckToCatch("skip", sampleRows());
}

TEST(Catalogue, EveryCheckCatchesHalfTheWork) { expectEveryCheckToCatch("halve", sampleRows()); }

TEST(Catalogue, EveryCheckCatchesTwoResultsSwapped) {
  expectEveryCheckToCatch("swap", sampleRows());
}

TEST(Catalogue, EveryCheckCatchesTwoTopBitsFlipped) {
  expectEveryCheckToCatch("flip_top_bits", sampleRows());
}

TEST(Catalogue, EveryMetricThatMovesDataCatchesItOutOfPlace) {
  expectEveryCheckToCatch("stir", movingData(sampleRows()));
}

TEST(Catalogue, EveryWorkingSetIsShownToHaveNoTwoAddressesAlike) {
  expectNoFigure({{"ALIAS", "within"}}, leavingTheCaches(sampleRows()), {"--benchmark_dry_run"});
}

// PoCL maps without copying, so the tests above find these rows unsupported.
TEST(Catalogue, MappingIsMeasuredAndCheckedWhereItCopies) {
  const std::string rows = "^bspeed_map/.*pinned:0";
  const Words roomy = {"--max_memory=160M"};
  EXPECT_EQ(measure(rows, withFaults({{"MAPPING_COPIES", "1"}}), roomy).result.rows.size(), 2U);
  for (const std::string action : {"skip", "halve", "swap"}) {
    const Measured run = measure(
        rows, withFaults({{"MAPPING_COPIES", "1"}, {"ACTION", action}, {"FROM", "10"}}), roomy);
    ASSERT_EQ(run.result.omitted.size(), 2U) << run;
    for (const Omission& row : run.result.omitted)
      EXPECT_THAT(row.code, testing::AnyOf(ReasonCode::WrongResult, ReasonCode::MemoryFault))
          << row.reason;
  }
}

TEST(Catalogue, IsListedWithoutADevice) {
  const Outcome run = runBench({"metrics", "--json"}, {{"POCL_DEVICES", "none"}});
  ASSERT_EQ(run.exitCode, 0) << run;
  const auto listing = parseStrictJson(run.output);
  Words level0;
  for (const auto& metric : listing.at("metrics")) {
    EXPECT_NE(metric.at("description"), "");
    EXPECT_NE(metric.at("method"), "");
    if (metric.at("level0") == false) continue;
    level0.push_back(metric.at("name"));
    EXPECT_NE(metric.at("versus_shoc"), "");
  }
  EXPECT_THAT(level0,
              testing::UnorderedElementsAre(
                  "bspeed_download", "bspeed_readback", "maxspflops", "maxdpflops", "gmem_readbw",
                  "gmem_readbw_strided", "gmem_writebw", "gmem_writebw_strided", "lmem_readbw",
                  "lmem_writebw", "tex_readbw", "ocl_kernel", "ocl_queue"));
}

TEST(Catalogue, TheManualsPageIsCurrent) {
  EXPECT_TRUE(runBench({"metrics", "--markdown"}).output ==
              readFile(CLGAUGE_SOURCE_DIR "/docs/metrics.md"))
      << "run: build/bench metrics --markdown > docs/metrics.md";
}

TEST(Catalogue, AFilterSearchesMoreThanTheDefaultRun) {
  const auto listed = [](const std::string& filter) {
    return split(runBench({"--benchmark_list_tests", "--benchmark_filter=" + filter}).output, '\n');
  };
  EXPECT_THAT(listed(""), Contains("gmem_readbw/width:4/manual_time"));
  EXPECT_THAT(listed(""), Not(Contains("gmem_readbw/width:2/manual_time")));
  EXPECT_THAT(listed("gmem_readbw"), Contains("gmem_readbw/width:2/manual_time"));
  EXPECT_THAT(listed("-gmem"), Not(Contains(HasSubstr("gmem"))));
  EXPECT_EQ(listed("all").size(), inAll(allRows()).size() + 1);
}

}  // namespace
}  // namespace clgauge::test
