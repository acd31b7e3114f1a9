#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <random>
#include <set>

#include "bench/caches/cache_sweep.hpp"
#include "bench/caches/lap_plan.hpp"
#include "bench/caches/memory_levels.hpp"
#include "bench/support/laps.hpp"
#include "bench/support/shuffle.hpp"
#include "bench/transfers/bus_figures.hpp"
#include "support/posed_result.hpp"

namespace clgauge::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;

using Figures = std::map<std::string, double>;
using Values = std::vector<double>;

// Latencies in ns from 4 KiB to 1 GiB, as measured. The H100 has a far half of its L2; the two
// virtual machines show their TLBs, and the Xeon keeps none of its L3.
const Values kH100Latencies = {19.8, 19.8, 19.8, 19.8, 19.8, 19.8, 19.8, 19.8, 19.8, 19.8,
                               19.9, 19.9, 83,   145,  145,  145,  145,  145,  145,  145,
                               145,  145,  145,  145,  145,  150,  269,  277,  348,  349,
                               348,  348,  349,  350,  351,  352,  352};
const Values kZen3 = {1.8, 1.66, 1.68, 1.84, 1.76, 1.75, 1.74, 4.45, 4.44, 4.45, 4.58, 4.43, 5.28,
                      7.1, 10.3, 17.2, 16.8, 17.6, 18.7, 20.1, 20.8, 77,   128,  151,  154,  172,
                      174, 173,  230,  191,  189,  206,  177,  180,  215,  348,  331};
const Values kXeon = {2.21, 2.2, 2.19, 2.21, 2.19, 2.22, 2.16, 2.24, 7.05, 6.95, 7,   7,   7.02,
                      7.12, 7.7, 8.5,  8.9,  12.2, 23.6, 91,   171,  179,  229,  205, 208, 213,
                      237,  248, 222,  218,  213,  228,  203,  218,  247,  280,  319};

// Sizes beyond `values` are unsupported.
void addSweep(Result& result, const std::string& metric, const Values& values, Unit unit) {
  const auto sizes = cacheSweepSizes();
  for (std::size_t index = 0; index < sizes.size(); ++index) {
    const RowName name{metric, {{"bytes", sizes[index]}}};
    if (index < values.size()) {
      result.rows.push_back(posedRow(name.brief(), values[index], unit));
    } else {
      result.omitted.push_back({name.full(), OmissionStatus::Unsupported, "too large"});
    }
  }
}

Result sweeps(const Values& latency, const Values& bandwidth = {}) {
  Result result;
  addSweep(result, "gmem_latency", latency, units::kNanoseconds);
  addSweep(result, "cache_readbw", bandwidth, units::kGBps);
  return result;
}

Figures byKey(const std::vector<Headline>& headlines) {
  Figures figures;
  for (const Headline& headline : headlines) figures[headline.key] = headline.value;
  return figures;
}

Figures levelsIn(const Result& result, bool isCpu = false) {
  return byKey(memoryLevels(wholeCurve(result, "gmem_latency", cacheSweepSizes()),
                            wholeCurve(result, "cache_readbw", cacheSweepSizes()), isCpu));
}

Values curveOf(const std::function<double(std::uint64_t)>& valueAt) {
  Values values;
  for (const std::uint64_t bytes : cacheSweepSizes()) values.push_back(valueAt(bytes));
  return values;
}

TEST(MemoryLevels, NamesAGpusTwoCachesAndItsMemory) {
  const Values bandwidth = curveOf([](std::uint64_t bytes) {
    return bytes <= 192 * kKiB ? 33000 : bytes <= kMiB ? 12000 : bytes <= 32 * kMiB ? 8100 : 3200;
  });
  EXPECT_EQ(levelsIn(sweeps(kH100Latencies, bandwidth)), (Figures{{"l1_size", 192},
                                                                  {"l1_latency", 19.8},
                                                                  {"l1_readbw", 33000},
                                                                  {"l2_size", 24576},
                                                                  {"l2_latency", 145},
                                                                  {"l2_readbw", 8100},
                                                                  {"dram_latency", 349},
                                                                  {"dram_readbw", 3200}}));
}

TEST(MemoryLevels, TakesNoTlbForACache) {
  Figures zen = levelsIn(sweeps(kZen3));
  EXPECT_EQ(zen.size(), 7U);
  EXPECT_THAT((Values{zen["l1_size"], zen["l2_size"], zen["l3_size"]}), ElementsAre(32, 384, 4096));
  Figures xeon = levelsIn(sweeps(kXeon));
  EXPECT_EQ(xeon.size(), 5U);
  EXPECT_THAT((Values{xeon["l1_size"], xeon["l2_size"]}), ElementsAre(48, 2048));

  const Values pageWalks = curveOf([](std::uint64_t bytes) {
    return bytes <= 32 * kKiB ? 2 : bytes <= 256 * kMiB ? 100 : 250;
  });
  EXPECT_THAT(levelsIn(sweeps(pageWalks)), ElementsAre(Key("l1_latency"), Key("l1_size")));
}

TEST(MemoryLevels, AStepWithinACpusMemoryIsPageWalks) {
  const Values busyZen3 = {1.74, 1.87, 1.77, 1.88, 1.74, 1.62, 1.71, 4.38, 4.4,  4.5,
                           4.89, 5.41, 6,    10.2, 14.5, 14.8, 16.9, 17.4, 17.9, 19.3,
                           68,   157,  163,  175,  172,  214,  196,  237,  280,  293,
                           297,  316,  281,  306,  332,  390,  390};
  const Figures found = levelsIn(sweeps(busyZen3), true);
  EXPECT_TRUE(found.contains("l3_size"));
  EXPECT_FALSE(found.contains("l4_size"));
  EXPECT_TRUE(found.contains("dram_latency"));
}

TEST(MemoryLevels, SeesThroughNoiseAndSpikes) {
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    const std::uint64_t l1 = 16 * kKiB << random() % 3;
    const std::uint64_t l2 = l1 << (3 + random() % 3);
    const std::uint64_t l3 = l2 << (3 + random() % 3);
    Values latency = curveOf([&](std::uint64_t bytes) {
      const double level = bytes <= l1 ? 1.5 : bytes <= l2 ? 4.5 : bytes <= l3 ? 16 : 100;
      return level * (1 + static_cast<double>(random() % 100) / 1000);
    });
    latency[random() % latency.size()] *= 2.5;

    Figures found = levelsIn(sweeps(latency));
    ASSERT_EQ(found.size(), 7U) << round;
    for (const auto& [key, bytes] : {std::pair("l1_size", l1), {"l2_size", l2}, {"l3_size", l3}}) {
      EXPECT_LE(found[key] * kKiB, bytes) << round;
      EXPECT_GT(found[key] * kKiB, bytes / 2) << round;
    }
    EXPECT_NEAR(found["l2_latency"], 4.7, 0.3) << round;
    EXPECT_NEAR(found["dram_latency"], 105, 5) << round;
  }
}

TEST(MemoryLevels, ASlopeOrAFlatLineNamesNoCache) {
  const Values slope = curveOf([](std::uint64_t bytes) { return std::sqrt(bytes); });
  EXPECT_THAT(levelsIn(sweeps(slope)), IsEmpty());
  EXPECT_THAT(levelsIn(sweeps(Values(37, 400))), ElementsAre(Key("dram_latency")));
  const Values longRamp = curveOf(
      [](std::uint64_t bytes) { return std::sqrt(std::clamp(bytes, 32 * kKiB, 8 * kMiB)); });
  EXPECT_THAT(levelsIn(sweeps(longRamp)), ElementsAre(Key("dram_latency")));
}

TEST(MemoryLevels, ASweepCutByMemoryNamesOnlyWhatItPassed) {
  const Values upTo12MiB(kH100Latencies.begin(), kH100Latencies.begin() + 24);
  EXPECT_THAT(levelsIn(sweeps(upTo12MiB, Values(24, 1000))),
              ElementsAre(Key("l1_latency"), Key("l1_readbw"), Key("l1_size")));
  EXPECT_FALSE(levelsIn(sweeps(kH100Latencies, Values(24, 1000))).contains("l2_readbw"));
}

TEST(MemoryLevels, ARowThatFailedOrWasFilteredOutLeavesNoFigure) {
  Result result = sweeps(kH100Latencies);
  const std::string last = result.rows.back().name;
  result.rows.pop_back();
  EXPECT_THAT(levelsIn(result), IsEmpty());
  result.omitted.push_back({last, OmissionStatus::Failed, "wrong result"});
  EXPECT_THAT(levelsIn(result), IsEmpty());
}

// A bus on which every transfer takes `latency` plus its size at 50 GB/s.
Figures busFiguresOf(double latency, std::uint64_t largest) {
  Result result;
  std::vector<std::uint64_t> sizes;
  for (std::uint64_t bytes = kKiB; bytes <= largest; bytes *= 2) {
    sizes.push_back(bytes);
    const auto size = static_cast<double>(bytes);
    result.rows.push_back(posedRow(fmt::format("bus/bytes:{}/pinned:1", bytes),
                                   size / (latency + size / 50e9) / 1e9, units::kGBps));
  }
  return byKey(busFigures(result, "bus", sizes));
}

TEST(BusFigures, RecoverTheLatencyAndTheSizeOfHalfTheRate) {
  for (const double latency : {1e-6, 3e-6, 20e-6}) {
    Figures figures = busFiguresOf(latency, 512 * kMiB);
    EXPECT_NEAR(figures["bus_latency"], 1e6 * latency, 0.03);
    EXPECT_NEAR(figures["bus_half_size"] * kKiB / (latency * 50e9), 1, 0.02);
  }
}

TEST(BusFigures, GiveNoSizeUnlessTheSweepSpansIt) {
  EXPECT_THAT(busFiguresOf(20e-6, kMiB), ElementsAre(Key("bus_latency")));
  EXPECT_THAT(busFiguresOf(1e-9, 512 * kMiB), ElementsAre(Key("bus_latency")));
  EXPECT_THAT(busFigures({}, "bus", {kKiB}), IsEmpty());
}

TEST(Shuffle, VisitsEveryNodeOnceALap) {
  for (const std::uint32_t count : {1, 32, 48, 256, 3072, 16384}) {
    const Shuffle order(count);
    std::set<std::uint32_t> seen;
    for (std::uint32_t place = 0; place < count; ++place) seen.insert(order[place]);
    EXPECT_EQ(seen.size(), count);
    EXPECT_EQ(*seen.rbegin(), count - 1);
    EXPECT_EQ(order[5 * std::uint64_t{count} + 3], order[3]);
  }
}

TEST(Shuffle, LeavesAPrefetcherNoStrideToLearn) {
  constexpr std::uint32_t kHops = 4000;
  for (const std::uint32_t count : {8192, 98304, 1 << 24}) {
    const Shuffle order(count);
    std::map<std::int64_t, std::uint32_t> strides;
    std::uint32_t commonest = 0;
    std::uint32_t near = 0;
    for (std::uint32_t place = 0; place < kHops; ++place) {
      const std::int64_t stride = std::int64_t{order[place + 1]} - order[place];
      commonest = std::max(commonest, ++strides[stride]);
      near += std::abs(stride) <= 8 ? 1 : 0;
    }
    EXPECT_LT(commonest, kHops / 100) << count;
    EXPECT_LT(near, kHops / 100) << count;
  }
}

TEST(Laps, SumAsAWalkRoundTheRingWould) {
  const auto sumOf = [](std::uint32_t tile) { return 0x9E3779B1U * (tile + 1) * (tile + 1); };
  const Laps laps(6, sumOf);
  for (const std::uint64_t first : {0U, 5U, 0xFFFFFFFFU}) {
    std::uint32_t walked = 0;
    for (std::uint64_t count = 0; count < 20; walked += sumOf((first + count++) % 6)) {
      EXPECT_EQ(laps.sum(first, count), walked);
    }
  }
}

TEST(LapPlan, TilesDivideEverySizeAndALargeSetIsNotShared) {
  for (const DeviceType type : {DeviceType::Cpu, DeviceType::Gpu}) {
    for (const std::uint32_t limit : {1U, 48U, 1024U, 0xFFFFFFFFU}) {
      const DeviceFacts facts{.type = type, .computeUnits = limit, .maxGroupSize = limit};
      for (const std::uint64_t bytes : cacheSweepSizes()) {
        const LapPlan plan = lapPlan(facts, bytes);
        EXPECT_EQ(bytes % plan.tile.bytes(), 0U) << bytes;
        EXPECT_LE(plan.tile.groupSize, limit);
        if (bytes > 32 * kMiB) {
          EXPECT_EQ(plan.hop * plan.maxTrips * plan.tilesPerTrip, 1U) << bytes;
        }
      }
    }
  }
}

}  // namespace
}  // namespace clgauge::test
