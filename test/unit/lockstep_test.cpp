#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "common/median.hpp"
#include "lockstep/bisection.hpp"
#include "lockstep/schedule.hpp"
#include "lockstep/turn_plan.hpp"
#include "lockstep/turn_taking.hpp"
#include "render/bisection_output.hpp"
#include "results/result_reader.hpp"
#include "results/result_writer.hpp"
#include "results/turn_counter.hpp"
#include "support/run.hpp"
#include "support/seeded_noise.hpp"

namespace clgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Names = std::vector<std::string>;

Row turnsOf(const std::string& name, std::vector<double> samples) {
  Row row{.name = name, .unit = units::kGBps, .samples = std::move(samples)};
  row.median = medianOf(row.samples);
  row.realTime = 1e6 / row.median;
  return row;
}

// Sides whose rows differ by known changes. A row takes one second of a round.
struct PosedSides {
  std::map<std::string, double> changes;
  double noise = 0;  // of the ratio of a pair of processes
  Limits limits{.budgetSeconds = 30};
  std::mt19937 random{1};
  double seconds = 0;
  std::map<std::string, int> rounds;

  RunPair measure(const Round& round) {
    const Result empty{
        .context = {{std::string(kStoppingKey), limits.rounds ? "rounds" : "verdict"}},
        .complete = true};
    RunPair pair{empty, empty};
    for (const auto& [name, change] : changes) {
      if (round.rows && std::count(round.rows->begin(), round.rows->end(), name) == 0) continue;
      pair.a.rows.push_back(turnsOf(name, {100}));
      pair.b.rows.push_back(turnsOf(name, {100 * (1 + change) * scatter(random, noise)}));
      ++rounds[name];
      ++seconds;
    }
    return pair;
  }

  Comparison run() {
    seconds = 0;
    rounds.clear();
    return Schedule{.rules = {.paired = true},
                    .limits = limits,
                    .measure = [&](const Round& round) { return measure(round); },
                    .secondsSpent = [&] { return seconds; },
                    .progress = [](const std::string&) {}}
        .run();
  }

  // The share of comparisons in which some row gets this verdict.
  double shareWith(RowVerdict verdict, int trials) {
    int count = 0;
    for (int trial = 0; trial < trials; ++trial) count += run().count(verdict) > 0 ? 1 : 0;
    return static_cast<double>(count) / trials;
  }
};

TEST(Schedule, SpendsItsBudgetOnTheOpenRows) {
  PosedSides sides{{{"alike", 0}, {"borderline", -0.05}, {"slower", -0.2}}, 0.002};
  const Comparison comparison = sides.run();
  EXPECT_EQ(comparison.rows.at(0).verdict, RowVerdict::Unchanged);
  EXPECT_EQ(comparison.rows.at(1).verdict, RowVerdict::Inconclusive);
  EXPECT_EQ(comparison.rows.at(2).verdict, RowVerdict::Regressed);
  EXPECT_LE(sides.rounds["alike"] + sides.rounds["slower"], 10);
  EXPECT_EQ(sides.seconds, 30);

  sides.changes.erase("borderline");
  EXPECT_EQ(sides.run().decided(), 2U);
  EXPECT_LE(sides.seconds, 10);
}

TEST(Schedule, GivesEveryRowTheRoundsThatWereAskedFor) {
  PosedSides sides{{{"alike", 0}, {"borderline", -0.05}}, 0.002, {.rounds = 12}};
  EXPECT_FALSE(sides.run().sequential);
  EXPECT_EQ(sides.rounds["alike"], 12);
  EXPECT_EQ(sides.rounds["borderline"], 12);
}

// A change that is just at the threshold makes any verdict wrong, and has the most chances of one.
TEST(ScheduleSimulation, StoppingAtAVerdictKeepsTheConfidence) {
  const std::map<std::string, PosedSides> cases = {
      {"one row", {{{"a", -0.05}}, 0.01}},
      {"one noisy row", {{{"a", -0.05}}, 0.1}},
      {"four rows", {{{"a", -0.05}, {"b", -0.05}, {"c", 0.05}, {"d", 0.05}}, 0.02, {60}}}};
  for (auto [name, sides] : cases) {
    constexpr int kTrials = 200;
    int wrong = 0;
    for (int trial = 0; trial < kTrials; ++trial) wrong += sides.run().decided() > 0 ? 1 : 0;
    EXPECT_LE(wrong, (1 - kConfidence) * kTrials) << name;
    RecordProperty(name, wrong);
  }
}

TEST(ScheduleSimulation, AFewFixedRoundsRarelyCryWolf) {
  for (const int rounds : {2, 3, 4}) {
    EXPECT_LE(
        (PosedSides{{{"a", 0}}, 0.2, {.rounds = rounds}}.shareWith(RowVerdict::Regressed, 300)),
        0.05)
        << rounds;
  }
}

TEST(ScheduleSimulation, DecidesAClearCase) {
  EXPECT_GE((PosedSides{{{"a", 0}}, 0.02}.shareWith(RowVerdict::Unchanged, 100)), 0.98);
  EXPECT_GE((PosedSides{{{"a", -0.1}}, 0.02}.shareWith(RowVerdict::Regressed, 100)), 0.98);
}

TEST(TurnTaking, BalancesARandomOrderAndGoesOnWhileItIsNoisy) {
  std::mt19937 random(1);
  std::string order;
  double noise = 0;
  const auto launchOf = [&](char side) {
    return [&, side] {
      order += side;
      return 1e-3 * scatter(random, noise);
    };
  };
  TurnTaking turns{launchOf('a'), launchOf('b'), [] { return false; }, 0.05};
  const std::size_t whenQuiet = turns.run(random).a.size();
  ASSERT_EQ(order.size(), 2 * whenQuiet);
  std::set<std::string> twoTurns;
  for (std::size_t at = 0; at < order.size(); at += 4) twoTurns.insert(order.substr(at, 4));
  EXPECT_THAT(twoTurns, ElementsAre("abba", "baab"));

  noise = 0.2;
  EXPECT_GT(turns.run(random).b.size(), 4 * whenQuiet);
  turns.outOfTime = [] { return true; };
  EXPECT_LT(turns.run(random).b.size(), whenQuiet);
  turns.count = 11;
  EXPECT_EQ(turns.run(random).b.size(), 11U);
}

// The neighbours come and go, so the sides' medians differ by far more than their turns do.
TEST(Turns, AreComparedOneByOneAlsoFromAFile) {
  const auto sideOf = [](std::vector<double> samples) {
    Result run{.context = {{"clgauge_format", "1"}}, .complete = true};
    run.rows = {turnsOf("r", std::move(samples))};
    run.rows[0].counters[kTurnCounter] = {1, 2, 3, 4, 5};
    const Result read = parseResult(resultJson(run), "kept");
    return std::vector{read, read};
  };
  const Comparison comparison = compareRuns(sideOf({100, 100, 50, 50, 100}),
                                            sideOf({99, 99, 49.5, 49.5, 40}), {.paired = true});
  EXPECT_NEAR(comparison.rows.at(0).change.value_or(0), -0.01, 1e-9);
}

class Planning : public testing::Test {
 protected:
  Planning() {
    a.rows = {"r"};
    a.device.type = DeviceType::Cpu;
    a.device.sharesHostMemory = true;
    a.device.globalMemory = 16 * kGiB;
    a.sizings["r"] = {.takesTurns = true,
                      .launch = {.groups = 64, .trips = 100, .variant = 1},
                      .seconds = 1e-3,
                      .work = 8,
                      .maxGroups = 64,
                      .maxTrips = 1000,
                      .variants = {"plain", "unrolled"},
                      .heldBytes = kGiB};
    b = a;
    ofB().launch = {.groups = 64, .trips = 70};
  }

  Sizing& ofB() { return b.sizings["r"]; }
  TurnPlan plan(std::uint64_t hostMemory = 8 * kGiB) const { return planTurns(a, b, hostMemory); }

  Survey a;
  Survey b;
};

TEST_F(Planning, GivesBothSidesTheSameLaunchWhereThereIsOne) {
  ofB().variants = {"new", "plain", "unrolled"};
  EXPECT_EQ(plan().rows.at(0).b.trips, 100U);
  EXPECT_EQ(plan().rows.at(0).b.variant, 2U);
  EXPECT_TRUE(plan().unequal.empty());
  ofB().work = 16;
  EXPECT_EQ(plan().rows.at(0).b.trips, 70U);
  EXPECT_THAT(plan().unequal, ElementsAre("r"));
}

TEST_F(Planning, SaysWhyARowCannotTakeTurns) {
  const auto because = [](const char* words) {
    return ElementsAre(testing::Pair(HasSubstr(words), ElementsAre("r")));
  };
  EXPECT_THAT(plan(2 * kGiB).leftOut, because("too little memory"));
  ofB().spins = true;
  EXPECT_THAT(plan().leftOut, because("spin"));
  ofB().takesTurns = false;
  EXPECT_THAT(plan().leftOut, because("a process to itself"));
  EXPECT_TRUE(plan().rows.empty());
}

// A letter for each value: good, bad, very bad, wrong, or too noisy to tell.
Bisection bisectionOf(const std::map<std::string, std::string>& histories, int& comparisons) {
  Names values;
  while (values.size() < histories.begin()->second.size()) {
    values.push_back(fmt::format("v{}", values.size()));
  }
  return bisect("DRIVER", values, [&](std::size_t base, std::size_t place, const Names& rows) {
    ++comparisons;
    const auto runAt = [&](std::size_t value) {
      Result run{.complete = true};
      for (const auto& [name, history] : histories) {
        if (!rows.empty() && std::count(rows.begin(), rows.end(), name) == 0) continue;
        const char state = history[value];
        const double level = state == 'b' ? 80 : state == 'v' ? 40 : 100;
        if (state == 'w') {
          run.omitted.push_back({.name = name, .code = ReasonCode::WrongResult});
        } else {
          run.rows.push_back(turnsOf(name, {level, state == '?' ? 50 : level}));
        }
      }
      return run;
    };
    return compareRuns({runAt(base)}, {runAt(place)}, {});
  });
}

TEST(Bisection, ReportsEveryPlaceWhereARowWentBadAndWrongResultsFirst) {
  const std::map<std::string, std::string> cases = {
      {"gbbw", "lost 3, regressed 1, "},
      {"gggw", "lost 3, "},
      {"g?ww", "lost 2, "},
      {"gbbvv", "regressed 1, regressed 3, "},
      {"ggbvvww", "lost 5, regressed 2, regressed 3, "},
      {"ggwgb", "lost 2, regressed 4, "}};
  for (const auto& [history, expected] : cases) {
    int comparisons = 0;
    std::string found;
    for (const Culprit& culprit : bisectionOf({{"r", history}}, comparisons).culprits) {
      found += fmt::format("{} {}, ", nameOf(culprit.row.verdict), culprit.firstBad);
    }
    EXPECT_EQ(found, expected) << history;
  }
}

TEST(Bisection, FindsEveryPlaceInFewComparisons) {
  for (std::size_t firstBad = 1; firstBad < 17; ++firstBad) {
    const std::string history = std::string(firstBad, 'g') + std::string(17 - firstBad, 'b');
    int comparisons = 0;
    const Bisection found = bisectionOf({{"r", history}, {"twin", history}}, comparisons);
    ASSERT_EQ(found.culprits.size(), 2U);
    EXPECT_EQ(found.culprits[1].lastGood, firstBad - 1);
    EXPECT_EQ(found.culprits[1].firstBad, firstBad);
    EXPECT_EQ(comparisons, 5);
  }
}

TEST(Bisection, FollowsEachRowAndOwnsUpToDoubt) {
  int comparisons = 0;
  const Bisection found =
      bisectionOf({{"doubtful", "gg?bb"}, {"fine", "ggggg"}, {"late", "ggggb"}}, comparisons);
  const auto rows = parseStrictJson(bisectionJson(found)).at("rows");
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].at("last_good"), "v1");
  EXPECT_EQ(rows[0].at("first_bad"), "v3");
  EXPECT_EQ(rows[0].at("undecided").get<Names>(), Names{"v2"});
  EXPECT_EQ(rows[1].at("first_bad"), "v4");
  EXPECT_NEAR(rows[1].at("change"), -0.2, 1e-9);
  EXPECT_THAT(bisectionText(found, {}), HasSubstr("fine is unchanged"));
  EXPECT_EQ(bisectionOf({{"r", "g?"}}, comparisons).ends.verdict().outcome(),
            clgauge::Outcome::NoAnswer);
}

}  // namespace
}  // namespace clgauge::test
