#include "analysis/trend/trend.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "analysis/trend/shifts.hpp"
#include "common/timestamp.hpp"
#include "render/junit.hpp"
#include "render/report/report.hpp"
#include "render/trend_output.hpp"
#include "support/posed_result.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using Files = std::vector<Run>;
using Level = std::function<double(int night)>;

constexpr double kRiskOfADefaultRow = 0.05 / 29;

Level stepAt(int first, double factor) {
  return [=](int night) { return night < first ? 1 : factor; };
}

const Level kSteady = stepAt(0, 1);

bool passes(const Trend& trend) { return trend.verdict().outcome() == clgauge::Outcome::Passed; }

class Trends : public testing::Test {
 protected:
  double noisy(double value, double noise) {
    return value * (1 + noise * std::normal_distribution<>()(random_));
  }

  // One run a night, in the file "NIGHT.json", with the rows "rate0" and so on.
  Files nights(int count, const Level& level, double noise = 0.005, int rows = 1) {
    Files files;
    for (int night = 0; night < count; ++night) {
      Result result{.context = {{"device_name", "G1"}, {"host_name", "node1"}}, .complete = true};
      for (int row = 0; row < rows; ++row) {
        result.rows.push_back({.name = fmt::format("rate{}", row),
                               .unit = units::kGBps,
                               .median = noisy(100 * level(night), noise)});
      }
      files.push_back({fmt::format("{}.json", night), result, night * kSecondsPerDay});
    }
    return files;
  }

  // Of 200 series of 60 figures at 2% noise, the share whose shifts are as wanted.
  double shareOf(const Level& level, const std::function<bool(const std::vector<Shift>&)>& wanted) {
    constexpr int kSeries = 200;
    double hits = 0;
    for (int series = 0; series < kSeries; ++series) {
      std::vector<double> figures(60);
      for (int night = 0; night < 60; ++night) figures[night] = noisy(level(night), 0.02);
      hits += wanted(findShifts(figures, 0.05, kRiskOfADefaultRow).lasting) ? 1 : 0;
    }
    return hits / kSeries;
  }

  static Trend trendOf(const Files& files, const TrendRules& rules = {}) {
    Runs runs;
    for (const clgauge::Run& run : files) runs.push_back(&run);
    return findTrend(runs, rules);
  }

  // Such as "step 20.json; lost 28.json; ".
  static std::string stepsOf(const Files& files, const TrendRules& rules = {}) {
    std::string text;
    for (const Step& step : trendOf(files, rules).steps) {
      text += fmt::format("{} {}; ", nameOf(step.kind), step.first->file);
    }
    return text;
  }

  static void setFrom(Files& files, std::size_t first, const std::string& key,
                      const std::string& value, std::size_t every = 1) {
    for (std::size_t at = first; at < files.size(); at += every) {
      files[at].result.context[key] = value;
    }
  }

 private:
  std::mt19937 random_{2026};
};

TEST_F(Trends, ATenthIsPlacedWithinOneRunInNineteenHistoriesOfTwenty) {
  constexpr int kHistories = 280;
  int placed = 0;
  for (int history = 0; history < kHistories; ++history) {
    const int first = 2 + history % 57;
    const Files files = nights(60, stepAt(first, history % 2 == 0 ? 0.9 : 1.1), 0.02);
    std::vector<double> figures;
    for (const clgauge::Run& run : files) figures.push_back(run.result.rows[0].median);
    const auto shifts = findShifts(figures, 0.05, kRiskOfADefaultRow).lasting;
    if (shifts.size() == 1 && std::abs(static_cast<int>(shifts[0].first) - first) <= 1) ++placed;
  }
  RecordProperty("placed_of_280", placed);
  EXPECT_GE(placed, 0.95 * kHistories);
}

TEST_F(Trends, NoiseRaisesAnAlarmInAtMostOneWholeHistoryOfTwenty) {
  constexpr int kHistories = 100;
  int alarms = 0;
  for (int history = 0; history < kHistories; ++history) {
    if (!stepsOf(nights(60, kSteady, 0.02, 29)).empty()) ++alarms;
  }
  RecordProperty("alarms_of_100", alarms);
  EXPECT_LE(alarms, 0.05 * kHistories);
}

TEST_F(Trends, ABadNightIsNoStepWhereverItFalls) {
  for (const int bad : {0, 30, 58, 59}) {
    for (const double factor : {0.9, 0.5}) {
      const Level level = [=](int night) { return night == bad ? factor : 1; };
      EXPECT_GE(shareOf(level, [](const auto& shifts) { return shifts.empty(); }), 0.98) << bad;
    }
  }
  EXPECT_EQ(stepsOf(nights(20, [](int night) { return night / 2 == 5 ? 0.5 : 1; })), "");
  const Files files = nights(20, stepAt(19, 0.5), 0);
  EXPECT_THAT(trendText(trendOf(files), {}), HasSubstr("the latest run alone is off by -50.0%"));
}

TEST_F(Trends, ASlowDriftCountsOnceItIsPastTheThreshold) {
  const auto drift = [](double loss) { return [=](int night) { return 1 - loss * night / 59; }; };
  const auto isOneDrift = [](const std::vector<Shift>& shifts) {
    return shifts.size() == 1 && shifts[0].first < shifts[0].last &&
           std::abs(shifts[0].after / shifts[0].before - 0.9) < 0.03;
  };
  EXPECT_GE(shareOf(drift(0.1), isOneDrift), 0.95);
  EXPECT_GE(shareOf(drift(0.02), [](const auto& shifts) { return shifts.empty(); }), 0.95);

  const Files going = nights(60, drift(0.2), 0);
  EXPECT_EQ(stepsOf(going), "drift 1.json; ");
  EXPECT_FALSE(passes(trendOf(going)));
  const Level over = [](int night) { return 1 - 0.006 * std::clamp(night - 20, 0, 20); };
  const auto liesInTheMiddle = [](const std::vector<Shift>& shifts) {
    return !shifts.empty() && shifts.front().first > 10 && shifts.back().last < 50;
  };
  EXPECT_GE(shareOf(over, liesInTheMiddle), 0.9);
  // Two steps of 3% add up, and are over.
  const Files stairs = nights(
      60, [](int night) { return night < 20   ? 1
                                 : night < 40 ? 0.97
                                              : 0.94; }, 0.001);
  EXPECT_EQ(stepsOf(stairs), "drift 20.json; ");
  EXPECT_EQ(trendOf(stairs).steps.at(0).last->file, "40.json");
  EXPECT_TRUE(passes(trendOf(stairs)));
}

TEST_F(Trends, OnlyARecentLossFails) {
  EXPECT_FALSE(passes(trendOf(nights(30, stepAt(28, 0.8)))));
  EXPECT_FALSE(passes(trendOf(nights(30, stepAt(24, 0.8)))));
  EXPECT_TRUE(passes(trendOf(nights(30, stepAt(23, 0.8)))));
  EXPECT_FALSE(passes(trendOf(nights(30, stepAt(23, 0.8)), {.recent = 6})));
  EXPECT_EQ(stepsOf(nights(30, stepAt(25, 0.8)), {.thresholds = 0.25}), "");
  Files gain = nights(30, stepAt(27, 1.2));
  EXPECT_TRUE(passes(trendOf(gain)));
  for (auto& run : gain) run.result.rows[0].unit = units::kMicroseconds;
  EXPECT_FALSE(passes(trendOf(gain)));
}

TEST_F(Trends, ADipThatLastsIsTwoStepsAmongAThousandRuns) {
  const Level dip = [](int night) { return night >= 500 && night < 504 ? 0.8 : 1; };
  EXPECT_EQ(stepsOf(nights(1000, dip, 0.01)), "step 500.json; step 504.json; ");
}

TEST_F(Trends, AChangeOfDriverSettlesWhereADoubtfulStepBegan) {
  Files files = nights(
      40, [](int night) { return stepAt(20, 0.9)(night) + 0.02 * (night % 3 - 1); }, 0);
  files[20].result.rows[0].median = 95.5;
  EXPECT_EQ(stepsOf(files), "step 21.json; ");
  setFrom(files, 20, "driver_version", "2");
  EXPECT_EQ(stepsOf(files), "step 20.json; ");
  EXPECT_THAT(trendText(trendOf(files), {}), HasSubstr("driver_version: none -> 2"));
}

TEST_F(Trends, DevicesAndStatisticsAreJudgedApart) {
  // The odd nights are another device's, or of another statistic, which is the faster.
  const Level level = [](int night) { return night % 2 == 0 ? 1 : night < 21 ? 2 : 1.8; };
  for (const char* key : {"host_name", "device_name", "device_selector", "statistic"}) {
    for (const char* type : {"GPU", "CPU"}) {
      Files files = nights(40, level);
      setFrom(files, 0, "device_type", type);
      setFrom(files, 1, key, "other", 2);
      // Two devices of one platform never share a selector.
      if (key == std::string("device_name")) setFrom(files, 1, "device_selector", "0:1", 2);
      EXPECT_EQ(stepsOf(files), "step 21.json; ") << key << type;
    }
  }
  Files files = nights(20, stepAt(10, 1.3));
  setFrom(files, 10, "statistic", "fastest");
  setFrom(files, 5, "statistic", "mean", 100);
  EXPECT_EQ(stepsOf(files), "");
  EXPECT_EQ(trendOf(files).timelines.size(), 2U);
}

TEST_F(Trends, HostsThatFollowOneAnotherShareATimeline) {
  Files files = nights(20, stepAt(18, 0.8));
  setFrom(files, 18, "host_name", "renamed");
  EXPECT_EQ(stepsOf(files), "step 18.json; ");
  for (auto& run : files) run.result.context["host_name"] = "runner of " + run.file;
  EXPECT_EQ(stepsOf(files), "step 18.json; ");
}

TEST_F(Trends, DatesOrderTheRunsAndOtherwiseTheirOrderDoes) {
  Files files = nights(20, stepAt(12, 0.8));
  EXPECT_EQ(stepsOf({files.rbegin(), files.rend()}), "step 12.json; ");
  files[3].time = files[12].time = std::nullopt;
  EXPECT_EQ(stepsOf(files), "step 12.json; ");
  EXPECT_THAT(trendOf(files).notes.at(0), HasSubstr("no readable date: 2 of 20"));
  for (auto& run : files) run.time = 0;
  EXPECT_EQ(stepsOf(files), "step 12.json; ");
}

TEST_F(Trends, ARowCountsTheRunsThatMeasureIt) {
  Files files = nights(41, stepAt(30, 0.8));
  for (std::size_t night = 0; night < files.size(); ++night) {
    if (night % 4 != 0) files[night].result.rows.clear();
  }
  EXPECT_EQ(stepsOf(files), "step 32.json; ");
  EXPECT_FALSE(passes(trendOf(files)));
  files[40].result.rows.clear();
  for (auto& run : files) run.result.requested.emplace();
  EXPECT_TRUE(passes(trendOf(files, {.recent = 4})));
}

TEST_F(Trends, ARowThatKeepsFailingIsLost) {
  Files files = nights(20, kSteady);
  const auto fail = [&](int night) {
    files[night].result.rows.clear();
    files[night].result.omitted = {{"rate0", OmissionStatus::Failed, "wrong sum"}};
  };
  for (const int night : {5, 6}) fail(night);
  EXPECT_EQ(stepsOf(files), "");
  fail(19);
  EXPECT_THAT(trendText(trendOf(files), {}), HasSubstr("wrong sum"));
  fail(18);
  EXPECT_EQ(stepsOf(files), "lost 18.json; ");
  EXPECT_FALSE(passes(trendOf(files)));
}

TEST_F(Trends, NightsThatMeasuredNothingAreALoss) {
  for (const std::string fault : {"unfinished", "no device", "zero"}) {
    Files files = nights(20, kSteady);
    for (const int night : {17, 18, 19}) {
      Result& result = files[night].result;
      result.rows[0].median = 0;
      if (fault == "zero") continue;
      result.rows.clear();
      result.complete = false;
      if (fault == "no device") result.context.clear();
    }
    EXPECT_EQ(stepsOf(files), "lost 17.json; ") << fault;
    EXPECT_FALSE(passes(trendOf(files))) << fault;
  }
}

TEST_F(Trends, TooFewRunsDoNotPass) {
  const Files files = nights(3, kSteady);
  EXPECT_EQ(trendOf(files).verdict().exitCode(), ExitCode::NoAnswer);
  EXPECT_THAT(trendJunit(trendOf(files)), HasSubstr("<skipped message=\"measured in 3 runs"));
}

TEST_F(Trends, NamesAreNeverMarkup) {
  Files files = nights(10, stepAt(6, 0.5));
  setFrom(files, 6, kMarkupText, kMarkupText);
  for (auto& run : files) run.file = run.result.rows[0].name = kMarkupText;
  const Trend trend = trendOf(files);
  ASSERT_FALSE(passes(trend));
  for (const auto& text : {trendMarkdown(trend), trendJunit(trend), reportPage(files, {})}) {
    EXPECT_THAT(text, Not(HasSubstr("><img")));
  }
}

TEST_F(Trends, TheReportMarksAStepWithNoChangeOfDriverAndNoBadNight) {
  const std::string page = reportPage(nights(20, stepAt(10, 0.8), 0), {});
  EXPECT_THAT(page, HasSubstr("11 Jan 1970"));
  EXPECT_THAT(page, HasSubstr("−20%, worse"));
  EXPECT_THAT(page, HasSubstr("<circle class=\"ring\""));
  Files files = nights(20, stepAt(19, 0.8), 0);
  setFrom(files, 19, "driver_version", "2");
  EXPECT_THAT(reportPage(files, {}), HasSubstr("No lasting step was found here."));
}

TEST(Junit, CountsEachOutcomeAndRepeatsNoName) {
  using enum JunitCase::Outcome;
  const std::string xml = junitXml(
      {{"a&b", {{"x", Passed}, {"x", Failed, "1 < 2", "slow"}, {"y", Error}, {"z", Skipped}}}});
  EXPECT_THAT(xml, HasSubstr(R"(name="a&amp;b" tests="4" failures="1" errors="1" skipped="1")"));
  EXPECT_THAT(xml,
              HasSubstr(R"xml(name="x (2)" time="0"><failure type="slow" message="1 &lt; 2">)xml"));
}

TEST(Timestamp, ReadsEveryWayOfWritingOneMoment) {
  for (const char* text :
       {"2024-03-01T01:00:00Z", "2024-03-01_01:00:00 UTC", "2024-03-01T01:00:00.123456789012",
        "2024-03-01T06:30:00+05:30", "2024-03-01T06:30:00.5+0530", "2024-02-29T24:00:00-01:00",
        "2024-03-01T00:59:60", "2024-03-01T01:00:00+", "2024/03/01-01:00:00"}) {
    EXPECT_EQ(parseTimestamp(text), 1709254800) << text;
  }
  EXPECT_EQ(formatDateAndTime(*parseTimestamp("9999-12-31T23:59:59")), "31 Dec 9999, 23:59 UTC");
  EXPECT_EQ(formatMonth(-1), "Dec 1969");
}

}  // namespace
}  // namespace clgauge::test
