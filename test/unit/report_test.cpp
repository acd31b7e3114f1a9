#include "render/report/report.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "analysis/check/check.hpp"
#include "analysis/figures/row_budget.hpp"
#include "analysis/figures/sweeps.hpp"
#include "analysis/verdict/grouping.hpp"
#include "common/timestamp.hpp"
#include "render/html/axis.hpp"
#include "render/report/wording.hpp"
#include "support/posed_result.hpp"

namespace clgauge::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Files = std::vector<Run>;

Runs pointersTo(const Files& files) {
  Runs runs;
  for (const Run& run : files) runs.push_back(&run);
  return runs;
}

// What a reader sees of one section, or of the header.
std::string wordsOf(const Files& files, const std::string& section = {},
                    const std::vector<MetricNote>& notes = {}, const ReportOptions& options = {}) {
  const std::string page = reportPage(files, notes, {}, options);
  const auto start = page.find(section.empty() ? "<header" : "<section id=\"" + section + '"');
  if (start == std::string::npos) return {};
  const auto end = page.find(section.empty() ? "</header" : "</section", start);
  std::string words;
  bool inTag = false;
  for (const char letter : page.substr(start, end - start)) {
    if (letter == '<' || letter == '>') {
      inTag = letter == '<';
    } else if (!inTag) {
      words += letter;
    }
  }
  return words;
}

// The verdicts at the top of the page, in their order.
std::vector<std::string> stampsOf(const Files& files, const ReportOptions& options = {}) {
  constexpr std::string_view kStart = "class=\"stamp ";
  const std::string page = reportPage(files, {}, {}, options);
  std::vector<std::string> stamps;
  for (auto at = page.find(kStart); at != std::string::npos; at = page.find(kStart, at)) {
    at += kStart.size();
    stamps.push_back(page.substr(at, page.find('"', at) - at));
  }
  return stamps;
}

TEST(Report, PlotsSpeedAgainstErrorForWhatNeedNotBeExact) {
  clgauge::Run run = posedRun();
  EXPECT_EQ(wordsOf({run}, "accuracy"), "");
  const auto add = [&](const char* name, decltype(Row::counters) counters) {
    run.result.rows.push_back(posedRow(name, 100, units::kGOps));
    run.result.rows.back().counters = std::move(counters);
  };
  add("op_add/type:float", {{"max_ulp", {0.5}}, {"allowed_ulp", {0.5}}});
  add("op_sin/type:float", {{"max_ulp", {1.37}}, {"allowed_ulp", {4}}});
  add("op_native_sin/type:float", {{"max_ulp", {4321}}});
  EXPECT_THAT(wordsOf({run}, "accuracy"),
              AllOf(ContainsRegex("op_sin.*1.37"), ContainsRegex("op_native_sin.*4321"),
                    Not(HasSubstr("op_add"))));
}

Files labelled(Files files, const std::string& label) {
  for (Run& run : files) run.label = label;
  return files;
}

Files operator+(Files first, const Files& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Beside posedRun(), with another driver.
Run newDriver(double speed) { return posedRun(speed, {{"driver_version", "11.0"}}); }

// With repetitions that agree, so that one run a side can show that nothing changed.
Run steadied(Run run) {
  for (Row& row : run.result.rows) row.samples.assign(9, row.median);
  return run;
}

std::vector<std::string> labelsOf(const Axis& axis) {
  std::vector<std::string> labels;
  for (const Tick& tick : axis.ticks()) labels.push_back(tick.label);
  return labels;
}

TEST(Timestamp, ReadsTheLibrarysDates) {
  EXPECT_EQ(parseTimestamp("2024-02-29T23:30:00-01:30"), 1709254800);
  EXPECT_EQ(parseTimestamp("2024-03-01 01:00:00"), 1709254800);
  EXPECT_EQ(formatDateAndTime(1709254800), "1 Mar 2024, 01:00 UTC");
  for (const char* bad : {"", "yesterday", "2023-02-29T00:00:00", "2024-03-01"}) {
    EXPECT_FALSE(parseTimestamp(bad)) << bad;
  }
}

TEST(Axis, HasRoundTicks) {
  EXPECT_THAT(labelsOf(Axis(Scale::FromZero, 900, 3352)),
              ElementsAre("0", "1,000", "2,000", "3,000", "4,000"));
  EXPECT_THAT(labelsOf(Axis(Scale::Logarithmic, 0.2, 55)), ElementsAre("0.1", "1", "10", "100"));
  EXPECT_THAT(labelsOf(Axis(Scale::Octaves, 1, 16)), ElementsAre("1", "2", "4", "8", "16"));
  EXPECT_THAT(labelsOf(Axis(Scale::Bytes, 1024, 0x1p29)),
              ElementsAre("1 KiB", "32 KiB", "1 MiB", "32 MiB"));
  EXPECT_THAT(labelsOf(Axis(Scale::Octaves, 512, 0x1p21)),
              ElementsAre("512", "4 Ki", "32 Ki", "256 Ki", "2 Mi"));
  EXPECT_DOUBLE_EQ(Axis(Scale::Octaves, 1, 16).place(4), 0.5);
}

TEST(Axis, HoldsAnyRangeInAFewTicks) {
  std::mt19937 random(1);
  const auto anyValue = [&] {
    return random() % 8 == 0 ? 0 : std::pow(10, static_cast<int>(random() % 4200) / 10.0 - 310);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const double one = anyValue();
    const double other = trial % 3 == 0 ? one : anyValue();
    const Axis axis(static_cast<Scale>(trial % 5), std::min(one, other), std::max(one, other));
    ASSERT_THAT(axis.ticks().size(), testing::AllOf(testing::Ge(1U), testing::Le(9U))) << one;
    ASSERT_THAT(axis.place(one), testing::AllOf(testing::Ge(0), testing::Le(1))) << one;
  }
}

TEST(Sweeps, FollowTheLongestWholeNumberParameter) {
  Files files = {posedRun()};
  for (const char* name : {"BM/64/threads:1", "BM/8/threads:1", "BM/512/threads:1", "op/type:a",
                           "op/type:b", "op/type:c"}) {
    files[0].result.rows.push_back(posedRow(name, 1, units::kNanoseconds));
  }
  const auto rows = rowMeasures({pointersTo(files)});
  const auto sweeps = sweepsOf(rows);
  ASSERT_EQ(sweeps.size(), 3U);
  EXPECT_EQ(sweeps[0].parameter, "width");
  EXPECT_EQ(sweeps[1].parameter, "bytes");
  ASSERT_EQ(sweeps[1].series.size(), 2U);
  EXPECT_EQ(sweeps[1].series[1].name, "pinned:1");
  EXPECT_EQ(sweeps[2].parameter, "argument");
  EXPECT_EQ(sweeps[2].series[0].steps[0].at, 8);
}

TEST(Measures, PoolRunsInOneUnit) {
  Files files = {posedRun(1), posedRun(2), posedRun(4)};
  files[1].result.summary[2].unit = units::kNanoseconds;
  files[1].result.summary[2].value = 2000;
  const GroupFigure launch = *headlineMeasures({pointersTo(files)})[2].figures[0];
  EXPECT_DOUBLE_EQ(launch.value, 2);
  EXPECT_EQ(launch.low, 1);
  EXPECT_EQ(launch.high, 4);
}

TEST(Grouping, KeepsSettingsApart) {
  Files files(5, posedRun());
  files[3].result.context["env_POCL_MAX_PTHREAD_COUNT"] = "1";
  files[0].result.context["env_POCL_CACHE_DIR"] = "/tmp/a";
  EXPECT_THAT(setupsOf(pointersTo(files)), ElementsAre(testing::SizeIs(4), testing::SizeIs(1)));
}

TEST(Grouping, FollowsACpuThatItsDriverRenames) {
  Files files = posedHistory();
  for (clgauge::Run& run : files) {
    run.result.context["device_type"] = "CPU";
    run.result.context["device_name"] += run.result.fact("driver_version");
  }
  std::reverse(files.begin(), files.end());
  const auto histories = historiesOf(pointersTo(files));
  ASSERT_EQ(histories.size(), 1U);
  ASSERT_EQ(histories[0].changes.size(), 1U);
  EXPECT_EQ(histories[0].changes[0].to, "11.0");
}

TEST(Grouping, NeverMixesStatistics) {
  Files fastest = posedHistory();
  for (clgauge::Run& run : fastest) run.result.context["statistic"] = "fastest";
  const Files files = posedHistory() + fastest;
  EXPECT_EQ(historiesOf(pointersTo(files)).size(), 2U);
  EXPECT_EQ(setupsOf(pointersTo(files)).size(), 2 * setupsOf(pointersTo(fastest)).size());
  EXPECT_THAT(wordsOf(files, "trend"), HasSubstr("statistic fastest"));
}

TEST(Grouping, GivesAPoolOfRunnersOneHistoryByDay) {
  Files files = posedHistory();
  for (clgauge::Run& run : files) run.result.context["host_name"] = std::to_string(*run.time);
  const auto histories = historiesOf(pointersTo(files));
  ASSERT_EQ(histories.size(), 1U);
  EXPECT_TRUE(histories[0].daily);
  EXPECT_EQ(histories[0].changes.size(), 1U);
}

TEST(Report, ShortensDeviceNames) {
  const auto shortName = [](const char* platform, const char* device) {
    return deviceNameOf(posedRun(1, {{"platform_name", platform}, {"device_name", device}}));
  };
  EXPECT_EQ(shortName("Portable Computing Language",
                      "pthread-skylake-avx512-Intel(R) Xeon(R) CPU E5-2680 @ 2.70GHz"),
            "Intel Xeon E5-2680");
  EXPECT_EQ(shortName("AMD", "gfx90a:sramecc+:xnack-"), "gfx90a:sramecc+:xnack-");
}

TEST(Report, NamesACpusDriverByItsPlatform) {
  EXPECT_EQ(
      driverNameOf(posedRun(1, {{"device_type", "CPU"}, {"platform_name", "Intel(R) OpenCL"}})),
      "Intel OpenCL 10.1");
}

TEST(Report, LabelsSetupsByWhatDiffers) {
  Files files(4, posedRun(1, {{"env_SHARED", "1"}}));
  files[0].result.context["driver_version"] = "9";
  files[1].result.context["env_THREADS"] = "1";
  files[3].file = "again.json";
  EXPECT_THAT(wordsOf(files, "figures"),
              HasSubstr("Acme G1 driver 9Acme G1 driver 10.1, THREADS=1"
                        "Acme G1 driver 10.1, base settings, run.json"
                        "Acme G1 driver 10.1, base settings, again.json"));
}

TEST(Report, ShowsOneRun) {
  const Files files = {posedRun()};
  EXPECT_THAT(wordsOf(files, "headlines"), HasSubstr("800.0 GB/s80% of peak 1,000"));
  EXPECT_THAT(wordsOf(files, "ratios"), HasSubstr("strided against read12%"));
  EXPECT_THAT(wordsOf(files, "other-metrics"), HasSubstr("upload/bytes:1024/pinned:1: 200.0 MB/s"));
  EXPECT_THAT(wordsOf(files, "caveats"), HasSubstr("unsupportedAcme G1no fp64doubles/width:1"));
  EXPECT_EQ(wordsOf(files, "trend") + wordsOf(files, "fleet"), "");
}

TEST(Report, TakesOrderAndDescriptionsFromTheCatalogue) {
  const std::string page = reportPage({posedRun()}, {{"launch", "First."}, {"read", "Second."}});
  EXPECT_THAT(page, HasSubstr("Second."));
  EXPECT_LT(page.find("First."), page.find("Second."));
}

TEST(Answer, OfOneRunIsItsShareOfThePeakAndTheVerdictOfCheck) {
  const auto answer = [](double speed) {
    clgauge::Run run = posedRun(speed);
    run.result.metrics["read"].passMark = 0.75;
    return wordsOf({run}, "", {{.name = "read", .title = "Memory reads"}});
  };
  EXPECT_THAT(answer(1), AllOf(ContainsRegex("PASS.*read reaches 80% of its peak"),
                               HasSubstr("Memory reads read  80% 800.0 of 1,000 GB/s")));
  EXPECT_THAT(answer(0.5), ContainsRegex("FAIL.*it needs 75%.*40% of its peak"));
}

TEST(Answer, OfOneRunClaimsNoMoreThanIsKnown) {
  clgauge::Run run = posedRun();
  EXPECT_THAT(wordsOf({run}), HasSubstr("unchecked")) << "no pass mark is declared";
  run.result.summary[1].peak = {400, PeakKind::Estimated};
  EXPECT_THAT(wordsOf({run}), HasSubstr("2 figures reach 25% to 80% of their estimated"));
  run.result.rows[2].mayFitCache = run.result.rows[3].mayFitCache = true;
  EXPECT_THAT(wordsOf({run}),
              HasSubstr("None of these figures can be set against a theoretical peak."));
}

TEST(Answer, OfTwoRunsIsWhatChangedBeyondNoise) {
  const auto against = [](const clgauge::Run& run) { return wordsOf({posedRun(), run}); };
  EXPECT_THAT(against(newDriver(0.7)),
              AllOf(HasSubstr("driver 11.0 is slower than driver 10.1 in 11 of 11 rows."),
                    HasSubstr("−30% slower 100.0 GB/s → 70.00 GB/s"),
                    HasSubstr("cannot show the noise between runs")));
  clgauge::Run mixed = newDriver(0.5);
  mixed.result.rows.back() = posedRow("upload/bytes:268435456/pinned:1", 60, units::kGBps);
  EXPECT_THAT(against(mixed),
              ContainsRegex("10 of 11 rows, and faster in 1.*\\+50% faster.*3 more"));

  clgauge::Run noisy = newDriver(0.9);
  for (Row& row : noisy.result.rows) {
    row.samples = {0.6 * row.median, row.median, 1.4 * row.median};
    row.cv = 0.4;
  }
  EXPECT_THAT(against(noisy), AllOf(HasSubstr("cannot tell whether"), Not(HasSubstr("is slower"))));
}

TEST(Answer, OfTwoRunsNamesALostRowAndRunsThatCannotBeCompared) {
  clgauge::Run broken = newDriver(1);
  broken.result.omitted.push_back({broken.result.rows[0].name, OmissionStatus::Failed, "bad sum"});
  broken.result.rows.erase(broken.result.rows.begin());
  EXPECT_THAT(wordsOf({posedRun(), broken}), ContainsRegex("failed or lost 1 of 11 rows.*bad sum"));
  EXPECT_THAT(wordsOf({posedRun(), posedRun(2, {{"statistic", "fastest"}})}),
              ContainsRegex("cannot be compared.*--statistic"));
}

TEST(Answer, PoolsTheRunsOfALabelAndSetsEachLabelAgainstTheFirst) {
  const auto series = [](const char* label, double speed) {
    return labelled({posedRun(speed), posedRun(speed * 1.002), posedRun(speed * 0.998)}, label);
  };
  const Files two = series("old", 1) + series("same", 1);
  EXPECT_THAT(wordsOf(two), AllOf(HasSubstr("same is within 5% of old in every row"),
                                  HasSubstr("between runs (3 against 3)")));
  EXPECT_THAT(wordsOf(two, "figures"), HasSubstr("Headlineoldsameread"));
  EXPECT_THAT(
      wordsOf(two + series("new", 1.2)),
      ContainsRegex(
          "1 of the 2 others.*same is within 5% of old.*new is faster than old in 11 of 11"));
}

TEST(Answer, OfDriversThatTakeTurnsIsAComparison) {
  Files files;
  for (int round = 0; round < 4; ++round) files = files + Files{posedRun(), newDriver(0.7)};
  EXPECT_THAT(wordsOf(files), HasSubstr("driver 11.0 is slower than driver 10.1"));
}

TEST(Answer, OfAHistoryIsItsSteps) {
  Files files = posedHistory();
  EXPECT_THAT(wordsOf(files), ContainsRegex("11 rows got worse, starting on 6 Mar 2026.*11 recent "
                                            "losses.*10.1 → 11.0.*read −20%"));
  files.resize(6);
  EXPECT_THAT(
      wordsOf(files),
      ContainsRegex("NO ANSWER The latest run.*11 rows, by up to 25%.*PASS No lasting change"));
}

TEST(Answer, OfALongHistoryRestsOnEveryRun) {
  Files files = posedHistory();
  RowLog log;
  for (clgauge::Run& run : files) log.addAndShrink(run);
  EXPECT_THAT(wordsOf(files, "", {}, {.log = &log}),
              HasSubstr("11 rows got worse, starting on 6 Mar 2026"));
}

TEST(Answer, OfAFleetIsWhatCheckFindsInEachDevicesLatestRun) {
  Files files = posedFleet(3);
  EXPECT_THAT(wordsOf(files), HasSubstr("Nothing was found wrong with any of the 3 devices."));
  files[1].result.complete = false;
  EXPECT_THAT(wordsOf(files), ContainsRegex("1 of 3 devices needs attention: node1.*not finish"));
  files.push_back(posedRun(1, {{"date", "2026-03-02T12:00:00"}}));
  EXPECT_THAT(wordsOf(files), ContainsRegex("Nothing was found wrong.*findings in 1 earlier run"));
}

TEST(Answer, ComesWithTheWorstVerdictFirst) {
  const auto sound = [](double speed, const Context& facts = {}) {
    clgauge::Run run = steadied(posedRun(speed, facts));
    run.result.metrics["read"].passMark = 0.3;
    return run;
  };
  clgauge::Run wrong = sound(1, {{"date", "2026-02-01T12:00:00"}});
  wrong.result.omitted.push_back({"write", OmissionStatus::Failed, "bad sum"});
  EXPECT_THAT(stampsOf({sound(1)}), ElementsAre("passed"));
  EXPECT_THAT(stampsOf({wrong}), ElementsAre("failed"));
  EXPECT_THAT(stampsOf({sound(1), sound(0.7)}), ElementsAre("failed", "passed"));
  EXPECT_THAT(stampsOf({wrong, sound(1.001)}), ElementsAre("failed", "passed"))
      << "each side speaks for itself, though both are of one card";
  EXPECT_THAT(stampsOf({sound(1), sound(0.7, {{"device_name", "G0"}, {"host_name", "node2"}})}),
              ElementsAre("passed"))
      << "a slower model has failed at nothing";
}

TEST(Answer, PassesNothingThatWasNotJudged) {
  EXPECT_THAT(stampsOf({posedRun()}), ElementsAre("no_answer"));
  EXPECT_THAT(stampsOf({posedRun()}, {.isAcceptance = true}), ElementsAre("failed"));
  EXPECT_THAT(stampsOf({steadied(posedRun()), steadied(newDriver(1.001))}), ElementsAre("passed"))
      << "a comparison needs no peak";
  Files plain = {
      {"sort.json", {.rows = {posedRow("BM_sort", 3, units::kNanoseconds)}, .complete = true}}};
  EXPECT_THAT(stampsOf(plain), ElementsAre("no_answer"));
  plain[0].result.omitted.push_back({"BM_scan", OmissionStatus::Failed, "crashed"});
  EXPECT_THAT(stampsOf(plain), ElementsAre("failed"));
}

TEST(Answer, TakesTheRoundsOfAbAsPairsAndNotAsAHistory) {
  Files files;
  for (const auto& [label, speed] : {std::pair("old", 1.0), {"new", 0.9}}) {
    for (const int round : {1, 2, 3, 4}) {
      files =
          files + labelled({posedRun(speed * round, {{"ab_round", std::to_string(round)}})}, label);
    }
  }
  EXPECT_THAT(stampsOf(files), ElementsAre("failed"));
  EXPECT_EQ(wordsOf(files, "trend"), "");
}

TEST(Report, DrawsNoTrendOfOnePoint) {
  Files files = posedHistory();
  files[4].result.summary.push_back({"once", 1, units::kGBps});
  const std::string page = reportPage(files, {});
  EXPECT_THAT(page, AllOf(HasSubstr("read over time"), Not(HasSubstr("once over time"))));
}

TEST(Report, KeepsATitleAndLabelsAsText) {
  const std::string page =
      reportPage(labelled({posedRun()}, kMarkupText) + labelled({posedRun(2)}, "b"), {}, {},
                 {.title = kMarkupText});
  EXPECT_THAT(page, AllOf(HasSubstr("<title>=1+1,"), HasSubstr("<h1>=1+1,"), HasSubstr("<em>=1+1,"),
                          Not(HasSubstr("<img"))));
}

TEST(Report, DoesNotBlameTheDriverForOtherKernels) {
  const Files files = {posedRun(1, {{"kernel_hash", "a"}}),
                       posedRun(2, {{"kernel_hash", "b"}, {"driver_version", "11.0"}})};
  EXPECT_THAT(wordsOf(files), HasSubstr("different versions of clgauge"));
  EXPECT_THAT(wordsOf(files, "caveats"), HasSubstr("2 versions of clgauge"));
}

TEST(Report, SaysWhyAFigureIsMissingOrDoubtful) {
  Files files = {posedRun(), posedRun(1, {{"device_name", "Other"}, {"timer", "host"}})};
  files[0].result.rows[2].throttled = "power cap";
  Result& other = files[1].result;
  other.summary.erase(other.summary.begin());
  other.omitted.push_back({"read/width:8/manual_time", OmissionStatus::Failed, "wrong sum"});
  other.complete = false;
  EXPECT_THAT(wordsOf(files, "headlines"), HasSubstr("width:4 throttledOtherfailed"));
  for (const char* caveat : {"failedOtherwrong sum", "throttledAcme G1power cap", "unfinishedOther",
                             "timed by the host"}) {
    EXPECT_THAT(wordsOf(files, "caveats"), HasSubstr(caveat));
  }
  EXPECT_THAT(wordsOf(files), HasSubstr("1 failed 1 run unfinished 1 throttled 2 unsupported"));
}

TEST(Report, MarksDriverChangesAndWhatTheyMoved) {
  const std::string trend = wordsOf(posedHistory(), "trend");
  EXPECT_THAT(trend, HasSubstr("6 Mar 2026Driver 10.1 → 11.0"));
  EXPECT_THAT(trend, HasSubstr("read −20%, worse"));
  EXPECT_THAT(trend, HasSubstr("launch +25%, worse"));
}

TEST(Report, NamesTheOutliersOfAFleetAndStaysSmall) {
  const Files files = posedFleet(200);
  EXPECT_THAT(wordsOf(files), HasSubstr("1 of 200 devices needs attention: node7 0:0."));
  const std::string page = reportPage(files, {});
  EXPECT_THAT(page, Not(HasSubstr("id=\"trend\"")));
  EXPECT_LT(page.size(), 100'000U);
}

TEST(Report, GivesALargeFleetsDistributionAndItsWorstDevicesFirst) {
  Files files = posedFleet(400);
  files[300].result.summary[0].value *= 0.8;
  files[350].result.omitted.push_back({"write/manual_time", OmissionStatus::Failed, "wrong"});
  files[399].result.rows[0].throttled = "heat";
  const std::size_t rowsEach = files[0].result.rows.size();
  RowBudget budget(50 * rowsEach);
  Check check({});
  for (clgauge::Run& run : files) {
    check.add(run.result, run.file);
    budget.admit(run);
  }
  EXPECT_TRUE(files[300].result.rows.empty());
  EXPECT_THAT(wordsOf(files, "", {}, {.check = check.report()}),
              ContainsRegex("3 of 400 devices.*node350 0:0run.jsonfailed write: wrong.*node7 0:0run"
                            ".*node300 0:0run.jsonoutlier read is 640.0 GB/s"));
  EXPECT_THAT(wordsOf(files, "caveats"),
              testing::AllOf(HasSubstr("node399"), HasSubstr("medians of 50 runs")));
  const std::string page = reportPage(files, {});
  EXPECT_THAT(page, HasSubstr("How many devices reach each figure of read"));
  EXPECT_THAT(page, HasSubstr("4,400 rows"));
}

TEST(Report, ChartsEachMetricAmongItsFamily) {
  clgauge::Run run = posedRun();
  run.result.rows.push_back(posedRow("launch/wait:poll", 7, units::kMicroseconds));
  run.result.rows.push_back(posedRow("mine", 9, units::kGBps));
  run.result.rows.push_back(posedRow("march/pattern:ones", 5, units::kGBps));
  run.result.rows.back().counters["memory_covered"] = {0.75};
  const std::vector<MetricNote> notes = {
      {"read", "", "Reads", false}, {"launch", "", "API calls"}, {"march", "", "Stress"}};
  const auto section = [&](const char* id) { return wordsOf({run}, id, notes); };
  EXPECT_THAT(section("api-calls"), ContainsRegex("launch.*4.000 us.*wait:poll 7.000 us"));
  EXPECT_THAT(section("stress"), ContainsRegex("pattern:ones 5.000 GB/s.*Covers 75% of"));
  EXPECT_THAT(section("other-metrics"), ContainsRegex("upload.*mine.*9.000 GB/s"));
  EXPECT_THAT(section("reads"), ContainsRegex("width:2: 600.0 GB/s.*800.0 GB/s 80% of peak"));
  EXPECT_THAT(section("headlines"), AllOf(HasSubstr("launch"), Not(HasSubstr("800.0"))));
}

TEST(Report, DoesNotCallPlainFilesVerified) {
  const Files files = {
      {"sort.json", {.rows = {posedRow("BM_sort", 3, units::kNanoseconds)}, .complete = true}}};
  EXPECT_THAT(wordsOf(files), AllOf(Not(HasSubstr("verified")), Not(HasSubstr("pass"))));
  EXPECT_THAT(wordsOf(files, "headlines"), HasSubstr("BM_sortlower is better3.000 ns"));
}

TEST(Report, DrawsOnlyNumbersWhateverTheFigures) {
  const std::vector<Files> cases = {{{"empty.json"}},
                                    Files(6, {"empty.json", {}, 0}),
                                    {posedRun(1e-90), posedRun(1e90), posedRun(1)}};
  Files zeros = posedFleet(6);
  for (clgauge::Run& run : zeros) {
    for (Row& row : run.result.rows) row = posedRow(row.name, 0, row.unit);
    for (Headline& headline : run.result.summary) headline.value = 0;
  }
  for (const Files& files : {cases[0], cases[1], cases[2], zeros}) {
    const std::string page = reportPage(files, {});
    EXPECT_THAT(page, HasSubstr("</html>"));
    for (const char* word : {"nan", "inf"}) EXPECT_EQ(page.find(word), std::string::npos) << word;
  }
}

}  // namespace
}  // namespace clgauge::test
