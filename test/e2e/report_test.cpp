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

TEST_F(ReportCommand, SaysWhyItCannotWrite) {
  const Outcome run = report({input_, "--out", folder_.path() / "missing/page.html"});
  EXPECT_EQ(run.exitCode, 2);
  EXPECT_THAT(run.errors, HasSubstr("No such file or directory"));
}

}  // namespace
}  // namespace clgauge::test
