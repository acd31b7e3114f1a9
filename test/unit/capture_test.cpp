#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "capture/description.hpp"
#include "capture/outcome.hpp"
#include "capture/tolerance.hpp"
#include "ledger/records.hpp"

namespace clgauge {
namespace {

using testing::ElementsAre;

template <typename Value, typename Make>
std::string arrayOf(std::size_t count, Make make) {
  std::vector<Value> values(count);
  for (std::size_t index = 0; index < count; ++index)
    values[index] = static_cast<Value>(make(index));
  return {reinterpret_cast<const char*>(values.data()), count * sizeof(Value)};
}

double waveAt(std::size_t index) { return std::sin(0.37 * static_cast<double>(index) + 0.1); }

std::string_view guessedTypeOf(const std::string& bytes) {
  const ScalarType* type = realTypeOf(bytes);
  return type == nullptr ? "" : type->name;
}

TEST(CapturedBytes, AreRealsOnlyIfTheyLookSo) {
  std::mt19937 random(1);
  EXPECT_EQ(guessedTypeOf(arrayOf<float>(999, waveAt)), "float");
  EXPECT_EQ(guessedTypeOf(arrayOf<float>(1000, [](auto i) { return i % 256; })), "float");
  EXPECT_EQ(guessedTypeOf(arrayOf<double>(1000, waveAt)), "double");
  EXPECT_EQ(guessedTypeOf(arrayOf<std::uint32_t>(1000, [&](auto) { return random(); })), "");
  EXPECT_EQ(guessedTypeOf(arrayOf<int>(1000, [](auto i) { return i; })), "");
  EXPECT_EQ(guessedTypeOf(arrayOf<std::uint8_t>(4000, [&](auto) { return 62 + random() % 5; })),
            "");
}

TEST(CapturedTolerance, CoversWhatTheTrialsMovedAndNeverOnePercent) {
  const std::string expected = arrayOf<float>(1000, waveAt);
  for (const double move : {0.0, 1e-7, 1e-5, 1e-3, 0.5}) {
    Spread spread(*ElementType::named("float"), expected);
    const auto fit =
        spread.add(arrayOf<float>(1000, [&](auto i) { return waveAt(i) + move; }), true);
    EXPECT_EQ(fit == Spread::Fit::Near, move < 0.1) << move;
    const Allowance tolerance = spread.tolerance(Spread::Precision::Full);
    if (move < 0.1) {
      EXPECT_GE(tolerance.absolute, move);
    }
    EXPECT_GT(tolerance.relative, 16 * 0x1p-23);
    EXPECT_LT(0.7 * tolerance.relative + tolerance.absolute, 0.7 * 0.006) << move;
    EXPECT_FALSE(tolerance.unordered);
  }
}

TEST(CapturedTolerance, HoldsSmallElementsToTheirOwnSizeWhereNothingCancels) {
  const auto falling = [](auto i) { return std::exp(-0.03 * i); };
  const std::string expected = arrayOf<float>(1000, falling);
  Spread spread(*ElementType::named("float"), expected);
  EXPECT_EQ(spread.add(nudged(expected, *ElementType::named("float")->scalar), false),
            Spread::Fit::Near);
  EXPECT_LT(spread.tolerance(Spread::Precision::Full).absolute, 1e-3 * falling(999));
}

TEST(CapturedTolerance, KeepsCountsExactAndLetsAPixelRoundEitherWay) {
  const auto counts = arrayOf<int>(100, [](auto i) { return i; });
  Spread wide(*ElementType::named("int"), counts);
  EXPECT_EQ(wide.add(arrayOf<int>(100, [](auto i) { return i + 1; }), true), Spread::Fit::Far);
  EXPECT_EQ(wide.add(arrayOf<int>(100, [](auto i) { return 99 - i; }), false), Spread::Fit::Far);
  EXPECT_FALSE(wide.tolerance({}).unordered);
  EXPECT_EQ(wide.add(arrayOf<int>(100, [](auto i) { return 99 - i; }), true),
            Spread::Fit::NearInAnotherOrder);
  EXPECT_TRUE(wide.tolerance({}).unordered);
  EXPECT_EQ(wide.tolerance({}).absolute, 0);

  const auto pixels = arrayOf<std::uint8_t>(100, [](auto i) { return i; });
  Spread narrow(*ElementType::named("uchar"), pixels);
  EXPECT_EQ(narrow.tolerance({}).absolute, 0);
  narrow.add(arrayOf<std::uint8_t>(100, [](auto i) { return i | 1U; }), false);
  EXPECT_EQ(narrow.tolerance({}).absolute, 1);
}

// Plays launches into a ledger as the interception library does, and saves those that are due.
class PlayedLedger : public testing::Test {
 protected:
  PlayedLedger() {
    ledger_->maxBytes = 1000;
    ledger_->top = 10;
  }

  KernelTally& kernel(std::uint64_t number) {
    KernelTally& tally = ledger_->tallyOf(number << 32U | 1U);
    tally.id = number << 32U | 1U;
    return tally;
  }

  void launch(KernelTally& tally, std::uint64_t shape, std::uint64_t duration,
              std::uint64_t bytes = 1) {
    if (tally.countLaunch(shape, shape) == KernelTally::Interest::Due) {
      SavedLaunch& place = *tally.placeToSave();
      ledger_->drop(place, deleted_);
      if (ledger_->reserve(bytes, &tally, shape, deleted_)) {
        place = {SavedLaunch::Stage::Finished, ++saves_, bytes, tally.launches, shape, shape};
      }
    }
    tally.addTime(tally.launches, shape, shape, duration);
    ASSERT_LE(ledger_->usedBytes, ledger_->maxBytes);
  }

  static const SavedLaunch& typicalOf(const KernelTally& tally) {
    return tally.saved[tally.typicalFirst().at(0)];
  }

  std::unique_ptr<Ledger> ledger_ = std::make_unique<Ledger>();
  std::vector<std::uint64_t> deleted_;
  std::uint64_t saves_ = 0;
};

TEST_F(PlayedLedger, SavesFewOfAMillionLaunches) {
  for (int count = 0; count < 1'000'000; ++count) launch(kernel(1), 1, 1000);
  EXPECT_LE(saves_, 25);
}

TEST_F(PlayedLedger, KeepsNoWarmUpHoweverLongOrMany) {
  launch(kernel(1), 1, 1'000'000);
  for (int count = 0; count < 20; ++count) launch(kernel(1), 2, 1000);
  EXPECT_EQ(typicalOf(kernel(1)).shape, 2);

  for (int count = 0; count < 300; ++count) launch(kernel(2), 1, 10);
  for (int count = 0; count < 5; ++count) launch(kernel(2), 1, 100'000);
  EXPECT_EQ(typicalOf(kernel(2)).nanoseconds, 100'000);
}

TEST_F(PlayedLedger, KeepsTheShapeThatTookMostTime) {
  for (std::uint64_t count = 0; count < 600; ++count)
    launch(kernel(1), 1 + count % 6, count % 6 == 4 ? 900 : 100);
  EXPECT_EQ(typicalOf(kernel(1)).shape, 5);
}

TEST_F(PlayedLedger, HoldsOnToTheOneLaunchThatFoundSomething) {
  for (int count = 0; count < 4; ++count) launch(kernel(1), 1, 10);
  kernel(1).saved[kernel(1).typicalFirst().front()].changedMemory = true;
  for (int count = 0; count < 20'000; ++count) launch(kernel(1), 1, 10);
  ASSERT_NE(kernel(1).typicalWithEffect(), nullptr);
  EXPECT_EQ(kernel(1).typicalWithEffect()->number, 4);
}

TEST_F(PlayedLedger, AssumesTheTimeOnlyOfManyShortLaunches) {
  for (int count = 0; count < 999; ++count) launch(kernel(1), 1, 5000);
  EXPECT_FALSE(kernel(1).assumeTime(1));
  for (int count = 0; count < 2; ++count) launch(kernel(1), 1, 5000);
  EXPECT_TRUE(kernel(1).assumeTime(1));
  EXPECT_EQ(kernel(1).nanoseconds, 1002 * 5000);
  launch(kernel(1), 1, 5'000'000);
  EXPECT_FALSE(kernel(1).assumeTime(1));
}

TEST_F(PlayedLedger, GivesScarceRoomToTheCostlierKernel) {
  for (int count = 0; count < 4; ++count) launch(kernel(1), 1, 10, 600);
  EXPECT_EQ(typicalOf(kernel(1)).number, 4);
  for (int count = 0; count < 4; ++count) launch(kernel(2), 1, 1000, 600);
  for (int count = 0; count < 20; ++count) launch(kernel(1), 1, 10, 600);
  EXPECT_THAT(kernel(1).typicalFirst(), testing::IsEmpty());
  EXPECT_EQ(typicalOf(kernel(2)).number, 4);
}

TEST_F(PlayedLedger, CountsKernelsPastItsPlacesTogether) {
  for (std::uint64_t number = 1; number <= ledger_->kernels.size(); ++number) kernel(7 * number);
  EXPECT_EQ(&kernel(7), ledger_->kernels.data());
  EXPECT_EQ(&kernel(3), &ledger_->others);
}

TEST(CapturedNames, NeverLeadOutOfTheFolder) {
  EXPECT_EQ(safeName("../a b/\xC3\xA9.cl"), "___a_b____cl");
  EXPECT_LT(safeName(std::string(999, 'k')).size(), 64);
  EXPECT_THAT(splitOptions(R"( -D A=1 -I "my dir" -DB=\" -w)"),
              ElementsAre("-DA=1", R"(-I"my dir")", R"(-DB=\")", "-w"));
}

TEST(CaptureVerdict, PassesOnlyWithAVerifiedFileAndNothingAmiss) {
  CaptureOutcome outcome{.end = {{.exitCode = 0}},
                         .kernels = {{.name = "k", .file = "k.cl", .launchSeconds = 1}}};
  EXPECT_EQ(outcome.verdict().exitCode(), ExitCode::NoAnswer);
  outcome.kernels[0].replaySeconds = 1.09;
  EXPECT_EQ(outcome.verdict().exitCode(), ExitCode::Done);
  EXPECT_TRUE(outcome.kernels[0].keepsItsTime());
  const std::string quiet = outcome.text({});
  outcome.kernels[0].replaySeconds = 0.89;
  EXPECT_GT(outcome.text({}).size(), quiet.size());
  outcome.kernels.push_back({.name = "crash", .unfinishedLaunch = 3});
  EXPECT_EQ(outcome.verdict().exitCode(), ExitCode::Failed);
}

}  // namespace
}  // namespace clgauge
