#include <gmock/gmock.h>

#include <array>

#include "common/text.hpp"
#include "render/html/markup.hpp"
#include "render/report/report.hpp"
#include "support/posed_curves.hpp"
#include "support/run.hpp"
#include "vendors/published_rates.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

using PageRuns = std::vector<clgauge::Run>;

struct Medium {
  const char* name;
  int width;
  int columnsOfCards;
};
// A4 is 703 pixels wide between the page's margins.
constexpr std::array kMedia = {Medium{"dark", 340, 1}, Medium{"light", 1280, 3},
                               Medium{"paper", 703, 2}};

std::string pageWithReferences(const PageRuns& runs, const ReportOptions& options = {}) {
  std::vector<ReferenceColumn> references;
  for (const PublishedTable& table : publishedTables()) {
    references.push_back({std::string(table.title), std::string(table.source), table.peaks()});
  }
  references.push_back(
      {kMarkupText,
       kMarkupText,
       {.lines = {{.rows = {"read"}, .value = 2000, .unit = {Quantity::ByteRate, 1e9}}}}});
  return reportPage(runs, {}, references, options);
}

// Reports run no script, so each lies in a frame, and the page around them measures it.
Html frameOf(const std::string& name, const std::string& page, const Medium& medium) {
  // The page's own line breaks would become blanks, and its listings have them.
  Html source;
  for (const std::string& line : split(page, '\n')) source += html("{}&#10;", line);
  return html(R"(<iframe name="{} {}" style="width:{}px;height:640px;color-scheme:{}" )"
              R"(scrolling="no" srcdoc="{}"></iframe>)",
              name, medium.name, medium.width, medium.columnsOfCards == 1 ? "dark" : "light",
              source);
}

clgauge::Run withPassMark(clgauge::Run run) {
  run.result.metrics["read"].passMark = 0.5;
  return run;
}

// A captured application's kernel, with a sweep, its build and its code.
clgauge::Run withOwnKernel(const char* label, double speed, const std::string& instruction) {
  clgauge::Run run = withPassMark(posedRun(1, {{"user_blur_hash", "1"},
                                               {"user_blur_application", "darktable"},
                                               {"user_blur_share", "0.6"}}));
  run.label = label;
  KernelCode code{.name = "blur", .instructionSet = "x86-64", .lines = {80, instruction}};
  for (const int tile : {4, 8, 16}) {
    const Row row = posedRow(fmt::format("user_blur/TILE:{}", tile), tile * speed, units::kGBps);
    run.result.rows.push_back(row);
    run.result.code[row.name].kernels = {code};
  }
  run.result.rows.push_back(posedRow("build_blur", 250, units::kMilliseconds));
  return run;
}

// More cards than a table has room for side by side. The last has more findings than are unfolded.
PageRuns sevenCards() {
  PageRuns runs;
  for (int card = 0; card < 7; ++card) {
    runs.push_back(withPassMark(posedInstructions(
        1 + 0.013 * card,
        {{"pci_address", fmt::format("0000:{}b:00.0", card)},
         {"serial_number", fmt::format("165022301451{}", card)},
         {"device_uuid", fmt::format("881908fa-72f5-006e-7de9-9b701dea334{}", card)}})));
    runs.back().label = fmt::format("slot{}", card);
  }
  for (int row = 0; row < 9; ++row) {
    runs.back().result.omitted.push_back(
        {fmt::format("test{}", row), OmissionStatus::Failed, fmt::format("fault{}", row)});
  }
  return runs;
}

// Chromium won't start as root with its sandbox on.
constexpr const char* kBrowser = R"sh(
  browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome) || exit 127
  [ "$(id -u)" = 0 ] && set -- --no-sandbox "$@"
  exec timeout 400 "$browser" --headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync "$@")sh";

Outcome openInBrowser(const fs::path& page, Words flags) {
  const fs::path profile = page.parent_path() / "profile";
  flags.insert(flags.begin(), {"sh", "-c", kBrowser, "sh", "--user-data-dir=" + profile.string()});
  flags.push_back("file://" + page.string());
  Outcome run = runProgram(flags);
  if (run.exitCode == 127)
    throw std::runtime_error("no browser on PATH; install the package chromium");
  return run;
}

Json measuredInBrowser(const Html& frames) {
  const TemporaryFolder folder;
  const fs::path page = folder.path() / "frames.html";
  writeFile(page, fmt::format("<!DOCTYPE html><meta charset=utf-8><script>{}</script>{}",
                              readFile(CLGAUGE_SOURCE_DIR "/test/thorough/report_probe.js"),
                              frames.markup));
  const Outcome run = openInBrowser(page, {"--dump-dom"});
  const auto start = run.output.rfind("<body>{");
  if (start == std::string::npos) throw std::runtime_error("the browser failed: " + run.errors);
  return Json::parse(run.output.substr(start + 6, run.output.rfind("</body>") - start - 6));
}

TEST(ReportInBrowser, IsLegibleAtEveryWidthAndOnPaperAndKeepsNamesAsText) {
  const clgauge::Run markup{kMarkupText, posedResultSaying(kMarkupText), 0};
  std::vector<clgauge::Run> markups(7, markup);
  for (std::size_t run = 0; run < markups.size(); ++run) {
    markups[run].time = 1e5 * static_cast<double>(run);
    markups[run].result.context["host_name"] += std::to_string(run);
    if (run > 3) markups[run].result.context["driver_version"] += "2";
  }
  PageRuns lastDropped = posedHistory();
  lastDropped.resize(6);
  const std::map<std::string, std::pair<std::string, std::string>> pagesAndOpenings = {
      {"one", {reportPage({withPassMark(posedRun())}, {}), "PASS"}},
      {"devices",
       {reportPage({posedRun(), posedRun(0.01, {{"device_name", std::string(150, 'W')},
                                                {"host_name", "node2"}})},
                   {}),
        "NO ANSWER"}},
      {"instructions",
       {pageWithReferences(
            {posedInstructions(), posedInstructions(0.5, {{"driver_version", "11"}})}),
        "FAIL"}},
      {"acceptance", {pageWithReferences(sevenCards(), {.isAcceptance = true}), "FAIL"}},
      {"kernels",
       {reportPage({withOwnKernel("old", 1, "vfmadd231ps ymm0, ymm1, ymm2"),
                    withOwnKernel("new", 0.5, "vmulps ymm0, ymm1, " + std::string(120, 'm'))},
                   {}),
        "FAIL"}},
      {"memory", {reportPage({posedMemorySystem()}, {}), "NO ANSWER"}},
      {"memories",
       {reportPage({posedMemorySystem(), posedMemorySystem(0.8, {{"driver_version", "11"}}),
                    posedMemorySystem(0.02, {{"device_name", "Acme C1"}})},
                   {}),
        "FAIL"}},
      {"history", {reportPage(posedHistory(), {}), "FAIL"}},
      {"last dropped", {reportPage(lastDropped, {}), "NO ANSWER"}},
      {"fleet", {reportPage(posedFleet(50), {}), "FAIL"}},
      {"markup", {reportPage(markups, {}), "FAIL"}}};
  Html frames;
  for (const auto& [name, page] : pagesAndOpenings) {
    for (const Medium& medium : kMedia) frames += frameOf(name, page.first, medium);
  }

  const Json pages = measuredInBrowser(frames);
  std::map<std::string, std::string> shapesOfStamps;
  for (const auto& [name, expected] : pagesAndOpenings) {
    for (const Medium& medium : kMedia) {
      SCOPED_TRACE(name + ' ' + medium.name);
      const Json& page = pages.at(name + ' ' + medium.name);
      EXPECT_EQ(page.at("faults"), Json::array());
      EXPECT_EQ(page.at("opening"), expected.second);
      EXPECT_LT(page.at("answerTop"), 640) << "the answer is not on the first screen";
      EXPECT_GE(page.at("bars"), 4);
      EXPECT_GE(page.at("curves"), 3);
      EXPECT_GE(page.at("folds"), 3);
      EXPECT_EQ(page.at("columns"), medium.columnsOfCards);
      EXPECT_EQ(page.at("dark"), medium.columnsOfCards == 1);
      for (const auto& [word, shape] : page.at("stamps").items()) shapesOfStamps[shape] = word;
    }
  }
  EXPECT_EQ(shapesOfStamps.size(), 3U) << "two verdicts look alike without colour";
  EXPECT_EQ(pages.at("memory dark").at("marks"),
            Json({"128 KiB", "32 MiB", "L1", "L2", "DRAM", "128 KiB", "32 MiB", "L1", "L2", "DRAM",
                  "ridge", "half rate", "32 banks"}));
  EXPECT_EQ(pages.at("instructions dark").at("grids"), 3);
  EXPECT_EQ(pages.at("kernels paper").at("listings"), 6);
  EXPECT_THAT(pages.at("kernels dark").at("sections"),
              testing::IsSupersetOf({"your-kernels", "code"}));
  EXPECT_THAT(pages.at("instructions paper").at("sections"), testing::Contains("accuracy"));
  EXPECT_THAT(pages.at("memory dark").at("plots"), testing::Contains("divergence against ways"));
  EXPECT_EQ(pages.at("markup dark").at("heading"), kMarkupText);
  EXPECT_NEAR(pages.at("one dark").at("firstBarOverPeak"), 0.8, 0.005);
}

TEST(ReportInBrowser, PrintsEveryFindingAndFigureOnA4) {
  const TemporaryFolder folder;
  const fs::path page = folder.path() / "report.html";
  const std::string pdf = folder.path() / "report.pdf";
  const PageRuns runs = sevenCards();
  writeFile(page,
            pageWithReferences(runs, {.isAcceptance = true}) + "<style>@page{size:A4}</style>");
  openInBrowser(page, {"--no-pdf-header-footer", "--print-to-pdf=" + pdf});
  const Outcome text = runProgram({"sh", "-c", R"(exec pdftotext "$0" -)", pdf});
  ASSERT_EQ(text.exitCode, 0) << "pdftotext is in the package poppler-utils. " << text;

  Words expected = {"FAIL", "fault8", "Signature"};
  for (const clgauge::Run& run : runs) {
    expected.push_back(run.result.fact("serial_number"));
    for (const Row& row : run.result.rows) expected.push_back(formatFigure(row.median));
  }
  for (const std::string& word : expected) {
    EXPECT_NE(text.output.find(word), std::string::npos) << word;
  }
}

}  // namespace
}  // namespace clgauge::test
