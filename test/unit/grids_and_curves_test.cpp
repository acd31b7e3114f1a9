#include <gmock/gmock.h>

#include "bench/support/curve_shapes.hpp"
#include "common/text.hpp"
#include "render/export_tables.hpp"
#include "render/instruction_text.hpp"
#include "render/report/report.hpp"
#include "render/run_summary.hpp"
#include "support/posed_curves.hpp"
#include "vendors/published_rates.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// What a reader sees of one section, with one blank wherever there were tags.
std::string sectionOf(const std::vector<clgauge::Run>& runs, const std::string& id,
                      const std::vector<ReferenceColumn>& references = {}) {
  const std::string page = reportPage(runs, {}, references);
  const auto start = page.find("<section id=\"" + id + '"');
  if (start == std::string::npos) return {};
  std::string words = " ";
  bool inTag = false;
  for (const char letter : page.substr(start, page.find("</section", start) - start)) {
    inTag = inTag || letter == '<';
    const char shown = inTag || letter == '\n' ? ' ' : letter;
    if (shown != ' ' || words.back() != ' ') words += shown;
    inTag = inTag && letter != '>';
  }
  return words;
}

TEST(InstructionGrid, OnTheConsole) {
  EXPECT_EQ(instructionsForConsole(posedInstructions().result, {}), R"(
Instruction throughput, in elements per cycle per compute unit
                        half       float  double   int
  add                    n/a        96.0          64.0
                              75% of 128
  exp                              0.500  FAILED
  shift_right unsigned                            32.0
  Percentages are of published rates (Acme's guide). n/a: unsupported.

Conversions and mixed types, in elements per cycle per compute unit
  to:              float   int
  cast from float         16.0
  cast from int     8.00

Instruction latency, in cycles
       float
  add   4.00
)");
  EXPECT_THAT(runDetails(posedInstructions().result, {}), HasSubstr("75% of 128"));
  EXPECT_EQ(instructionsForConsole(posedResult(), {}), "");
}

TEST(InstructionGrid, GoesOnInASecondBlockWhereTheConsoleEnds) {
  Result result{.metrics = {{"op_add", {.operation = "add"}}}};
  for (int type = 0; type < 20; ++type) {
    result.rows.push_back(posedRow(fmt::format("op_add/type:t{}", type), 500 + type, units::kGOps));
    result.rows.back().peak = {1000};
  }
  const std::string text = instructionsForConsole(result, {});
  for (const std::string& line : split(text, '\n')) EXPECT_LE(columnsOf(line), kConsoleColumns);
  for (int type = 0; type < 20; ++type) EXPECT_THAT(text, HasSubstr(std::to_string(500 + type)));
}

TEST(InstructionGrid, NeverMixesRatesWithFiguresPerCycle) {
  clgauge::Run unclocked = posedInstructions();
  for (Row& row : unclocked.result.rows) row.perCycle.reset();
  EXPECT_THAT(instructionsForConsole(unclocked.result, {}), HasSubstr("throughput, in GOP/s"));
  const std::string words = sectionOf({posedInstructions(), unclocked}, "instructions");
  EXPECT_THAT(words, HasSubstr("throughput In GOP/s"));
  EXPECT_THAT(words, HasSubstr("9600 75% of 12800 9600 75% of 12800"));
}

TEST(InstructionGrid, InMarkdown) {
  EXPECT_THAT(markdownTables(posedInstructions().result),
              HasSubstr("|  | half | float | double | int |\n|---|--:|--:|--:|--:|\n"
                        "| add | n/a | 96.0<br>75% of 128 |  | 64.0 |\n"));
}

TEST(InstructionGrid, InTheReportBesideAPublishedTable) {
  const PublishedTable& ascend = publishedTables().front();
  const std::vector<ReferenceColumn> references = {
      {"Ascend", std::string(ascend.source), ascend.peaks()}};
  const std::string words = sectionOf({posedInstructions()}, "instructions", references);
  EXPECT_THAT(words, HasSubstr("P1 Ascend published, not measured"));
  EXPECT_THAT(words, HasSubstr("add n/a 128 96.0 75% of 128 64 64.0 64 exp 0.500 32 failed "));
  EXPECT_THAT(sectionOf({posedInstructions()}, "figures", references), HasSubstr("Huawei"));
  EXPECT_EQ(sectionOf({posedRun()}, "instructions"), "");
}

TEST(InstructionGrid, TakesThePlaceOfBarsInARunWithoutHeadlines) {
  clgauge::Run run = posedInstructions();
  run.result.summary.clear();
  EXPECT_THAT(sectionOf({run}, "headlines"),
              testing::AllOf(HasSubstr("upload"), Not(HasSubstr("op_add"))));
}

TEST(ReferenceColumns, AreOneForEachDeviceOfASpecTable) {
  const auto references = referenceColumnsOf(
      parseSpecTable("metric,type,peak,unit,device\nread,,2,TB/s,G2\nread,,3,TB/s,G3\n",
                     "cards/acme.csv", TableKind::Peaks, {{"read", units::kGBps}}));
  EXPECT_THAT(sectionOf({posedRun()}, "figures", references),
              HasSubstr("read 800.0 GB/s 792.0–808.0 2,000 3,000"));
  EXPECT_THAT(sectionOf({posedRun()}, "headlines", references),
              HasSubstr("acme.csv (g3) published, not measured 3,000 GB/s"));
}

TEST(MemoryChapter, NamesWhatTheCurvesShow) {
  const std::string words = sectionOf({posedMemorySystem()}, "memory");
  for (const char* reading :
       {"L1, up to 128 KiB 20.00 ns, 40 cycles", "L2, up to 32 MiB 8,000 GB/s", "DRAM 350.0 ns",
        "Ridge point 20.0 flops a byte Memory roof 3,000 GB/s Arithmetic roof 60,000 GFLOP/s",
        "Latency, pinned 5.250 us Half the best rate at 256 KiB", "32× slower Banks 32"}) {
    EXPECT_THAT(words, HasSubstr(reading));
  }
  EXPECT_THAT(sectionOf({posedMemorySystem()}, "other-metrics"), Not(HasSubstr("gmem_latency")));
  EXPECT_THAT(sectionOf({posedMemorySystem()}, "headlines"), Not(HasSubstr("l1_size")));
}

TEST(MemoryChapter, DrawsCurvesThatNoLevelWasReadFrom) {
  clgauge::Run run = posedMemorySystem();
  run.result.summary.clear();
  EXPECT_THAT(sectionOf({run}, "memory"),
              testing::AllOf(HasSubstr("gmem_latency"), Not(HasSubstr("L1"))));
}

template <typename Derive>
std::vector<Headline> figuresOf(Derive derive, const char* parameter,
                                const std::map<std::uint64_t, double>& rates) {
  Result result;
  std::vector<std::uint64_t> values;
  for (const auto& [value, rate] : rates) {
    result.rows.push_back(posedRow(fmt::format("m/{}:{}", parameter, value), rate, units::kGBps));
    values.push_back(value);
  }
  return derive(result, "m", values);
}

TEST(CurveShapes, ClaimNothingThatThePointsDoNotShow) {
  EXPECT_TRUE(figuresOf(ridgeFigures, "flops_per_byte", {{1, 10}, {2, 20}, {4, 39}}).empty());
  EXPECT_TRUE(
      figuresOf(ridgeFigures, "flops_per_byte", {{32, 100}, {64, 101}, {128, 102}}).empty());
  EXPECT_TRUE(figuresOf(bankFigures, "stride", {{1, 64}, {2, 60}, {4, 61}, {8, 59}}).empty());
  EXPECT_TRUE(figuresOf(bankFigures, "stride", {{1, 64}, {2, 32}, {4, 16}, {8, 8}}).empty());
  EXPECT_EQ(figuresOf(bankFigures, "stride", {{1, 64}, {4, 16}, {8, 8}, {16, 8}}).at(0).value, 8);
}

}  // namespace
}  // namespace clgauge::test
