#include <gmock/gmock.h>

#include "metric/metric.hpp"
#include "results/result_reader.hpp"

// Real files of released formats. They are never edited: every later release must open them whole.
namespace clgauge {
namespace {

Result released(const std::string& name) {
  return readResult(CLGAUGE_SOURCE_DIR "/test/results/" + name);
}

void expectWholeDefaultRun(const Result& result) {
  EXPECT_TRUE(result.complete);
  EXPECT_EQ(result.summary.size(), 13U);
  EXPECT_EQ(result.rows.size(), 29U);
  std::vector<std::string> names;
  for (const Metric& metric : catalogue()) {
    for (const RowSpec& row : metric.rows)
      names.push_back(RowName{metric.name, row.parameters}.full());
  }
  for (const Row& row : result.rows) {
    EXPECT_EQ(row.samples.size(), 9U);
    EXPECT_THAT(names, testing::Contains(row.name));
  }
  for (const Headline& headline : result.summary) {
    EXPECT_NEAR(result.findRow(headline.row)->median / headline.value, 1, 1e-9) << headline.key;
  }
}

TEST(ReleasedFiles, Format1FromAnH100) {
  const Result result = released("format-1-h100.json");
  expectWholeDefaultRun(result);
  EXPECT_EQ(result.fact("device_name"), "NVIDIA H100 80GB HBM3");
  const Headline& read = *result.findHeadline("gmem_readbw");
  EXPECT_NEAR(read.value, 3183.5, 0.1);
  EXPECT_NEAR(read.peak.value().value, 3352.3, 0.1);
  EXPECT_EQ(read.peak.value().kind, PeakKind::Hardware);
}

TEST(ReleasedFiles, Format1FromPocl) {
  const Result result = released("format-1-pocl.json");
  expectWholeDefaultRun(result);
  EXPECT_EQ(result.fact("driver_version"), "3.1+debian");
}

TEST(ReleasedFiles, Format1FromTheSecondRelease) {
  const Result result = released("release-0.2.0-pocl.json");
  expectWholeDefaultRun(result);
  EXPECT_EQ(result.fact("clgauge_version"), "0.2.0");
  EXPECT_EQ(result.metrics.at("gmem_readbw").passMark, 0.75);
  EXPECT_THAT(result.oddEntries, testing::IsEmpty());
}

}  // namespace
}  // namespace clgauge
