#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "analysis/check/judges.hpp"
#include "analysis/check/second_look.hpp"
#include "metric/headlines.hpp"
#include "results/health.hpp"
#include "results/windows.hpp"
#include "support/posed_result.hpp"

namespace clgauge::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

std::string wordsOf(const Finding& finding) {
  return fmt::format("{}. Cause: {}. {}", finding.message, finding.cause, finding.nextStep);
}

auto isFinding(FindingKind kind, const std::string& words) {
  return AllOf(Field(&Finding::kind, kind), testing::ResultOf(wordsOf, HasSubstr(words)));
}

Judgement judged(const Result& result, Judgement judgement = {}) {
  for (const auto judge : {judgeHealth, judgeEndurance, explainFindings}) {
    judge(result, {}, judgement);
  }
  return judgement;
}

Health soundCard() {
  const HealthCounts counts{3, 0, 0, 0, 0, 500, 9000, 0, 0, 0, 0, 0, 0, 18, 0, 0, 0};
  return {"NVML", "", counts, counts, 60, 0, 0, 700, 5, 16, 5, 16, 16};
}

Result resultWith(const Health& health) {
  Result result{.context = {{"device_type", "GPU"}}};
  addHealth(result.context, health);
  return result;
}

Judgement judgementAfter(const std::function<void(Health&)>& change) {
  Health health = soundCard();
  change(health);
  return judged(resultWith(health));
}

TEST(Health, ASoundCardHasNoFindingWhateverItCountedBeforeTheRun) {
  const Judgement judgement = judged(resultWith(soundCard()));
  EXPECT_THAT(judgement.findings, IsEmpty());
  EXPECT_THAT(judgement.notes, IsEmpty());
}

TEST(Health, EachFaultIsOneFindingWithItsNextStep) {
  const std::pair<std::function<void(Health&)>, std::string> faults[] = {
      {[](Health& card) { card.after.eccUncorrected = 1; }, "out of service"},
      {[](Health& card) { card.before.eccUncorrected = card.after.eccUncorrected = 2; }, "reset"},
      {[](Health& card) { card.after.eccCorrected = 500; }, "during the run: 497"},
      {[](Health& card) { card.after.remapsPending = 1; }, "reset the card"},
      {[](Health& card) { card.after.remapFailures = 1; }, "replace the card"},
      {[](Health& card) { card.after.pcieReplays = 600; }, "reseat"},
      {[](Health& card) { card.after.thermalSlowdownMs = 12'000; }, "for 3.0 s"},
      {[](Health& card) { card.after.nvlinkCrcErrors = 6000; }, "NVLink"},
      {[](Health& card) { card.linkWidth = 8; }, "PCIe 5 x8 under load"},
      {[](Health& card) { card.linkGeneration = 3; }, "PCIe 3 x16 under load"}};
  for (const auto& [fault, words] : faults) {
    EXPECT_THAT(judgementAfter(fault).findings, ElementsAre(isFinding(FindingKind::Health, words)));
  }
}

TEST(Health, WhatIsOnlyWorthKnowingIsANote) {
  const std::pair<std::function<void(Health&)>, std::string> states[] = {
      {[](Health& card) { card.after.eccCorrected = 4; }, "corrected a few"},
      {[](Health& card) { card.before.remappedRows = card.after.remappedRows = 1; }, "out of use"},
      {[](Health& card) { card.otherProcesses = 1; }, "1 other process"},
      {[](Health& card) { card.after.pcieReplays.reset(); }, "unread, so not judged: PCIe"},
      {[](Health& card) { card.before.nvlinkErrors = card.after.nvlinkErrors = {}; }, "NVLink"},
      {[](Health& card) { card.after.nvlinkCrcErrors = 5999; }, "damaged packets"},
      {[](Health& card) { card.after.pcieReplays = 540; }, "resent"},
      {[](Health& card) {
         card.linkWidth = 8;
         card.allowedWidth.reset();
       },
       "slot's width can't be read"}};
  for (const auto& [state, words] : states) {
    EXPECT_THAT(judgementAfter(state).findings, IsEmpty());
    EXPECT_THAT(judgementAfter(state).notes, ElementsAre(HasSubstr(words)));
  }
}

TEST(Health, BrakesAndHeatAreFindingsAndAPowerCapIsNot) {
  Result result = resultWith(soundCard());
  result.rows = {posedRow("maxspflops/width:4", 100, units::kGFlops)};
  const auto findingsAt = [&](const char* throttled) {
    result.rows[0].throttled = throttled;
    return judged(result).findings;
  };
  EXPECT_THAT(findingsAt("power cap"), IsEmpty());
  EXPECT_THAT(findingsAt("power brake, hardware slowdown"),
              ElementsAre(isFinding(FindingKind::Health, "power supplies")));
  EXPECT_THAT(findingsAt("temperature, hardware slowdown"),
              ElementsAre(isFinding(FindingKind::Health, "fans")));
}

TEST(Health, AModelIsExemptOnlyFromTheSlowdownsThatItReportsInNormalUse) {
  const auto fails = [](const char* device, const char* throttled) {
    Result result = resultWith(soundCard());
    result.context["device_name"] = device;
    result.rows = {{.name = "any", .throttled = throttled}};
    return !judged(result).findings.empty();
  };
  for (const char* device : {"Tesla T4", "Tesla K80", "Quadro RTX 6000", "Quadro RTX 8000"}) {
    EXPECT_FALSE(fails(device, "temperature, hardware slowdown")) << device;
  }
  EXPECT_FALSE(fails("Tesla V100S-PCIE-32GB", "temperature"));
  EXPECT_TRUE(fails("Tesla V100S-PCIE-32GB", "temperature, hardware slowdown"));
  EXPECT_TRUE(fails("NVIDIA T400", "hardware slowdown"));
  EXPECT_TRUE(fails("NVIDIA RTX 6000 Ada Generation", "hardware slowdown"));
}

TEST(Health, TheReplaysThatAreAllowedGrowWithTheLink) {
  const auto failsInTenMinutes = [](unsigned generation, unsigned width, unsigned replays) {
    return !judgementAfter([&](Health& card) {
              card.seconds = 600;
              card.linkGeneration = card.allowedGeneration = generation;
              card.linkWidth = card.allowedWidth = width;
              card.after.pcieReplays = 500 + replays;
            }).findings.empty();
  };
  EXPECT_FALSE(failsInTenMinutes(5, 16, 310));
  EXPECT_TRUE(failsInTenMinutes(5, 16, 311));
  EXPECT_FALSE(failsInTenMinutes(4, 16, 160));
  EXPECT_TRUE(failsInTenMinutes(4, 8, 160));
}

TEST(Health, ANarrowLinkExplainsOnlyWhatCrossesIt) {
  Health health = soundCard();
  health.linkWidth = 8;
  health.otherProcesses = 1;
  const auto slowAgainst = [](const Health& card, bool crossesBus) {
    Result result = resultWith(card);
    result.rows = {{.name = "slow"}};
    result.metrics["slow"].crossesBus = crossesBus;
    return judged(result, {{{.kind = FindingKind::BelowPeak, .row = "slow"}}}).findings.at(0);
  };
  EXPECT_THAT(slowAgainst(health, true).cause, HasSubstr("PCIe 5 x8"));
  EXPECT_THAT(slowAgainst(health, false).cause, HasSubstr("1 other process"));
  EXPECT_EQ(slowAgainst(soundCard(), true).cause, "");
}

struct Window {
  double rate = 1000;
  double clockMhz = 2000;
  double watts = 695;
};

// Ten minutes, with 2% of noise on the rate.
Result soakOf(const std::function<Window(int second)>& windowAt, const std::string& throttled = "",
              unsigned seed = 1) {
  std::mt19937 random(seed);
  std::normal_distribution noise(1.0, 0.02);
  Row row{
      .name = "soak/load:arithmetic/manual_time", .unit = units::kGFlops, .throttled = throttled};
  for (int second = 1; second <= 600; ++second) {
    const Window window = windowAt(second);
    row.samples.push_back(window.rate * noise(random));
    row.counters[kElapsedKey].push_back(second);
    row.counters["clock_mhz"].push_back(window.clockMhz);
    row.counters["power_watts"].push_back(window.watts);
  }
  row.median = row.samples.back();
  Result result = resultWith(soundCard());
  result.rows = {row};
  result.metrics["soak"].passMark = 0.5;
  return result;
}

auto fallingTo(Window late) {
  return [late](int second) { return second <= 300 ? Window{} : late; };
}

TEST(Endurance, NoiseAndAPassingDisturbanceAreNoFinding) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const auto disturbed = [](int second) { return Window{second % 100 < 5 ? 300.0 : 1000.0}; };
    EXPECT_THAT(judged(soakOf(disturbed, "", seed)).findings, IsEmpty());
  }
}

TEST(Endurance, ACardThatFadesIsDegradedEvenIfItRecovers) {
  EXPECT_THAT(judged(soakOf(fallingTo({800, 1600, 500}), "power cap, temperature")).findings,
              ElementsAre(isFinding(FindingKind::Health, "down to 1600 MHz"),
                          isFinding(FindingKind::Degraded, "Cause: heat")));
  const auto dips = [](int second) { return Window{second / 100 == 3 ? 600.0 : 1000.0}; };
  EXPECT_THAT(judged(soakOf(dips)).findings,
              ElementsAre(isFinding(FindingKind::Degraded, "sank by 4")));
}

TEST(Endurance, OnlyAFallThatThePowerCapExplainsIsNormal) {
  const auto findingsAt = [](Window late) {
    return judged(soakOf(fallingTo(late), "power cap")).findings;
  };
  EXPECT_THAT(findingsAt({800, 1600, 695}), IsEmpty());
  EXPECT_EQ(findingsAt({800, 2000, 695}).size(), 1U) << "the clock held";
  EXPECT_EQ(findingsAt({800, 1600, 400}).size(), 1U) << "far below the limit";
}

TEST(Endurance, HostMemoryThatNeverStopsGrowingIsAFinding) {
  const auto findingsWith = [](const std::function<double(int)>& kibibytesAt) {
    Result result = soakOf([](int) { return Window{}; });
    for (int second = 0; second < 600; ++second) {
      result.rows[0].counters[kHostMemoryKey].push_back(2e8 + 1024 * kibibytesAt(second));
    }
    return judged(result).findings;
  };
  EXPECT_THAT(findingsWith([](int second) { return 20 * second; }),
              ElementsAre(Field(&Finding::kind, FindingKind::Degraded)));
  EXPECT_THAT(findingsWith([](int second) { return 1000 * std::min(second, 200); }), IsEmpty());
  EXPECT_THAT(findingsWith([](int second) { return 1000 * (second % 7); }), IsEmpty());
  EXPECT_THAT(findingsWith([](int second) { return second; }), IsEmpty()) << "the run's own record";
}

// Rows at these shares of a hardware peak of 1 GB/s, with the catalogue's marks and headlines.
Result runAtShares(const std::map<std::string, double>& shares) {
  Result result{.context = {{"device_type", "GPU"}}};
  for (const auto& [name, share] : shares) {
    result.rows.push_back(posedRow(name, share, units::kGBps));
    result.rows.back().peak = Peak{1, PeakKind::Hardware};
  }
  summarize(catalogue(), result);
  return result;
}

std::vector<Finding> peakFindingsOf(const Result& result, const CheckRules& rules = {}) {
  Judgement judgement;
  judgePeaks(result, rules, judgement);
  return judgement.findings;
}

TEST(PassMarks, EveryRowIsHeldToItsOwnWithOrWithoutAHeadline) {
  for (const auto& [share, marginal] : {std::pair(0.3, false), {0.6, true}}) {
    Result result = runAtShares({{"lmem_writebw/width:1", 0.9},
                                 {"lmem_writebw/width:4", share},
                                 {"lmem_writebw/width:16", 0.3}});
    const auto isLowRow = AllOf(Field(&Finding::kind, FindingKind::BelowPeak),
                                Field(&Finding::row, "lmem_writebw/width:4/manual_time"),
                                Field(&Finding::marginal, marginal));
    ASSERT_EQ(result.summary.size(), 1U);
    EXPECT_THAT(peakFindingsOf(result), ElementsAre(isLowRow));
    result.summary.clear();
    EXPECT_THAT(peakFindingsOf(result), ElementsAre(isLowRow));
  }
}

TEST(PassMarks, AScalarRowOfACpuIsNotHeldToAUsersVectorPeak) {
  Result result = runAtShares({{"lmem_readbw/width:1", 0.06},
                               {"lmem_readbw/width:4", 0.25},
                               {"lmem_readbw/width:16", 0.9}});
  const CheckRules rules{.peaks = parseSpecTable("metric,peak,unit\nlmem_readbw,1,GB/s", "t.csv",
                                                 TableKind::Peaks, metricUnits())};
  EXPECT_EQ(peakFindingsOf(result, rules).size(), 1U);
  result.context["device_type"] = "CPU";
  EXPECT_THAT(peakFindingsOf(result, rules), IsEmpty());
  result.summary.clear();
  result.rows[2].median = 0.5;
  result.rows[1].median = 0.3;
  EXPECT_EQ(peakFindingsOf(result, rules).size(), 1U) << "but the best row is";
}

TEST(PassMarks, AGoodFigureThatMayBeACachesMeetsNoBar) {
  Result result = runAtShares({{"gmem_readbw/width:4", 0.9}});
  result.rows[0].mayFitCache = true;
  const auto isUnchecked = ElementsAre(Field(&Finding::kind, FindingKind::Unchecked));
  EXPECT_THAT(peakFindingsOf(result), isUnchecked);
  Judgement judgement;
  judgeLimits(result,
              {.limits = parseSpecTable("metric,limit,unit\ngmem_readbw,1,MB/s", "t.csv",
                                        TableKind::Limits, metricUnits())},
              judgement);
  EXPECT_THAT(judgement.findings, isUnchecked);
}

// How many of these figures `accept` would take of a row that needs 0.55, and whether it passes.
std::pair<std::size_t, bool> looksAndPassOf(const std::vector<double>& shares) {
  const std::string row = "bspeed_download/bytes:268435456/pinned:1";
  Context earlier;
  for (std::size_t looks = 1;; ++looks) {
    Result result = runAtShares({{row, shares.at(looks - 1)}, {"gmem_readbw/width:4", 0.9}});
    result.context.insert(earlier.begin(), earlier.end());
    const SecondLook look = secondLookAt(result, {});
    if (look.rows.empty()) {
      EXPECT_EQ(earlier.size(), looks - 1) << "every earlier figure is kept";
      return {looks, peakFindingsOf(result).empty()};
    }
    EXPECT_THAT(look.rows, ElementsAre(row + "/manual_time"));
    earlier.insert(look.earlierFigures.begin(), look.earlierFigures.end());
  }
}

TEST(SecondLook, ANarrowMissPassesOnlyIfTwoMoreFiguresMeetTheBar) {
  using testing::Pair;
  EXPECT_THAT(looksAndPassOf({0.88}), Pair(1, true));
  EXPECT_THAT(looksAndPassOf({0.45, 0.88, 0.88}), Pair(3, true));
  EXPECT_THAT(looksAndPassOf({0.45, 0.45, 0.88}), Pair(2, false));
  EXPECT_THAT(looksAndPassOf({0.45, 0.88, 0.45, 0.88}), Pair(3, false));
  EXPECT_THAT(looksAndPassOf({0.2, 0.88, 0.88}), Pair(1, false));
}

TEST(Endurance, ARateThatIsLowFromTheStartShowsAgainstItsBurst) {
  Result result = soakOf([](int) { return Window{}; });
  result.summary = {{.key = "soak/load:arithmetic", .shareOf = "maxspflops"},
                    {.key = "maxspflops", .value = 2500}};
  EXPECT_THAT(judged(result).findings,
              ElementsAre(isFinding(FindingKind::Degraded, "of maxspflops in a short burst")));

  result.metrics["soak"].rowPassMarks["soak/load:arithmetic"] = 0;
  EXPECT_THAT(judged(result).findings, IsEmpty());
  EXPECT_THAT(judged(result).notes, ElementsAre(HasSubstr("share a PCIe switch")));
}

}  // namespace
}  // namespace clgauge::test
