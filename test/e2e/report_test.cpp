#include "render/report/report.hpp"

#include <gmock/gmock.h>

#include "render/html/markup.hpp"
#include "support/posed_result.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Json = nlohmann::json;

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

// Reports run no script, so each lies in a frame, and the page around them measures it.
Html frameOf(const std::string& name, const std::vector<clgauge::Run>& runs, int width,
             const char* scheme) {
  return html(R"(<iframe name="{}" style="width:{}px;color-scheme:{}" srcdoc="{}"></iframe>)",
              fmt::format("{} {} {}", name, width, scheme), width, scheme, reportPage(runs, {}));
}

// Chromium won't start as root with its sandbox on.
constexpr const char* kBrowser = R"sh(
  browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome) || exit 127
  [ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
  exec timeout 120 "$browser" --headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync "$@")sh";

Json measuredInBrowser(const Html& frames) {
  const TemporaryFolder folder;
  const fs::path page = folder.path() / "frames.html";
  writeFile(page,
            fmt::format("<!DOCTYPE html><meta charset=utf-8><script>{}</script>{}",
                        readFile(CLGAUGE_SOURCE_DIR "/test/e2e/report_probe.js"), frames.markup));
  const Outcome run = runProgram({"sh", "-c", kBrowser, "sh",
                                  "--user-data-dir=" + (folder.path() / "profile").string(),
                                  "--dump-dom", "file://" + page.string()});
  if (run.exitCode == 127)
    throw std::runtime_error("no browser on PATH; install the package chromium");
  const auto start = run.output.rfind("<body>{");
  if (start == std::string::npos) throw std::runtime_error("the browser failed: " + run.errors);
  return Json::parse(run.output.substr(start + 6, run.output.rfind("</body>") - start - 6));
}

TEST(ReportInBrowser, IsLegibleAtEveryWidthAndKeepsNamesAsText) {
  const clgauge::Run markup{kMarkupText, posedResultSaying(kMarkupText), 0};
  std::vector<clgauge::Run> markups(7, markup);
  for (std::size_t run = 0; run < markups.size(); ++run) {
    markups[run].time = 1e5 * static_cast<double>(run);
    markups[run].result.context["host_name"] += std::to_string(run);
    if (run > 3) markups[run].result.context["driver_version"] += "2";
  }
  const std::map<std::string, std::vector<clgauge::Run>> cases = {
      {"one", {posedRun()}},
      {"devices", {posedRun(), posedRun(0.01, {{"device_name", std::string(150, 'W')}})}},
      {"history", posedHistory()},
      {"fleet", posedFleet(50)},
      {"markup", markups}};
  Html frames;
  for (const auto& [name, runs] : cases) {
    frames += frameOf(name, runs, 340, "dark") + frameOf(name, runs, 1280, "light");
  }

  const Json pages = measuredInBrowser(frames);
  ASSERT_EQ(pages.size(), 2 * cases.size());
  for (const auto& [name, page] : pages.items()) {
    SCOPED_TRACE(name);
    EXPECT_EQ(page.at("faults"), Json::array());
    EXPECT_GE(page.at("bars"), 4);
    EXPECT_GE(page.at("curves"), 3);
    EXPECT_EQ(page.at("columns"), name.ends_with("dark") ? 1 : 3);
    EXPECT_EQ(page.at("dark"), name.ends_with("dark"));
  }
  EXPECT_EQ(pages.at("markup 340 dark").at("heading"), kMarkupText);
  EXPECT_NEAR(pages.at("one 340 dark").at("firstBarOverPeak"), 0.8, 0.005);
}

}  // namespace
}  // namespace clgauge::test
