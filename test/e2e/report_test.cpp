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
  EXPECT_THAT(page, HasSubstr(" 1 run "));
  EXPECT_THAT(page, testing::Not(HasSubstr(folder_.path().string())));
  EXPECT_EQ(report({input_, "--out=-"}).output, page);
}

TEST_F(ReportCommand, TakesATitleAndLabels) {
  const fs::path runs = folder_.path() / "a=b";
  fs::create_directory(runs);
  writeFile(runs / "1.json", content_);
  writeFile(runs / "2.json", R"({"benchmarks": [{"name": "BM_sort", "real_time": 2.6}]})");
  const Outcome run = report(
      {"old=" + input_, runs / "1.json", "N=2=" + runs.string(), "--title=R&D <night>", "--out=-"});
  ASSERT_EQ(run.exitCode, 0) << run;
  for (const char* part : {"<h1>R&amp;D &lt;night&gt;</h1>", " 3 runs ", "<em>N=2</em>",
                           "<em>old</em>", "(1 against 2)"}) {
    EXPECT_THAT(run.output, HasSubstr(part));
  }
}

TEST_F(ReportCommand, ReadsAFileWhoseNameLooksLikeALabel) {
  const std::string odd = folder_.path() / ("x=" + input_);
  fs::create_directories(fs::path(odd).parent_path());
  writeFile(odd, R"({"benchmarks": [{"name": "BM_odd", "real_time": 1}]})");
  EXPECT_THAT(report({odd, "--out=-"}).output, HasSubstr("BM_odd"));
}

TEST_F(ReportCommand, SaysWhatIsWrongWithALabelOrTitle) {
  for (const auto& [word, cause] : {std::pair<std::string, std::string>("=" + input_, "no label"),
                                    {"new=", "no file"},
                                    {"new=absent.json", "a file 'absent.json'"},
                                    {"new=runs/*.json", "give a folder"},
                                    {"new=" + input_, "two labels, 'old' and 'new'"},
                                    {"--title= ", "--title"}}) {
    const Outcome run = report({"old=" + input_, word, "--out=" + page_});
    EXPECT_EQ(run.exitCode, 2) << word;
    EXPECT_THAT(run.errors, HasSubstr(cause));
    EXPECT_FALSE(fs::exists(page_));
  }
}

TEST_F(ReportCommand, NamesTheNodesThatCheckDoes) {
  const fs::path fleet = folder_.path() / "fleet";
  fs::create_directory(fleet);
  const std::string healthy = readFile(CLGAUGE_SOURCE_DIR "/test/results/format-1-h100.json");
  for (int node = 0; node < 6; ++node) {
    auto result = nlohmann::json::parse(healthy);
    result["context"]["host_name"] = fmt::format("node{}", node);
    if (node == 4) result["summary"]["gmem_readbw"]["value"] = 2800;
    writeFile(fleet / fmt::format("{}.json", node), result.dump());
  }
  const auto findings =
      parseStrictJson(runBench({"check", fleet, "--format=json"}).output).at("findings");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(report({fleet, "--out=-"}).output,
              testing::AllOf(HasSubstr("1 of 6 devices needs attention: node4 "),
                             HasSubstr(findings[0].at("message").get<std::string>())));
}

TEST_F(ReportCommand, JudgesAsCheckDoesAndSaysWhatItDidNot) {
  const fs::path nights = folder_.path() / "nights";
  fs::create_directory(nights);
  auto result =
      nlohmann::json::parse(readFile(CLGAUGE_SOURCE_DIR "/test/results/format-1-h100.json"));
  result["context"]["pci_address"] = "0000:3b:00.0";
  result["context"]["serial_number"] = "1650223014512";
  for (int day = 1; day <= 5; ++day) {
    result["context"]["date"] = fmt::format("2020-03-0{}T03:00:00", day);
    writeFile(nights / fmt::format("{}.json", day), result.dump());
  }
  const auto opening = [&](Words words) {
    words.insert(words.end(), {nights, "--out=-"});
    const std::string page = report(words).output;
    return page.substr(page.find("<header>"), page.find("</header>") - page.find("<header>"));
  };
  using testing::AllOf;
  using testing::Not;
  EXPECT_THAT(opening({}), AllOf(HasSubstr("stamp passed"), Not(HasSubstr("stamp failed")),
                                 HasSubstr("<code>--expect</code>")));
  const std::string limits = folder_.path() / "limits.csv";
  writeFile(limits, "metric,limit,unit\ngmem_readbw,4000,GB/s\n");
  EXPECT_THAT(opening({"--expect=" + limits}),
              AllOf(HasSubstr("stamp failed"), HasSubstr("0000:3b:00.0"),
                    HasSubstr("1650223014512"), Not(HasSubstr("<code>--expect</code>"))));
  EXPECT_THAT(opening({"--max_age=1d"}), HasSubstr("stamp failed"));
  EXPECT_THAT(opening({"--expect_devices=2"}),
              AllOf(HasSubstr("stamp failed"), Not(HasSubstr("0000:3b:00.0"))))
      << "the card that is there is not to blame";
}

TEST_F(ReportCommand, ChartsEachMetricWhereItsRegistrationSays) {
  const std::map<std::string, std::string> sectionsByRow = {
      {"api_round_trip/wait:poll", "api-calls"},
      {"transfer_svm/direction:download", "transfers"},
      {"gmem_fillbw", "transfers"},
      {"app_gemm/n:128", "applications"},
      {"app_build/kernel:fft", "applications"},
      {"memtest/pattern:address", "stress-tests"},
      {"soak/load:memory", "stress-tests"},
      {"user_mine/N:1", "your-kernels"},
      {"mine", "other-metrics"}};
  auto result =
      nlohmann::json::parse(readFile(CLGAUGE_SOURCE_DIR "/test/results/format-1-h100.json"));
  for (const auto& [row, section] : sectionsByRow) {
    result["benchmarks"].push_back({{"name", row + "/manual_time"}, {"real_time", 5}});
  }
  writeFile(input_, result.dump());
  const std::string page = report({input_, "--out=-"}).output;
  for (const auto& [row, section] : sectionsByRow) {
    const auto start = page.find("<section id=\"" + section + '"');
    ASSERT_NE(start, std::string::npos) << section;
    EXPECT_THAT(page.substr(start, page.find("</section>", start) - start),
                HasSubstr("<h3><code>" + row.substr(0, row.find('/')) + "</code>"));
  }
}

TEST_F(ReportCommand, NeverOverwritesAResult) {
  const std::string other = folder_.path() / "other.json";
  writeFile(other, content_);
  fs::create_symlink(input_, page_);
  for (const std::string& out : {input_, page_, other}) {
    EXPECT_EQ(report({"a=" + input_, "--out", out}).exitCode, 2);
    EXPECT_EQ(readFile(out), content_);
  }
}

TEST_F(ReportCommand, KeepsTheOldPageWhenAnInputIsBad) {
  ASSERT_EQ(report({input_, "--out=" + page_}).exitCode, 0);
  const std::string old = readFile(page_);
  const std::string cut = folder_.path() / "cut.json";
  writeFile(cut, content_.substr(0, 20));
  const Outcome run = report({input_, cut, "--out=" + page_});
  EXPECT_EQ(run.exitCode, 2);
  EXPECT_THAT(run.errors, HasSubstr("cut.json"));
  EXPECT_EQ(readFile(page_), old);
}

TEST_F(ReportCommand, AddsPublishedTables) {
  const std::string spec = folder_.path() / "card.csv";
  writeFile(spec, "metric,type,peak,unit\nmaxspflops,,5.2,TFLOP/s\n");
  writeFile(input_, R"({"benchmarks": [{"name": "maxspflops/width:1/manual_time", "real_time": 1,
      "items_per_second": 5e12, "unit": "GFLOP/s"}], "context": {"clgauge_format": "1"}})");
  const Outcome run = report({input_, "--out=-", "--spec=" + spec, "--reference=ascend-950"});
  EXPECT_THAT(run.output, testing::ContainsRegex(R"(<td class="published"[^>]*>5,200</td>)"));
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
