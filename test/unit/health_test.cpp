#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "analysis/check/judges.hpp"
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
  const HealthCounts counts{3, 0, 0, 0, 0, 500, 9000};
  return {"NVML", counts, counts, 60, 0, 0, 700, 5, 16, 5, 16, 16};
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
      {[](Health& card) { card.after.pcieReplays.reset(); }, "unknown, so not judged: PCIe"},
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

TEST(Health, ANarrowLinkExplainsOnlyWhatCrossesIt) {
  Health health = soundCard();
  health.linkWidth = 8;
  health.otherProcesses = 1;
  const auto slowAgainst = [](const Health& card, const char* peakSource) {
    Result result = resultWith(card);
    result.rows = {{.name = "slow", .peak = Peak{.source = peakSource}}};
    return judged(result, {{{.kind = FindingKind::BelowPeak, .row = "slow"}}}).findings.at(0);
  };
  EXPECT_THAT(slowAgainst(health, "NVML: PCIe 5 x16").cause, HasSubstr("PCIe 5 x8"));
  EXPECT_THAT(slowAgainst(health, "NVML: 5120-bit bus").cause, HasSubstr("1 other process"));
  EXPECT_EQ(slowAgainst(soundCard(), "NVML: PCIe 5 x16").cause, "");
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
