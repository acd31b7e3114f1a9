#include "analysis/compare/comparison.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "analysis/compare/interval.hpp"
#include "analysis/compare/row_record.hpp"
#include "common/errors.hpp"
#include "common/median.hpp"
#include "common/text.hpp"
#include "render/comparison_output.hpp"
#include "support/run.hpp"
#include "support/seeded_noise.hpp"

namespace clgauge::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Results = std::vector<Result>;

Row rowOf(std::string name, std::vector<double> samples, Unit unit = units::kGBps) {
  Row row{.name = std::move(name), .unit = unit, .samples = std::move(samples)};
  row.median = medianOf(row.samples);
  row.repetitions = row.samples.size();
  return row;
}

Row steady(std::string name, double value, Unit unit = units::kGBps) {
  return rowOf(std::move(name), {value * 0.999, value, value * 1.001}, unit);
}

Result runOf(std::vector<Row> rows) { return {.rows = std::move(rows), .complete = true}; }

RowComparison compared(const Row& before, const Row& after) {
  return compareRuns({runOf({before})}, {runOf({after})}, {}).rows.at(0);
}

int exitOf(const Comparison& comparison) {
  return static_cast<int>(comparison.verdict().exitCode());
}

bool raisesNoAlarm(const Comparison& comparison) { return exitOf(comparison) != 1; }

// As a run says since it lists the rows that it was asked for.
Result askedRunOf(std::vector<Row> rows) {
  Result run = runOf(std::move(rows));
  run.requested.emplace();
  for (const Row& row : run.rows) run.requested->push_back(row.name);
  return run;
}

std::vector<std::string> verdictsOf(const Comparison& comparison) {
  std::vector<std::string> verdicts;
  for (const auto& row : comparison.rows) {
    verdicts.push_back(fmt::format("{} {}", row.name, nameOf(row.verdict)));
  }
  return verdicts;
}

TEST(Interval, CriticalValuesMatchTheTables) {
  EXPECT_NEAR(criticalT(0.05, 1), 12.706, 1e-3);
  EXPECT_NEAR(criticalT(0.001, 2), 31.599, 1e-3);
  EXPECT_NEAR(criticalT(0.01, 7), 3.499, 1e-3);
  EXPECT_NEAR(criticalT(0.05, 120), 1.980, 1e-3);
}

TEST(Comparison, KnowsWhichWayIsBetter) {
  const Unit time = units::kMicroseconds;
  EXPECT_EQ(compared(steady("r", 100), steady("r", 90)).verdict, RowVerdict::Regressed);
  EXPECT_EQ(compared(steady("r", 100), steady("r", 110)).verdict, RowVerdict::Improved);
  EXPECT_EQ(compared(steady("r", 100, time), steady("r", 90, time)).verdict, RowVerdict::Improved);
  EXPECT_EQ(compared(steady("r", 100, time), steady("r", 110, time)).verdict,
            RowVerdict::Regressed);
  EXPECT_EQ(compared(steady("r", 100), steady("r", 97)).verdict, RowVerdict::Unchanged);
  EXPECT_EQ(compared(steady("r", 100), steady("r", 94.9)).verdict, RowVerdict::Inconclusive);
  EXPECT_NEAR(compared(steady("r", 100), steady("r", 90)).change.value_or(0), -0.1, 1e-12);
}

Row withError(double speed, double ulps) {
  Row row = steady("op_sin", speed, units::kGOps);
  row.counters = {{kMaxUlpKey, {ulps}}, {kAllowedUlpKey, {4}}};
  return row;
}

TEST(Comparison, ShowsALossOfAccuracyBesideAGainInSpeed) {
  const Comparison comparison =
      compareRuns({runOf({withError(100, 0.75)})}, {runOf({withError(200, 3.5)})}, {});
  EXPECT_EQ(comparison.rows.at(0).verdict, RowVerdict::Improved);
  EXPECT_EQ(exitOf(comparison), 0);
  EXPECT_THAT(comparisonText(comparison, {}), HasSubstr("0.75 to 3.5 ulp"));
  const auto json = parseStrictJson(comparisonJson(comparison))["rows"][0]["accuracy"];
  EXPECT_EQ(json["base_max_ulp"], 0.75);
  EXPECT_EQ(json["new_max_ulp"], 3.5);
  EXPECT_EQ(json["lost"], true);
}

TEST(Comparison, DoesNotFoldALossOfAccuracyAway) {
  const std::string markdown = comparisonMarkdown(
      compareRuns({runOf({withError(100, 1)})}, {runOf({withError(100, 2)})}, {}));
  EXPECT_THAT(markdown, AllOf(HasSubstr("1 to 2 ulp"), Not(HasSubstr("<details>"))));
}

TEST(Comparison, CallsOnlyAClearRiseInErrorALoss) {
  EXPECT_FALSE(compared(withError(100, 2), withError(100, 2.1)).isLessAccurate());
  EXPECT_FALSE(compared(withError(100, 0), withError(100, 0.5)).isLessAccurate());
  EXPECT_FALSE(compared(withError(100, 3), withError(100, 1)).isLessAccurate());
  EXPECT_FALSE(compared(steady("op_sin", 100, units::kGOps), withError(100, 3)).accuracy);
}

TEST(Comparison, ConvertsUnitsAndFallsBackOnTime) {
  const Row slow = steady("r", 2, units::kMilliseconds);
  EXPECT_EQ(compared(slow, steady("r", 2000, units::kMicroseconds)).verdict, RowVerdict::Unchanged);
  Row rate = steady("r", 7);
  rate.realTime = 1e6;
  const RowComparison mixed = compared(rate, slow);
  EXPECT_EQ(mixed.unit, units::kNanoseconds);
  EXPECT_NEAR(mixed.change.value_or(0), 1, 1e-9);
  EXPECT_EQ(mixed.verdict, RowVerdict::Regressed);
}

TEST(Comparison, GivesNoVerdictWithoutAMeasureOfNoise) {
  const Unit time = units::kMicroseconds;
  for (const Row& after : {rowOf("r", {200}, time), rowOf("r", {0, 0, 0}, time)}) {
    Comparison comparison = compareRuns({runOf({steady("r", 100, time)})}, {runOf({after})}, {});
    EXPECT_THAT(verdictsOf(comparison), ElementsAre("r inconclusive"));
    EXPECT_FALSE(comparison.rows[0].interval);
    EXPECT_THAT(comparison.notes, Contains(HasSubstr("run-to-run noise is unknown")));
    EXPECT_EQ(exitOf(comparison), 4);
    comparison.rules.needsAnswer = false;
    EXPECT_EQ(exitOf(comparison), 0);
    comparison.rules.inconclusiveFails = true;
    EXPECT_EQ(exitOf(comparison), 1);
  }
}

TEST(Comparison, NeedsNoIntervalForAGrossLoss) {
  const Unit time = units::kMicroseconds;
  EXPECT_EQ(compared(rowOf("r", {100}), rowOf("r", {49})).verdict, RowVerdict::Regressed);
  EXPECT_EQ(compared(rowOf("r", {100}), rowOf("r", {900})).verdict, RowVerdict::Inconclusive);
  EXPECT_EQ(compared(rowOf("r", {1}, time), rowOf("r", {2.1}, time)).verdict,
            RowVerdict::Regressed);
  EXPECT_EQ(compared(steady("r", 100), rowOf("r", {0, 0, 0})).verdict, RowVerdict::Regressed);
}

TEST(Comparison, SeesPastOneRunThatIsWorseStill) {
  const auto runs = [](const std::vector<double>& figures) {
    Results side;
    for (const double figure : figures) side.push_back(runOf({steady("r", figure)}));
    return side;
  };
  const Results base = runs({100, 100.1, 99.9, 100, 100});
  const Results slower = runs({80, 80.1, 79.9, 80, 40});
  const RowComparison row = compareRuns(base, slower, {}).rows.at(0);
  EXPECT_EQ(row.verdict, RowVerdict::Regressed);
  EXPECT_NEAR(row.interval.value_or(Interval()).high, -0.05, 1e-9);
  EXPECT_EQ(compareRuns(slower, base, {}).count(RowVerdict::Improved), 1U);
  EXPECT_EQ(exitOf(compareRuns(runs({100, 100, 300}), runs({80, 80, 80}), {})), 1);
}

TEST(Comparison, FailsAWrongResultThatHasNoBase) {
  const Result before = runOf({steady("kept", 1)});
  Result after = before;
  after.omitted = {{"fresh", OmissionStatus::Failed, "wrong sum"}};
  for (const Result& base : {before, after}) {
    const Comparison comparison = compareRuns({base}, {after}, {});
    EXPECT_THAT(verdictsOf(comparison), ElementsAre("kept unchanged", "fresh failed"));
    EXPECT_EQ(exitOf(comparison), 1);
  }
  EXPECT_EQ(exitOf(compareRuns({after}, {before}, {})), 0);
  EXPECT_EQ(exitOf(compareRuns({after}, {before}, {.unpairedFails = true})), 1);
}

TEST(Comparison, LosesARowThatBecameUnreadable) {
  Result after = runOf({steady("kept", 1)});
  after.oddEntries = {{"odd", "has no usable time"}};
  EXPECT_EQ(exitOf(compareRuns({after}, {after}, {})), 0);
  EXPECT_THAT(verdictsOf(compareRuns({runOf({steady("kept", 1), steady("odd", 1)})}, {after}, {})),
              ElementsAre("kept unchanged", "odd lost"));
}

TEST(Comparison, HoldsEachRowToItsOwnThreshold) {
  ComparisonRules rules;
  for (const char* value : {"^api_=50", "api_b/n:1$=8%", "2"}) rules.thresholds.add(value);
  const auto run = [](double value) {
    return runOf({steady("api_a/manual_time", value), steady("api_b/n:1/manual_time", value),
                  steady("read", value / 3 + 70)});
  };
  EXPECT_THAT(verdictsOf(compareRuns({run(100)}, {run(90)}, rules)),
              ElementsAre("api_a/manual_time unchanged", "api_b/n:1/manual_time regressed",
                          "read regressed"));
  EXPECT_THROW(rules.thresholds.requireMatchesAmong({"api_a", "read"}), InputError);
}

// Each case takes one piece of evidence from a comparison that passes.
TEST(Comparison, PassesOnlyWhatItHasShown) {
  const std::vector<std::tuple<const char*, void (*)(Result&, Result&), int>> cases = {
      {"nothing", [](Result&, Result&) {}, 0},
      {"a filtered new run", [](Result&, Result& b) { b = askedRunOf({b.rows[0]}); }, 0},
      {"a filtered base", [](Result& a, Result&) { a = askedRunOf({a.rows[0]}); }, 0},
      {"a noisy row",
       [](Result&, Result& b) {
         b.rows[1] = rowOf("s", {50, 99, 150});
       },
       0},
      {"an unfinished base with every row", [](Result& a, Result&) { a.complete = false; }, 0},
      {"a row gone from new", [](Result&, Result& b) { b.rows.pop_back(); }, 1},
      {"a renamed row", [](Result&, Result& b) { b.rows[1].name = "t"; }, 1},
      {"a noisy loss",
       [](Result&, Result& b) {
         b.rows[1] = rowOf("s", {50, 90, 150});
       },
       4},
      {"a row gone from the base", [](Result& a, Result&) { a.rows.pop_back(); }, 4},
      {"an empty base", [](Result& a, Result&) { a = runOf({}); }, 4},
      {"an empty new run", [](Result&, Result& b) { b = runOf({}); }, 4},
      {"an unfinished new run", [](Result&, Result& b) { b.complete = false; }, 4},
      {"a figure from the cache", [](Result&, Result& b) { b.rows[1].mayFitCache = true; }, 4},
      {"a base that was cut off", [](Result& a, Result&) { a = {.rows = {a.rows[0]}}; }, 4},
      {"an unreadable base row",
       [](Result& a, Result&) {
         a = runOf({a.rows[0]});
         a.oddEntries = {{"s", "has no usable time"}};
       },
       4},
      {"a row that neither side can read",
       [](Result& a, Result& b) {
         a = runOf({a.rows[0]});
         a.oddEntries = {{"s/manual_time", "has no usable time"}};
         b = a;
       },
       4},
      {"a row gone from both",
       [](Result& a, Result& b) {
         a.rows.pop_back();
         b.rows.pop_back();
       },
       4},
      {"only unsupported rows",
       [](Result& a, Result& b) {
         a = b = {.omitted = {{"r", OmissionStatus::Unsupported}}, .complete = true};
       },
       4}};
  for (const auto& [name, takeAway, exitCode] : cases) {
    Result before = askedRunOf({steady("r", 100), steady("s", 100)});
    Result after = before;
    takeAway(before, after);
    const Comparison comparison = compareRuns({before}, {after}, {});
    EXPECT_EQ(exitOf(comparison), exitCode) << name;

    const Verdict verdict = comparison.verdict();
    const auto json = parseStrictJson(comparisonJson(comparison));
    EXPECT_EQ(json.at("outcome"), nameOf(verdict.outcome())) << name;
    EXPECT_EQ(json.at("passed"), exitCode == 0) << name;
    EXPECT_THAT(comparisonText(comparison, {}), testing::EndsWith('\n' + verdict.line() + '\n'));
    EXPECT_THAT(comparisonMarkdown(comparison), testing::StartsWith("### " + verdict.line()));
    const std::string junit = comparisonJunit(comparison);
    EXPECT_EQ(junit.find("<failure") != std::string::npos, exitCode == 1) << name;
    EXPECT_EQ(junit.find("<error") != std::string::npos, exitCode == 4) << name;
  }
}

TEST(Comparison, LetsNoRunOfTheOldDriverWaterALossDown) {
  const auto run = [](double value, const char* driver) {
    Result result = runOf({steady("r", value), steady("s", 100)});
    result.context = {{"driver_version", driver}, {"date", "2026-03-01T14:05:09"}};
    return result;
  };
  const Results base = {run(100, "1"), run(100.1, "1"), run(99.9, "1")};
  EXPECT_EQ(exitOf(compareRuns(base, {run(100.2, "1"), run(99.8, "1"), run(88, "2")}, {})), 4);
  EXPECT_EQ(exitOf(compareRuns(base, {run(100.2, "1"), run(99.8, "1"), run(100, "2")}, {})), 0);

  Results before = base;
  Results after = {base[0], base[1], run(88, "2"), base[2], run(88, "2")};
  dropRepeatedRuns(before, after, false);
  EXPECT_EQ(after.size(), 1U);
  EXPECT_EQ(exitOf(compareRuns(before, after, {})), 1);
}

TEST(Comparison, RefusesToMixStatistics) {
  const Result unsaid = runOf({steady("r", 1)});
  Result said = unsaid;
  said.context["statistic"] = "mean";
  EXPECT_TRUE(compareRuns({unsaid}, {said}, {}).context.empty());
  said.context["statistic"] = "fastest";
  EXPECT_EQ(exitOf(compareRuns({said}, {said}, {})), 0);
  EXPECT_THROW(compareRuns({unsaid}, {said}, {}), InputError);
  EXPECT_THROW(compareRuns({said, unsaid}, {said}, {}), InputError);
}

TEST(Comparison, UsesAggregatesAndShrugsOffOneStrayRepetition) {
  Row aggregates{.name = "r", .unit = units::kGBps, .median = 80, .cv = 0.01, .repetitions = 9};
  const Row stray = rowOf("r", {100, 101, 99, 100, 20, 100, 101, 99, 100});
  EXPECT_EQ(compared(stray, aggregates).verdict, RowVerdict::Regressed);
  aggregates.cv = 0.3;
  EXPECT_EQ(compared(stray, aggregates).verdict, RowVerdict::Inconclusive);
}

TEST(Comparison, AccountsForEveryRow) {
  Result before =
      runOf({steady("kept", 1), steady("broke", 1), steady("gone", 1), steady("old", 1)});
  before.omitted = {{"never", OmissionStatus::Unsupported, ""}};
  Result after = runOf({steady("kept", 1), steady("fresh", 1)});
  after.omitted = {{"broke", OmissionStatus::Failed, "wrong sum"},
                   {"gone", OmissionStatus::Unsupported, "no fp64"},
                   {"never", OmissionStatus::Unsupported, ""}};
  const Comparison comparison = compareRuns({before}, {after}, {});
  EXPECT_THAT(verdictsOf(comparison), ElementsAre("kept unchanged", "broke lost", "gone lost",
                                                  "old unpaired", "fresh unpaired"));
  EXPECT_THAT(comparison.rows[1].notes, ElementsAre("failed in new: wrong sum"));
  EXPECT_EQ(exitOf(comparison), 1);
  EXPECT_EQ(exitOf(compareRuns({after}, {before}, {})), 0);

  EXPECT_THAT(compareRuns({before}, {before, after}, {}).rows[1].notes,
              ElementsAre("failed in 1 of 2 new runs: wrong sum"));
  EXPECT_EQ(compareRuns({before}, {before, Result()}, {}).count(RowVerdict::Lost), 4U);
  EXPECT_THROW(compareRuns({before}, {runOf({steady("other", 1)})}, {}), InputError);
}

TEST(Comparison, PairsOnlyWholeRounds) {
  const auto run = [](double value) { return runOf({steady("r", value)}); };
  const Comparison comparison = compareRuns({run(10), Result(), run(40), run(90)},
                                            {run(8), run(500), run(32), run(72)}, {.paired = true});
  EXPECT_THAT(verdictsOf(comparison), ElementsAre("r regressed"));
  EXPECT_NEAR(comparison.rows[0].change.value_or(0), -0.2, 1e-9);
  EXPECT_THROW(compareRuns({run(1)}, {run(1), run(1)}, {.paired = true}), InputError);
}

TEST(Comparison, ShowsWhatElseChanged) {
  Result before = runOf({steady("r", 1)});
  before.context = {{"date", "1"}, {"driver_version", "3.1"}, {"measured_clock_mhz", "1978"}};
  before.rows[0].variant = "blocked";
  before.rows[0].workingSetBytes = kGiB;
  Result after = before;
  after.context = {
      {"date", "2"},           {"driver_version", "7.1"},  {"measured_clock_mhz", "1980"},
      {"commit", "abc"},       {"driver_library", "b.so"}, {"driver_build_id", "1f"},
      {"user_blur_hash", "2e"}};
  after.rows[0].variant = "interleaved";
  after.rows[0].workingSetBytes = 600 * kMiB;
  after.rows[0].timer = "host";
  after.rows[0].throttled = "power";
  const Comparison comparison = compareRuns({before}, {after}, {});
  EXPECT_THAT(comparisonText(comparison, {}),
              testing::StartsWith("What differs in the context\n  driver_version: 3.1 -> 7.1\n"
                                  "  driver_build_id: none -> 1f\n  user_blur_hash: none -> 2e\n"
                                  "  driver_library: none -> b.so\n"
                                  "  throttled: none -> power\n  commit: none -> abc\n\n"));
  EXPECT_THAT(comparison.rows[0].notes,
              ElementsAre("kernel variant changed from blocked to interleaved",
                          "working set changed from 1 GiB to 600 MiB",
                          "timer changed from event to host", "new was throttled: power"));
  EXPECT_THAT(compareRuns({before, after}, {after}, {}).notes,
              Contains(HasSubstr("base runs differ in driver_version")));
}

TEST(Comparison, KnowsThatTheFirstReleaseNamedItsTimerOnlyInTheContext) {
  Result released = runOf({steady("r", 1)});
  released.context = {{"timer", "host"}};
  Result later = released;
  later.rows[0].timer = "host";
  later.rows[0].label = "in other words";
  EXPECT_THAT(compareRuns({released}, {later}, {}).rows[0].notes, testing::IsEmpty());
}

TEST(Comparison, ComparesReadingsByTheirAmount) {
  const auto capped = [](const char* size) { return Result{.context = {{"max_memory", size}}}; };
  const auto changes =
      contextChanges({capped("2 GiB"), capped("900 MiB"), capped("10 GiB")}, {capped("2 MiB")});
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].before, "2 GiB");
  EXPECT_TRUE(contextChanges({capped("1 GiB")}, {capped("1020 MiB")}).empty());
}

TEST(ComparisonOutput, KeepsNamesAsTextAndFitsTheConsole) {
  const std::string name = "<b>|" + std::string(150, 'x');
  Result after = runOf({steady(name, 50), steady("fresh", 1)});
  after.context["device_name"] = "<i>" + std::string(150, 'y');
  const Comparison comparison = compareRuns({runOf({steady(name, 100)})}, {after}, {});
  for (const auto& line : split(comparisonText(comparison, {}), '\n')) {
    EXPECT_LE(columnsOf(line), kConsoleColumns) << line;
  }
  EXPECT_THAT(comparisonMarkdown(comparison),
              AllOf(HasSubstr("1 regressed, 1 unpaired"), HasSubstr("\\<b\\>\\|x"),
                    HasSubstr("| 100.0 | 50.00 | GB/s | -50.0% |"), Not(HasSubstr("<i>"))));
  const auto rows = parseStrictJson(comparisonJson(comparison)).at("rows");
  EXPECT_EQ(rows[0].at("name"), name);
  EXPECT_LT(rows[0].at("low"), -0.5);
  EXPECT_GT(rows[0].at("high"), -0.5);
  EXPECT_TRUE(rows[1].at("change").is_null());
}

TEST(ComparisonOutput, ShowsWhatMattersFirstAndFoldsTheRest) {
  Result before = runOf({});
  for (int row = 0; row < 12; ++row) before.rows.push_back(steady(fmt::format("r{}", row), 100));
  Result after = before;
  after.rows[3] = steady("r3", 200);
  after.rows[7] = steady("r7", 50);
  const std::string text = comparisonMarkdown(compareRuns({before}, {after}, {}));
  EXPECT_LT(text.find("| r7 |"), text.find("| r3 |"));
  EXPECT_LT(text.find("| r3 |"), text.find("<details>"));
  EXPECT_THAT(text.substr(text.find("<details>")), HasSubstr("| r0 |"));
  const std::string table = comparisonText(compareRuns({before}, {after}, {}), {});
  EXPECT_LT(table.find("\nr7 "), table.find("\nr3 "));
  EXPECT_LT(table.find("\nr3 "), table.find("\nr0 "));
}

TEST(ComparisonOutput, PassesOnlyDecidedRowsInJunit) {
  const Result before = runOf({steady("same", 1), steady("slow", 2), steady("old", 1)});
  const Result after = runOf({steady("same", 1), steady("slow", 1)});
  EXPECT_THAT(comparisonJunit(compareRuns({before}, {after}, {})),
              AllOf(HasSubstr("failures=\"1\""), HasSubstr("skipped=\"1\""),
                    HasSubstr("regressed: 2.000 to 1.000 GB/s, -50.0%")));
  EXPECT_THAT(comparisonJunit(compareRuns({before}, {after}, {.unpairedFails = true})),
              HasSubstr("failures=\"2\""));
}

// Results whose figures scatter around a known truth. Noise is the deviation of a logarithm.
struct Simulation {
  int runsBefore = 1;
  int runsAfter = 1;
  int rows = 1;
  double change = 0;
  double repetitionNoise = 0;
  double processNoise = 0;
  double noiseFactorAfter = 1;
  double roundNoise = 0;  // shared by the two runs of a round
  ComparisonRules rules;

  // The share of comparisons of which `holds` is true.
  template <typename Predicate>
  double shareOf(int trials, Predicate holds) const {
    std::mt19937 random(1);
    int count = 0;
    for (int trial = 0; trial < trials; ++trial) {
      Results before;
      Results after;
      for (int round = 0; round < std::max(runsBefore, runsAfter); ++round) {
        const double level = 100 * scatter(random, roundNoise);
        if (round < runsBefore) before.push_back(run(random, level, 1));
        if (round < runsAfter) after.push_back(run(random, level * (1 + change), noiseFactorAfter));
      }
      count += holds(compareRuns(before, after, rules)) ? 1 : 0;
    }
    return static_cast<double>(count) / trials;
  }

  double coverage(int trials) const {
    return shareOf(trials, [&](const Comparison& comparison) {
      return std::all_of(comparison.rows.begin(), comparison.rows.end(), [&](const auto& row) {
        return row.interval && row.interval->low <= change && change <= row.interval->high;
      });
    });
  }

  Result run(std::mt19937& random, double level, double noiseFactor) const {
    Result result = runOf({});
    for (int row = 0; row < rows; ++row) {
      std::vector<double> samples(repetitionNoise > 0 ? 9 : 1,
                                  level * scatter(random, processNoise * noiseFactor));
      for (double& sample : samples) sample *= scatter(random, repetitionNoise * noiseFactor);
      result.rows.push_back(rowOf(std::to_string(row), samples));
    }
    return result;
  }
};

TEST(GateSimulation, IntervalsHoldTheirLevel) {
  const ComparisonRules paired{.paired = true};
  const std::map<std::string, Simulation> cases = {
      {"one file a side", {.change = -0.1, .repetitionNoise = 0.05}},
      {"five a side", {5, 5, 1, -0.1, 0.02, 0.1}},
      {"unequal noise", {5, 5, 1, -0.1, 0, 0.02, 5}},
      {"ten against one", {10, 1, 1, 0.2, 0, 0.1}},
      {"ten against two", {10, 2, 1, 0.2, 0, 0.1}},
      {"ten rows at once", {4, 4, 10, 0, 0, 0.1}},
      {"pairs on a drifting machine", {8, 8, 1, -0.1, 0, 0.05, 1, 0.5, paired}}};
  for (const auto& [name, simulation] : cases) {
    // Chance moves a share of 0.95 in 2,000 trials by up to 0.012, 99 times in 100.
    const double coverage = simulation.coverage(2000);
    EXPECT_GT(coverage, kConfidence - 0.012) << name;
    EXPECT_LT(coverage, simulation.runsBefore > 1 ? 0.99 : 1) << name;
    RecordProperty(name, fmt::format("{}", coverage));
  }
}

// Lowers the rate of a whole new run or of one repetition, or raises one of the base.
void worsen(Row& row, bool inBase, std::mt19937& random) {
  const double factor = std::pow(1 + std::pow(10.0, random() % 5) / 100, inBase ? 1 : -1);
  if (random() % 2 == 0) {
    for (double& sample : row.samples) sample *= factor;
  } else {
    row.samples[random() % row.samples.size()] *= factor;
  }
  row.median = medianOf(row.samples);
}

// Worsens, drops or renames a row of one run, cuts the run off, or gives it twice.
void tamper(Results& before, Results& after, bool paired, std::mt19937& random) {
  const bool inBase = random() % 2 == 0;
  Results& side = inBase ? before : after;
  const std::size_t place = random() % side.size();
  std::vector<Row>& rows = side[place].rows;
  const auto how = random() % 8;
  if (how == 0) {
    if (inBase || paired) before.push_back(Result(before[place]));
    if (!inBase || paired) after.push_back(Result(after[place]));
    return dropRepeatedRuns(before, after, paired);
  }
  if (rows.empty()) return;
  const auto row = rows.begin() + static_cast<std::ptrdiff_t>(random() % rows.size());
  if (how == 1) {
    rows.erase(row);
  } else if (how == 2) {
    row->name += " renamed";
  } else if (how == 3) {
    rows.erase(row, rows.end());
    side[place].complete = false;
  } else {
    worsen(*row, inBase, random);
  }
}

TEST(GateSimulation, NoTamperingTurnsAFailureIntoAPass) {
  std::mt19937 random(2);
  const auto upTo = [&](unsigned most) { return static_cast<int>(1 + random() % most); };
  int failures = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const Simulation noise{.repetitionNoise = 0.01 * (upTo(4) - 1),
                           .processNoise = 0.002 * upTo(20)};
    const auto run = [&](double level) {
      return askedRunOf({noise.run(random, level, 1).rows[0], steady("fine", 100)});
    };
    const ComparisonRules rules{.paired = trial % 3 == 0};
    const double level = 100 - 2 * upTo(20);
    Results before(upTo(10));
    Results after(rules.paired ? before.size() : upTo(10));
    for (Result& each : before) each = run(100);
    for (Result& each : after) each = run(level);
    if (trial % 6 == 0) before[0].context[std::string(kStoppingKey)] = "verdict";

    if (exitOf(compareRuns(before, after, rules)) != 1) continue;
    ++failures;
    for (int step = 0; step < 6; ++step) {
      tamper(before, after, rules.paired, random);
      try {
        ASSERT_NE(exitOf(compareRuns(before, after, rules)), 0) << trial;
      } catch (const InputError&) {
        break;  // no row is left in common
      }
    }
  }
  EXPECT_GT(failures, 200);
}

// Five processes on an H100 lie within 0.2% of each other: a deviation of about 0.1%.
TEST(GateSimulation, CatchesThreePercentAtTheNoiseOfAnH100) {
  const auto allRegressed = [](const Comparison& comparison) {
    return comparison.count(RowVerdict::Regressed) == comparison.rows.size();
  };
  for (const auto& [runs, paired] : {std::pair(1, false), {3, false}, {4, true}}) {
    Simulation h100{runs, runs, 5, -0.03, 0.001, 0.001};
    h100.rules = {.thresholds = 0.01, .paired = paired};
    EXPECT_GE(h100.shareOf(200, allRegressed), 0.99) << runs;
    h100.change = 0;
    EXPECT_EQ(h100.shareOf(200, raisesNoAlarm), 1) << runs;
  }
}

// With few runs, chance alone can put every new run past the threshold.
TEST(GateSimulation, FalseAlarmsFallWithTheNumberOfRuns) {
  for (const auto& [runs, most] : {std::pair(2, 0.15), {3, 0.025}, {5, 0.01}}) {
    const Simulation noisy{runs, runs, 20, 0, 0.02, 0.05};
    const double alarms = 1 - noisy.shareOf(200, raisesNoAlarm);
    EXPECT_LE(alarms, most) << runs;
    RecordProperty(fmt::format("{} runs", runs), fmt::format("{:.3f}", alarms));
  }
}

// The figures of docs/comparing.md: one row, and processes that differ by 3%.
TEST(GateSimulation, HasTheDocumentedPower) {
  const auto fails = [](const Comparison& comparison) { return exitOf(comparison) == 1; };
  for (const auto& [runs, power] : {std::pair(3, 0.24), {5, 0.64}, {12, 0.96}}) {
    EXPECT_NEAR((Simulation{runs, runs, 1, -0.1, 0.02, 0.03}.shareOf(300, fails)), power, 0.08);
    EXPECT_LE((Simulation{runs, runs, 1, 0, 0.02, 0.03}.shareOf(300, fails)), 0.01);
  }
}

TEST(GateSimulation, RarelyCriesWolfOnANoisyMachine) {
  const Simulation noisy{8, 8, 40, 0, 0, 0.12, 1, 0.1, {.paired = true}};
  EXPECT_GE(noisy.shareOf(200, raisesNoAlarm), 0.975);
}

}  // namespace
}  // namespace clgauge::test
