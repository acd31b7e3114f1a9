#include <gmock/gmock.h>

#include "common/text.hpp"
#include "metric/label.hpp"
#include "render/acceptance_table.hpp"
#include "render/run_summary.hpp"
#include "render/run_text.hpp"
#include "supervisor/progress.hpp"
#include "support/posed_curves.hpp"
#include "support/posed_result.hpp"

// What a person sees of a run: its labels, its lines, its progress and its summary.
namespace clgauge::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

TEST(Label, NamesWhatEachCountCounts) {
  const Shape chains{.maxGroups = 4096,
                     .maxTrips = 9999,
                     .variants = {"fma", "mad"},
                     .variantLabels = {"6 chains (fma)", "6 chains (mad)"},
                     .groupSize = 1};
  EXPECT_EQ(labelOf(chains, {.groups = 1024, .trips = 1219, .variant = 1}),
            "6 chains (mad); 1,024 work-groups of 1; 1,219 loop iterations");
  const Shape tiles{.maxGroups = 8, .label = "4 GiB; 32 KiB tiles", .groupSize = 256};
  EXPECT_EQ(labelOf(tiles, {}), "4 GiB; 32 KiB tiles; 1 work-group of 256");
}

TEST(Label, NeverCallsOtherPiecesWorkGroups) {
  const Shape shape{.maxGroups = 8, .pieces = {"piece"}, .groupSize = 64};
  EXPECT_EQ(labelOf(shape, {.groups = 4}), "4 pieces a launch; work-groups of 64");
  EXPECT_EQ(labelOf(shape, {}), "1 piece a launch; work-groups of 64");
}

TEST(RunText, ALabelWithNoRoomBesideItsRowGoesBelowItOnce) {
  RunText text({.columns = 80}, 46);
  const Row row{.name = "test", .label = "covers 78.1% of the device's memory; in 4 buffers"};
  EXPECT_THAT(text.line(row), EndsWith("\n    " + row.label + "\n"));
  EXPECT_THAT(text.line(row), Not(HasSubstr("covers")));
  EXPECT_THAT(RunText({.columns = 160}, 46).line(row), EndsWith("  " + row.label + "\n"));
  EXPECT_THAT(RunText({.columns = 100}, 46).line(row), EndsWith("  covers 78.1% of the ...\n"));
}

// `read` reaches 80% of its peak at speed 1, and needs 75%.
Result judgedResult(double speed = 1, const Context& facts = {}) {
  Result result = posedResult(speed, facts);
  result.metrics["read"].passMark = 0.75;
  result.metrics["strided"].passMark = 0;
  result.metrics["upload"].passMark = 0;
  return result;
}

std::string summaryOf(const Result& result, const Style& style = {}) {
  return runSummary(result, {{"read", "Reads"}, {"strided", "Strides"}, {"launch", "A launch"}},
                    style);
}

TEST(Summary, SaysWhatTheDeviceIsWhatItReachedAndWhetherThatIsGood) {
  EXPECT_EQ(summaryOf(judgedResult()), R"(
Summary: Acme G1 (GPU, driver 10.1)
                   reached   peak        share of peak
Reads     read       800.0  1,000  GB/s  ########..  80.0%
Strides   strided    100.0         GB/s  no peak applies
A launch  launch     4.000         us    lower is better

PASS: every result is right, and 1 figure is near enough to its peak.
Rows: 11 verified, 1 unsupported, 0 failed.
)");
  EXPECT_THAT(summaryOf(judgedResult(), {.unicode = true}), HasSubstr("■■■■■■■■··"));
}

TEST(Summary, FailsAtThePassMarkOfCheck) {
  EXPECT_THAT(summaryOf(judgedResult(0.94)), HasSubstr("\nPASS: "));
  EXPECT_THAT(summaryOf(judgedResult(0.93)),
              AllOf(HasSubstr("\n!  Reads "), HasSubstr("needs 75%"), HasSubstr("Next step: "),
                    Not(HasSubstr("PASS"))));
}

TEST(Summary, ClaimsNothingOfSpeedWithoutAPeak) {
  Result result = judgedResult();
  result.summary.front().peak.reset();
  EXPECT_THAT(summaryOf(result), AllOf(HasSubstr("no peak known"), Not(HasSubstr("#")),
                                       HasSubstr("no figure could be held against a peak")));
}

TEST(Summary, ListsWhatNeedsAttention) {
  Result result = judgedResult();
  result.warnings = {{WarningCode::WrongEvents, "timing by the host clock instead"},
                     {WarningCode::Drift, "it drifted"}};
  result.rows.front().throttled = "power cap";
  result.summary.front().peak.value().kind = PeakKind::Estimated;
  EXPECT_THAT(summaryOf(result),
              AllOf(HasSubstr("\n- timing by the host clock instead\n- it drifted\n"),
                    HasSubstr("\n- throttled: power cap"), HasSubstr(" ~1,000 "),
                    HasSubstr("is an estimate"), HasSubstr("\nPASS: ")));
  for (Row& row : result.rows) row.mayFitCache = true;
  EXPECT_THAT(summaryOf(result), AllOf(HasSubstr("may come from cache"), Not(HasSubstr("#"))));
}

TEST(Summary, OfABrokenRunNamesAFewFaultsAndCountsTheRest) {
  Result result = judgedResult();
  result.warnings = {{WarningCode::EndedEarly, "interrupted by SIGINT"}};
  result.complete = false;
  EXPECT_THAT(summaryOf(result), AllOf(HasSubstr("Likely cause: interrupted by SIGINT"),
                                       Not(HasSubstr("- interrupted")), HasSubstr("\nFAIL: ")));
  for (int row = 0; row < 20; ++row) {
    result.omitted.push_back({fmt::format("r{}", row), OmissionStatus::Failed, "wrong result"});
  }
  EXPECT_THAT(summaryOf(result),
              AllOf(HasSubstr("\n! r0: wrong result"), HasSubstr("\n! and 16 more"),
                    EndsWith(" 20 failed. The run did not finish.\n")));
}

TEST(Summary, SendsAUserWhoseKernelFailedToThatKernel) {
  Result result = judgedResult();
  result.omitted = {{"user_saxpy/manual_time", OmissionStatus::Failed, "wrong result"}};
  EXPECT_THAT(summaryOf(result), HasSubstr("Next step: check your kernel"));
}

TEST(Summary, OfAMetricWithoutItsHeadlineShowsTheRowNearestItsPeak) {
  Result result = judgedResult();
  result.summary.erase(result.summary.begin());
  result.rows.front().peak = {510, PeakKind::Hardware};
  EXPECT_THAT(summaryOf(result),
              AllOf(ContainsRegex("read/width:4 .* 80.0%"), Not(HasSubstr("width:1"))));
}

TEST(Summary, SaysWhereItsFiguresAndPeaksComeFrom) {
  EXPECT_THAT(runDetails(judgedResult(), {}), ContainsRegex("1,000 GB/s +bus width and clock\n"));
  EXPECT_THAT(summaryOf(posedMemorySystem().result),
              AllOf(ContainsRegex("l2_size +32 +MiB +from the gmem_latency curve\n"),
                    ContainsRegex("l2_latency +150.0 +ns +300 cycles")));
}

TEST(Summary, OfSeveralDevicesGivesEachItsVerdict) {
  const Result good = judgedResult();
  const Result slow = judgedResult(0.5, {{"device_selector", "0:1"}});
  EXPECT_EQ(devicesSummary({&good, &slow}, {}),
            "All 2 devices\n  PASS  0:0  Acme G1\n  FAIL  0:1  Acme G1\n");
}

TEST(Summary, FitsTheConsoleWhateverItIsGiven) {
  const std::string endless(300, 'x');
  Result result = judgedResult(0.5, {{"device_name", endless}, {"warnings", endless}});
  result.summary.push_back(
      {.key = endless, .value = 1e5, .peak = Peak{1e6, PeakKind::User, endless}});
  for (const std::size_t columns : {50, 60, 80, 160}) {
    const Style style{.columns = columns, .unicode = true};
    RunText text(style, 44);
    const std::string rows =
        text.header(result) +
        text.line(Row{.name = endless, .label = endless, .throttled = endless}) +
        text.line(Omission{.name = "r", .reason = endless}) + runDetails(result, style);
    for (const auto& line : split(rows, '\n')) EXPECT_LE(columnsOf(line), columns) << line;
    for (const auto& line : split(summaryOf(result, style), '\n')) {
      EXPECT_LE(columnsOf(line), std::min(columns, kScreenColumns)) << line;
    }
  }
}

TEST(AcceptanceTable, KeepsItsVerdictOnTheDevicesLineOnANarrowConsole) {
  AcceptanceTable table({{"Reads", "read"}, {"Strides", "strided"}, {"A launch", "launch"}});
  table.add(
      judgedResult(1, {{"device_name", "Acme G1 80GB HBM3"}, {"pci_address", "0000:00:06.0"}}),
      true);
  EXPECT_THAT(table.asText({}), HasSubstr("0:0 Acme G1 80GB HBM3  0000:00:06.0  80%"));
  for (const std::size_t columns : {60, 80}) {
    const std::string text = table.asText({.columns = columns});
    EXPECT_THAT(text, ContainsRegex("\n0:0 Acme .* 80% .* PASS\n"));
    for (const auto& line : split(text, '\n')) EXPECT_LE(columnsOf(line), columns) << line;
  }
}

TEST(Progress, EstimatesEachRowByItsKinAndASoakByItsLength) {
  const Metric quick{.name = "quick", .family = Family::Memory};
  const Metric slow{.name = "slow", .family = Family::Api};
  const Metric load{.name = "load", .family = Family::Stress, .windowSeconds = 1};
  std::vector<SelectedRow> rows;
  for (const Metric* metric : {&quick, &quick, &quick, &slow, &slow, &slow, &load}) {
    rows.push_back({metric, {metric->name, {{"n", rows.size()}}}});
  }
  const Settings settings{.soakSeconds = 600};
  Progress progress(rows, settings);
  progress.rowEnded(rows[0], 1);
  EXPECT_EQ(progress.lineFor(rows[1]), "[2/7] quick/n:1") << "one row shows no pace";
  for (const int row : {1, 2}) progress.rowEnded(rows[row], 1);
  progress.rowEnded(rows[3], 30);
  EXPECT_EQ(progress.secondsLeft(), 660);
  EXPECT_EQ(progress.lineFor(rows[4]), "[5/7] about 11 min left at this pace: slow/n:4");
  for (const int row : {4, 5}) progress.rowEnded(rows[row], 30);
  EXPECT_EQ(progress.lineFor(rows[6]), "[7/7] about 10 min left: load/n:6");
}

TEST(Progress, GivesNoFinerATimeThanItKnows) {
  EXPECT_EQ(roughDuration(0.1), "1 s");
  EXPECT_EQ(roughDuration(41.9), "40 s");
  EXPECT_EQ(roughDuration(3599), "1 h");
  EXPECT_EQ(roughDuration(7800), "2 h 10 min");
}

}  // namespace
}  // namespace clgauge::test
