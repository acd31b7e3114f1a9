#include <gmock/gmock.h>

#include "support/run.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class ReportCommand : public testing::Test {
 protected:
  ReportCommand() { writeFile(input_, content_); }

  Outcome report(Words words) const {
    words.insert(words.begin(), "report");
    return runBench(words, {{"OCL_ICD_VENDORS", folder_.path()}});
  }

  const TemporaryFolder folder_;
  const std::string input_ = folder_.path() / "run.json";
  const std::string page_ = folder_.path() / "page.html";
  const std::string content_ = R"({"benchmarks": [{"name": "BM_sort", "real_time": 2.5}]})";
};

TEST_F(ReportCommand, NeedsNoDeviceAndCountsAFileOnce) {
  const Outcome run = report({input_, folder_.path(), "--out=" + page_});
  ASSERT_EQ(run.exitCode, 0) << run;
  const std::string page = readFile(page_);
  EXPECT_THAT(page, HasSubstr("BM_sort"));
  EXPECT_THAT(page, HasSubstr(" 1 run<"));
  EXPECT_THAT(page, testing::Not(HasSubstr(folder_.path().string())));
  EXPECT_EQ(report({input_, "--out=-"}).output, page);
}

TEST_F(ReportCommand, NeverOverwritesAResult) {
  const std::string other = folder_.path() / "other.json";
  writeFile(other, content_);
  fs::create_symlink(input_, page_);
  for (const std::string& out : {input_, page_, other}) {
    EXPECT_EQ(report({input_, "--out", out}).exitCode, 2);
    EXPECT_EQ(readFile(out), content_);
  }
}

TEST_F(ReportCommand, KeepsTheOldPageWhenAnInputIsBad) {
  writeFile(page_, "old");
  const std::string cut = folder_.path() / "cut.json";
  writeFile(cut, content_.substr(0, 20));
  const Outcome run = report({input_, cut, "--out=" + page_});
  EXPECT_EQ(run.exitCode, 2);
  EXPECT_THAT(run.errors, HasSubstr("cut.json"));
  EXPECT_EQ(readFile(page_), "old");
}

TEST_F(ReportCommand, AddsPublishedTables) {
  const std::string spec = folder_.path() / "card.csv";
  writeFile(spec, "metric,type,peak,unit\nmaxspflops,,5.2,TFLOP/s\n");
  writeFile(input_, R"({"benchmarks": [{"name": "maxspflops/width:1/manual_time", "real_time": 1,
      "items_per_second": 5e12, "unit": "GFLOP/s"}], "context": {"clgauge_format": "1"}})");
  const Outcome run = report({input_, "--out=-", "--spec=" + spec, "--reference=ascend-950"});
  EXPECT_THAT(run.output, HasSubstr(R"(<td class="published">5,200</td>)"));
  EXPECT_THAT(run.errors, HasSubstr("Ascend 950PR and 950DT has no rate for any row"));
  EXPECT_THAT(report({input_, "--reference=ascend950"}).errors,
              HasSubstr("did you mean ascend-950"));
  EXPECT_EQ(report({input_, "--spec=" + spec, "--out=" + spec}).exitCode, 2);
}

TEST_F(ReportCommand, SaysWhyItCannotWrite) {
  const Outcome run = report({input_, "--out", folder_.path() / "missing/page.html"});
  EXPECT_EQ(run.exitCode, 2);
  EXPECT_THAT(run.errors, HasSubstr("No such file or directory"));
}

}  // namespace
}  // namespace clgauge::test
