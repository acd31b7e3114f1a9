#include <gmock/gmock.h>

#include <set>

#include "common/text.hpp"
#include "results/row_name.hpp"
#include "support/every_check.hpp"

// Too slow, or in need of too much, for the everyday suite. .ci/run and ci/long.sh run these.
namespace clgauge::test {
namespace {

// Posing as a GPU gives the layouts with many work-items in a group, where races can be.
std::pair<Measured, std::string> underOclgrind(const Words& rows, Environment faults = {}) {
  const TemporaryFolder folder;
  const auto log = folder.path() / "findings";
  faults["GPU_FROM"] = "0";
  Environment environment = withFaults(faults);
  environment.insert({{"OCL_ICD_VENDORS", "/usr/lib/oclgrind/liboclgrind-rt-icd.so"},
                      {"OCLGRIND_DATA_RACES", "1"},
                      {"OCLGRIND_MAX_WGSIZE", "64"},
                      {"OCLGRIND_LOG", log}});
  Measured run = measure(filterFor(rows), environment,
                         {"--benchmark_dry_run", "--max_memory=1M", "--timeout=300"});
  return {std::move(run), readFile(log)};
}

// A row may fail only for a wrong result, and only if known_bugs.txt lists it for this driver.
void expectOnlyKnownBugs(const Measured& run) {
  ASSERT_TRUE(run.result.complete) << run;
  std::set<std::string> known;
  bool isThisDriver = false;
  for (const std::string& line :
       split(readFile(CLGAUGE_SOURCE_DIR "/test/thorough/known_bugs.txt"), '\n')) {
    if (line.starts_with("driver ")) {
      isThisDriver = std::ranges::any_of(split(line, ' '), [&](const std::string& version) {
        return run.result.fact("driver_version").starts_with(version);
      });
    } else if (isThisDriver && line.starts_with("op_")) {
      known.insert(line.substr(0, line.find(' ')));
    }
  }
  for (const Omission& row : run.result.omitted) {
    if (row.status != OmissionStatus::Failed) continue;
    EXPECT_TRUE(row.code == ReasonCode::WrongResult &&
                known.contains(std::string(briefName(row.name))))
        << row.name << ": " << row.reason;
  }
  EXPECT_EQ(run.exitCode, run.result.anyRowFailed() ? 1 : 0) << run;
}

TEST(Oclgrind, FindsNoRaceAndNoStrayAccessInAnyTemplate) {
  const auto [run, findings] = underOclgrind(sampleRows());
  EXPECT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(run.result.fact("platform_name"), "Oclgrind");
  EXPECT_GE(run.result.rows.size(), 13U);
  EXPECT_EQ(findings, "");
}

TEST(Oclgrind, WouldFindAMissingBarrier) {
  const Environment noBarrier = {{"REPLACE", "barrier(CLK_LOCAL_MEM_FENCE);"}};
  EXPECT_THAT(underOclgrind({"gmem_readbw/width:4"}, noBarrier).second,
              testing::HasSubstr("data race"));
}

TEST(EveryRow, RunsOnPocl) {
  const Measured run = measure("all", {}, {"--benchmark_dry_run", "--max_memory=1100M"});
  expectOnlyKnownBugs(run);
  EXPECT_EQ(run.result.rows.size() + run.result.omitted.size(), inAll(allRows()).size());
}

// ci/long/drivers.sh names the driver.
TEST(EveryRow, OfTheInstructionTableRunsOnAnotherDriver) {
  const char* vendors = std::getenv("CLGAUGE_TEST_VENDORS");
  if (vendors == nullptr) GTEST_SKIP() << "CLGAUGE_TEST_VENDORS names no driver";
  const Measured run = measure("^op_", {{"OCL_ICD_VENDORS", vendors}}, {"--benchmark_dry_run"});
  expectOnlyKnownBugs(run);
  EXPECT_GT(run.result.rows.size(), 700U);
}

// Debian's PoCL has no sub-groups, so the tests below find those rows unsupported.
TEST(EveryRow, OfSubGroupsCatchesMissingWorkOnAnotherDriver) {
  const char* vendors = std::getenv("CLGAUGE_TEST_VENDORS");
  if (vendors == nullptr) GTEST_SKIP() << "CLGAUGE_TEST_VENDORS names no driver";
  Words rows = allRows();
  std::erase_if(rows, [](const std::string& row) { return !row.starts_with("subgroup_"); });
  for (const char* action : {"skip", "halve"}) {
    expectNoFigure({{"ACTION", action}, {"FROM", "4"}}, rows, {}, {{"OCL_ICD_VENDORS", vendors}});
  }
}

TEST(EveryRow, CatchesWorkThatWasNotDone) {
  expectEveryCheckToCatch("skip", inAll(allRows()),
                          {"--max_memory=1100M", "--benchmark_filter=all"});
}

TEST(EveryRow, CatchesHalfTheWork) {
  expectEveryCheckToCatch("halve", inAll(allRows()),
                          {"--max_memory=1100M", "--benchmark_filter=all"});
}

// The driver copies all of a row's memory to see what changed, so these two keep it smaller.
TEST(EveryRow, CatchesTwoResultsSwapped) {
  expectEveryCheckToCatch("swap", inAll(allRows()), {"--max_memory=32M", "--benchmark_filter=all"});
}

TEST(EveryRow, ThatMovesDataCatchesItOutOfPlace) {
  expectEveryCheckToCatch("stir", movingData(allRows()), {"--max_memory=32M"});
}

}  // namespace
}  // namespace clgauge::test
