// What `trend`, `check` and the report conclude when a piece of evidence is bad or missing.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "analysis/check/check.hpp"
#include "analysis/trend/trend.hpp"
#include "common/timestamp.hpp"
#include "render/check_output.hpp"
#include "render/report/report.hpp"
#include "render/trend_output.hpp"
#include "support/posed_result.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;
using RunFiles = std::vector<Run>;
using Night = std::function<Result(int night)>;
using enum clgauge::Outcome;

const Context kOnCpu = {{"device_type", "CPU"}, {"device_name", "Xeon"}, {"platform_name", "PoCL"}};

// A result of today's format, in which `read` has a mark to reach.
Result card(double speed = 1, const Context& facts = {}) {
  Result result = posedResult(speed, facts);
  result.metrics["read"].passMark = 0.5;
  result.requested.emplace();
  for (const Row& row : result.rows) result.requested->push_back(row.name);
  return result;
}

Result onHost(int host, double speed = 1) {
  return card(speed, {{"host_name", fmt::format("node{}", host)}});
}

Result lacking(Result result, std::string_view rows, std::optional<OmissionStatus> status = {}) {
  std::erase_if(result.rows, [&](const Row& row) {
    if (status && row.name.starts_with(rows)) result.omitted.push_back({row.name, *status, "why"});
    return row.name.starts_with(rows);
  });
  std::erase_if(result.summary, [&](const Headline& one) { return one.row.starts_with(rows); });
  return result;
}

Result filtered(Result result, std::string_view rows) {
  std::erase_if(*result.requested, [&](const std::string& row) { return row.starts_with(rows); });
  return lacking(result, rows);
}

Result asReleased(Result result) {
  result.requested.reset();
  return result;
}

Result withLostEntries(Result result) {
  result.hasLostEntries = true;
  return asReleased(result);
}

Result withoutDevice(const std::string& host) {
  return {.context = {{"clgauge_format", "1"}, {"host_name", host}}};
}

RunFiles everyNight(const Night& night, int count = 20, double secondsLate = 0) {
  const double start = parseTimestamp("2026-03-02T03:00:00").value_or(0) + secondsLate;
  RunFiles files;
  for (int index = 0; index < count; ++index) {
    files.push_back({fmt::format("{}.json", index), night(index), start + index * kSecondsPerDay});
  }
  return files;
}

RunFiles lastNights(int bad, const Result& result) {
  return everyNight([&](int night) { return night < 20 - bad ? card() : result; });
}

RunFiles both(RunFiles files, const RunFiles& more) {
  files.insert(files.end(), more.begin(), more.end());
  return files;
}

Trend trendIn(const RunFiles& files, const TrendRules& rules = {}) {
  Runs runs;
  for (const Run& run : files) runs.push_back(&run);
  return findTrend(runs, rules);
}

auto trendOutcome(const RunFiles& files, const TrendRules& rules = {}) {
  return trendIn(files, rules).verdict().outcome();
}

CheckReport checkOf(const std::vector<Result>& results, CheckRules rules = {}) {
  Check check(std::move(rules));
  for (const Result& result : results) check.add(result, "run.json");
  return check.report();
}

std::vector<FindingKind> kindsIn(const std::vector<Result>& results) {
  std::vector<FindingKind> kinds;
  for (const Finding& finding : checkOf(results).findings) kinds.push_back(finding.kind);
  kinds.erase(std::unique(kinds.begin(), kinds.end()), kinds.end());
  return kinds;
}

std::map<std::string, RunFiles> failingHistories() {
  const Result wrong = lacking(card(), "read", OmissionStatus::Failed);
  std::map<std::string, RunFiles> histories = {
      {"slower", lastNights(3, card(0.5))},
      {"renamed and slower", lastNights(3, card(0.5, {{"device_name", "G1 SXM"}}))},
      {"on the CPU once", lastNights(1, card(0.01, kOnCpu))},
      {"on the CPU for long", lastNights(12, card(0.01, kOnCpu))},
      {"always wrong", lastNights(20, wrong)},
      {"wrong last night", lastNights(1, wrong)},
      {"wrong by turns", everyNight([&](int night) { return night % 2 == 1 ? wrong : card(); })},
      {"unsupported", lastNights(1, lacking(card(), "read", OmissionStatus::Unsupported))},
      {"asked for and absent", lastNights(1, lacking(card(), "read"))},
      {"absent from released files", lastNights(3, asReleased(lacking(card(), "read")))},
      {"lost from a released file", lastNights(1, withLostEntries(lacking(card(), "read")))},
      {"no device for long", lastNights(9, withoutDevice("node1"))},
      {"a pool", everyNight([](int night) { return onHost(night % 5, night < 17 ? 1 : 0.5); })},
      {"a pool without devices", everyNight([](int night) {
         return night < 18 ? onHost(night) : withoutDevice(fmt::format("new{}", night));
       })},
      {"a pool on the CPU", everyNight([](int night) {
         Context facts = kOnCpu;
         facts["host_name"] = fmt::format("node{}", night);
         return night < 15 ? onHost(night) : card(0.01, facts);
       })}};
  histories["one of two cards is gone"] =
      both(lastNights(0, {}), everyNight(
                                  [](int) {
                                    return card(1, {{"device_selector", "0:1"}});
                                  },
                                  17, 9));
  histories["one of two hosts is gone"] =
      both(lastNights(0, {}), everyNight([](int) { return onHost(2); }, 16, 9));
  return histories;
}

TEST(FalsePass, TrendFailsInEveryFormat) {
  for (const auto& [name, files] : failingHistories()) {
    const Trend trend = trendIn(files);
    EXPECT_EQ(trend.verdict().outcome(), Failed) << name;
    EXPECT_EQ(parseStrictJson(trendJson(trend))["outcome"], "failed") << name;
    EXPECT_THAT(trendJunit(trend), HasSubstr("<failure")) << name;
    EXPECT_THAT(trendText(trend, {}), HasSubstr(trend.verdict().line())) << name;
    EXPECT_THAT(trendMarkdown(trend), HasSubstr(std::string(kWordsOnChanges.front()))) << name;
  }
}

TEST(FalsePass, TrendSaysTheSameOfRunsThatWereShrunk) {
  auto histories = failingHistories();
  Result hot = card(0.5);
  hot.rows[3].throttled = "temperature";
  histories["throttled"] = lastNights(3, hot);
  histories["measured nothing"] = lastNights(1, lacking(card(), "", OmissionStatus::Unsupported));
  for (const auto& [name, whole] : histories) {
    RunFiles shrunk = whole;
    RowLog log;
    Runs runs;
    for (clgauge::Run& run : shrunk) {
      log.addAndShrink(run);
      runs.push_back(&run);
    }
    EXPECT_EQ(trendJson(findTrend(runs, log, {})), trendJson(trendIn(whole))) << name;
  }
}

TEST(FalsePass, TrendHasNoAnswerWhereTheLatestRunIsUnknown) {
  std::map<std::string, RunFiles> histories = {
      {"too short", everyNight([](int) { return card(); }, 3)},
      {"no device once", lastNights(1, withoutDevice("node1"))},
      {"no device on a new host", lastNights(1, withoutDevice("node9"))},
      {"another statistic", lastNights(2, card(0.5, {{"statistic", "fastest"}}))}};
  for (const auto time : {std::optional(0.0), std::optional(4e9), std::optional<double>()}) {
    RunFiles files = lastNights(0, {});
    files[3].time = time;
    histories[fmt::format("dated {}", time.value_or(-1))] = files;
  }
  for (const auto& [name, files] : histories) {
    const Trend trend = trendIn(files);
    EXPECT_EQ(trend.verdict().outcome(), NoAnswer) << name;
    EXPECT_EQ(parseStrictJson(trendJson(trend))["passed"], false) << name;
    EXPECT_THAT(trendJunit(trend), HasSubstr("<error")) << name;
  }
}

TEST(FalsePass, TrendRaisesNoFalseAlarm) {
  RunFiles weekdays = lastNights(0, {});
  std::erase_if(weekdays, [](const clgauge::Run& run) { return std::stoi(run.file) % 7 > 4; });
  RunFiles fleet;
  for (int host = 0; host < 4; ++host) {
    fleet =
        both(fleet, everyNight([&](int) { return onHost(host, 1 + 0.1 * host); }, 20, 60 * host));
  }
  const std::map<std::string, RunFiles> histories = {
      {"steady", lastNights(0, {})},
      {"renamed", lastNights(3, card(1, {{"device_name", "G1 SXM"}, {"driver_version", "11"}}))},
      {"filtered", lastNights(3, filtered(card(), "upload"))},
      {"a released file, filtered once", lastNights(1, asReleased(filtered(card(), "upload")))},
      {"weekly rows in released files", everyNight([](int night) {
         return asReleased(night % 7 == 0 ? card() : filtered(card(), "upload"));
       })},
      {"mended", everyNight([](int night) { return night < 9 ? card(0.01, kOnCpu) : card(); })},
      {"a pool", everyNight([](int night) { return onHost(night * night % 7); })},
      {"a fleet", fleet},
      {"a host that rests at weekends", both(weekdays, everyNight([](int) { return onHost(2); }))},
      {"a card and its CPU",
       both(lastNights(0, {}), everyNight([](int) { return card(0.01, kOnCpu); }, 20, 90))},
      {"a host that was retired",
       both(lastNights(0, {}), everyNight([](int) { return onHost(2); }, 6))}};
  for (const auto& [name, files] : histories) EXPECT_EQ(trendOutcome(files), Passed) << name;
}

TEST(FalsePass, ALossThatNoiseHidesFailsOnceItCanBeTold) {
  std::mt19937 random(5);
  int told = 0;
  int toldLate = 0;
  for (int history = 0; history < 6; ++history) {
    const RunFiles files = everyNight(
        [&](int night) {
          const double noise = std::normal_distribution(1.0, 0.04)(random);
          return Result{.rows = {posedRow("read", (night < 20 ? 1 : 0.92) * noise, units::kGBps)},
                        .complete = true};
        },
        45);
    for (int nights = 22; nights <= 45; ++nights) {
      const Trend trend = trendIn({files.begin(), files.begin() + nights});
      if (std::ranges::none_of(trend.steps, &Step::isLoss)) continue;
      EXPECT_EQ(trend.verdict().outcome(), Failed) << history;
      ++told;
      toldLate += nights > 26 ? 1 : 0;
      break;
    }
  }
  EXPECT_GE(told, 4);
  EXPECT_GE(toldLate, 1);
}

TEST(FalsePass, ARowsOwnThresholdLoosensNoOther) {
  Result slower = card();
  slower.rows[0].median *= 0.8;
  TrendRules rules;
  rules.thresholds.add("width:1=30");
  EXPECT_EQ(trendOutcome(lastNights(3, slower), rules), Passed);
  slower.rows[1].median *= 0.8;
  EXPECT_EQ(trendOutcome(lastNights(3, slower), rules), Failed);
}

TEST(FalsePass, CheckGivesEachCardOneVote) {
  std::vector<Result> fleet = {onHost(0), onHost(1), onHost(2)};
  for (int retry = 0; retry < 5; ++retry) {
    fleet.push_back(onHost(3, 0.82));
    EXPECT_EQ(kindsIn(fleet), std::vector{FindingKind::Outlier}) << retry;
  }
  EXPECT_EQ(checkOf({card(), card(), card()}).judged.againstPeers, 0U);
}

TEST(FalsePass, CheckFindsWhatOnlyOneCardCallsUnsupported) {
  const auto unable = [](int host) {
    return lacking(onHost(host), "upload", OmissionStatus::Unsupported);
  };
  EXPECT_EQ(kindsIn({onHost(0), onHost(1), unable(2)}), std::vector{FindingKind::Outlier});
  EXPECT_TRUE(checkOf({onHost(0), unable(1), unable(2)}).passed());
}

TEST(FalsePass, CheckDoesNotPassWhatWasNotJudged) {
  const std::vector unchecked = {FindingKind::Unchecked};
  EXPECT_TRUE(checkOf({filtered(card(), "upload")}).passed());
  EXPECT_EQ(kindsIn({filtered(card(), "read")}), unchecked);
  EXPECT_EQ(kindsIn({card(), filtered(card(1, {{"device_name", "G2"}}), "read")}), unchecked);
  EXPECT_EQ(kindsIn({lacking(card(), "upload")}), std::vector{FindingKind::Incomplete});

  Result capped = lacking(card(), "upload", OmissionStatus::Unsupported);
  capped.omitted.back().code = ReasonCode::OverMemoryCap;
  EXPECT_EQ(kindsIn({capped}), unchecked);
  Result halfTested = card();
  halfTested.rows[0].counters["memory_covered"] = {0.49};
  EXPECT_EQ(kindsIn({halfTested}), unchecked);
  EXPECT_THAT(checkAsText(checkOf({halfTested}), {}), HasSubstr("49.0%"));
  EXPECT_FALSE(checkOf({}).passed());
}

TEST(FalsePass, TheReportOpensWithTheFindingsOfTheLatestRuns) {
  const Result broken = card(1, {{"health_source", "NVML"}, {"health_ecc_uncorrected_after", "3"}});
  const std::string finding = checkOf({broken}).findings.at(0).message;
  RunFiles comparison = everyNight([&](int night) { return night == 0 ? broken : card(); }, 2);
  comparison[0].label = "new";
  comparison[1].label = "old";
  for (const RunFiles& files :
       {lastNights(1, broken), comparison, RunFiles{{"one.json", broken}}}) {
    const std::string page = reportPage(files, {});
    const auto first = page.find("<div class=\"answer\">");
    EXPECT_THAT(page.substr(first, page.find("<div class=\"answer\">", first + 1) - first),
                testing::AllOf(HasSubstr(wordFor(Failed)), HasSubstr(finding.substr(0, 20))));
  }
}

// Changes that give a failing device's results no better evidence. `from` is its first bad run.
void spoil(RunFiles& files, std::size_t from, std::mt19937& random) {
  const std::size_t chosen = from + random() % (files.size() - from);
  const std::string rows = std::array{"read", "upload", "launch", "strided", ""}.at(random() % 5);
  const auto forBadRuns = [&](const auto& change) {
    for (std::size_t index = from; index < files.size(); ++index) change(files[index].result);
  };
  switch (random() % 7) {
    case 0:
      return forBadRuns([&](Result& result) { result = lacking(result, rows); });
    case 1:
      return forBadRuns(
          [&](Result& result) { result = lacking(result, rows, OmissionStatus::Unsupported); });
    case 2:
      return forBadRuns([](Result& result) { result.summary.clear(); });
    case 3:
      return forBadRuns([](Result& result) {
        for (Row& row : result.rows) row.median *= row.unit.isRate() ? 0.7 : 1.4;
        for (Headline& headline : result.summary)
          headline.value *= headline.unit.isRate() ? 0.7 : 1.4;
      });
    case 4:
      for (Run& run : files) {
        run.file = std::to_string(random());
        if (run.result.context.contains("device_name")) run.result.context["device_name"] += " II";
      }
      return;
    case 5:
      files[chosen].result.complete = false;
      return;
    default:
      files.insert(files.end(), 1 + random() % 8, Run(files[chosen]));
  }
}

TEST(FalsePass, NoSpoilingOfResultsTurnsAFailureIntoAPass) {
  std::mt19937 random(2026);
  const auto histories = failingHistories();
  const std::vector<Result> badCards = {onHost(4, 0.8), onHost(4, 0.3),
                                        lacking(onHost(4), "read", OmissionStatus::Failed),
                                        lacking(onHost(4), "read", OmissionStatus::Unsupported)};
  for (std::size_t trial = 0; trial < 96; ++trial) {
    auto [name, history] =
        *std::next(histories.begin(), static_cast<int>(trial % histories.size()));
    RunFiles fleet =
        everyNight([&](int host) { return host < 4 ? onHost(host) : badCards[trial % 4]; }, 5);
    const std::size_t lastThree = history.size() - 3;
    for (std::size_t changes = 0; changes <= trial % 3; ++changes) {
      spoil(history, lastThree, random);
      spoil(fleet, 4, random);
    }
    std::shuffle(history.begin(), history.end(), random);
    std::shuffle(fleet.begin(), fleet.end(), random);
    std::vector<Result> results;
    for (const clgauge::Run& run : fleet) results.push_back(run.result);
    EXPECT_NE(trendOutcome(history), Passed) << name << ", trial " << trial;
    EXPECT_FALSE(checkOf(results).passed()) << "trial " << trial;
  }
}

}  // namespace
}  // namespace clgauge::test
