#include <gmock/gmock.h>

#include <random>
#include <thread>

#include "measure/calibration.hpp"
#include "measure/clock_probe.hpp"
#include "measure/launch_lengths.hpp"
#include "measure/timestamps.hpp"
#include "measure/trials.hpp"

namespace clgauge {
namespace {

constexpr double kTarget = 0.02;
const Shape kLoop = {.maxGroups = 4224, .maxTrips = kMostTrips};

// A device with `units` that each take `perTrip` for a group's trip, after 5 us to launch.
TimeLaunch deviceOf(double units, double perTrip, double perGroup = 0) {
  return [=](const Launch& launch) {
    return 5e-6 + std::ceil(launch.groups / units) * (perGroup + launch.trips * perTrip);
  };
}

TEST(Calibration, FillsTheDeviceAndThenReachesTheTarget) {
  const auto device = deviceOf(132, 2e-6);
  const Launch launch = calibrate(kLoop, kTarget, device);
  EXPECT_EQ(launch.groups, 4224U);
  EXPECT_NEAR(device(launch), kTarget, 0.1 * kTarget);
}

TEST(Calibration, NeedsOnlyOneLaunchOfALoopAtItsFullLength) {
  int fullLength = 0;
  calibrate(kLoop, kTarget, [&](const Launch& launch) {
    const double seconds = deviceOf(132, 2e-7)(launch);
    fullLength += seconds > kTarget / 2 ? 1 : 0;
    return seconds;
  });
  EXPECT_EQ(fullLength, 1);
}

TEST(Calibration, NeverNearsADisplayWatchdogOnASlowDevice) {
  for (double perTrip = 1e-7; perTrip < 0.01; perTrip *= 3) {
    Shape shape = kLoop;
    shape.variants = {"quick", "26 times slower"};
    double longest = 0;
    calibrate(shape, kTarget, [&](const Launch& launch) {
      const double seconds = deviceOf(4, perTrip * (launch.variant == 0 ? 1 : 26))(launch);
      longest = std::max(longest, seconds);
      return seconds;
    });
    EXPECT_LT(longest, 0.3) << perTrip;
  }
}

TEST(Calibration, TradesGroupsForTripsWhereStartingAGroupIsCostly) {
  const Launch launch = calibrate(kLoop, kTarget, deviceOf(2, 1e-6, 2e-5));
  EXPECT_GE(launch.trips, 256U);
}

TEST(Calibration, AWindowOfAWorkingSetIsAWholeFractionOfIt) {
  const Launch launch = calibrate({.maxGroups = 4096}, kTarget, deviceOf(2, 4e-5));
  EXPECT_EQ(launch.groups, 1024U);
}

TEST(Calibration, AFormMustWinByFarToBeChosen) {
  Shape shape = kLoop;
  shape.variants = {"first", "rival"};
  const auto choice = [&](double rivalCost) {
    return calibrate(shape, kTarget,
                     [&](const Launch& launch) {
                       return deviceOf(132, launch.variant == 0 ? 1e-6 : rivalCost * 1e-6)(launch);
                     })
        .variant;
  };
  EXPECT_EQ(choice(0.95), 0U);
  EXPECT_EQ(choice(0.5), 1U);
  shape.variantMargin = 1.005;
  EXPECT_EQ(choice(0.998), 0U);
  EXPECT_EQ(choice(0.99), 1U);
}

// One launch in `oneIn` is held up, by as much as two whole launches.
TimeLaunch onABusyMachine(const TimeLaunch& quiet, unsigned oneIn, std::mt19937& random) {
  return [quiet, oneIn, &random](const Launch& launch) {
    const double delay = std::uniform_real_distribution(0.0, 2 * kTarget)(random);
    return quiet(launch) + (random() % oneIn == 0 ? delay : 0);
  };
}

TEST(Calibration, OutgrowsAHostThatIsSlowToWake) {
  const TimeLaunch device = deviceOf(2, 1e-6);
  EXPECT_EQ(lengthForHostClock(kTarget, device), kTarget);

  const TimeLaunch byHost = [&](const Launch& launch) { return device(launch) + 1.5 * kTarget; };
  const Launch launch = calibrate(kLoop, lengthForHostClock(kTarget, byHost), byHost);
  EXPECT_EQ(launch.groups, kLoop.maxGroups);
  EXPECT_GT(device(launch) / byHost(launch), 0.8);
}

TEST(Calibration, ForTheFastestLaunchComesOutAlikeOnABusyMachine) {
  std::mt19937 random(1);
  const auto device = deviceOf(2, 1e-8, 2e-7);
  const DeviceFacts cpu{.type = DeviceType::Cpu, .computeUnits = 2};
  const Shape shape = withFewerGroups(cpu, {.maxGroups = 1024, .maxTrips = kMostTrips});
  for (int run = 0; run < 100; ++run) {
    const Launch launch = calibrate(shape, 1e-3, leastOfSeveral(onABusyMachine(device, 4, random)));
    ASSERT_EQ(launch.groups, 256U);
    ASSERT_NEAR(device(launch), 1e-3, 1e-4);
  }
}

TEST(Calibration, NoiseIsNotTakenForFolding) {
  std::mt19937 random(1);
  for (int run = 0; run < 2000; ++run) {
    ASSERT_NO_THROW(calibrate(kLoop, kTarget, onABusyMachine(deviceOf(2, 1e-8), 2, random)));
  }
}

TEST(Calibration, NoiseDoesNotHideFolding) {
  std::mt19937 random(1);
  for (int run = 0; run < 500; ++run) {
    ASSERT_THROW(calibrate(kLoop, kTarget, onABusyMachine(deviceOf(2, 0, 1e-8), 20, random)),
                 std::runtime_error);
  }
}

TEST(WarmUp, CountsSizingAtTheFullSizeButNeverTheFirstLaunch) {
  constexpr double kAnyTime = 1e-12;
  std::vector<double> times = {9, 1, 4, 5};
  std::size_t launches = 0;
  const TimeLaunch next = [&](const Launch&) { return times.at(launches++); };

  Trials sized(next);
  for (const std::uint32_t trips : {1, 2, 8}) sized({.trips = trips});
  EXPECT_EQ(sized.warmUp({.trips = 8}, kAnyTime).seconds, 4);
  EXPECT_EQ(sized.warmUp({.trips = 8, .variant = 1}, kAnyTime).seconds, 5);

  launches = 0;
  Trials launchedOnce(next);
  launchedOnce({});
  EXPECT_EQ(launchedOnce.warmUp({}, kAnyTime).seconds, 1);

  launches = 0;
  Trials firstIsTypical(next, true);
  firstIsTypical({});
  EXPECT_EQ(firstIsTypical.warmUp({}, kAnyTime).seconds, 9);
}

TEST(WarmUp, OneLaunchThatWasHeldUpDoesNotSetTheWallTime) {
  constexpr std::chrono::duration<double> kHeldUp(0.05);
  int launches = 0;
  Trials trials(
      [&](const Launch&) {
        if (launches++ == 0) std::this_thread::sleep_for(kHeldUp);
        return 1e-3;
      },
      true);
  for (int launch = 0; launch < 5; ++launch) trials({});
  EXPECT_LT(trials.warmUp({}, 0).wallSeconds, kHeldUp.count() / 5);
}

TEST(Shortening, GivesAsManyLaunchesAsTheirScatterNeeds) {
  const auto launchesAt = [](double scatter) {
    return launchesForPrecision({}, 1e-4, 1e-4, [=] { return scatter; });
  };
  EXPECT_EQ(launchesAt(0), 50U) << "a quarter of the usual 20 ms";
  EXPECT_EQ(launchesAt(0.0095), 91U);
  EXPECT_EQ(launchesAt(0.05), launchesPerRepetition({}, 1e-4, 1e-4));
}

TEST(Shortening, SpendsNoLaunchesOnARepetitionThatCannotBeShorter) {
  const auto neverAsked = []() -> double { throw std::logic_error("asked for the scatter"); };
  EXPECT_EQ(launchesForPrecision({}, 0.02, 0.021, neverAsked), 1U);
  EXPECT_EQ(launchesForPrecision({}, 1.3e-3, 4e-3, neverAsked), 4U) << "its checks take the time";
}

TEST(Shortening, JudgesByFourLaunchesOfOneSizeUnlessTwoAlreadyDiffer) {
  const auto tried = [](std::vector<double> times) {
    std::size_t launches = 0;
    Trials trials([&](const Launch&) { return times.at(launches++); });
    for (const std::uint32_t trips : {8, 2}) trials({.trips = trips});
    const bool agree = trials.scatterOf({.trips = 8}) <= kPreciseEnough;
    return std::pair(agree, launches);
  };
  EXPECT_EQ(tried({9, 1, 4, 4.001, 4, 4.001}), std::pair(true, 6UL));
  EXPECT_EQ(tried({9, 1, 4, 4.001, 4, 4.02, 4}), std::pair(true, 7UL)) << "one was held up";
  EXPECT_EQ(tried({9, 1, 4, 4.001, 4, 4.02, 4.02}), std::pair(false, 7UL));
  EXPECT_EQ(tried({9, 1, 4, 5}), std::pair(false, 4UL));
}

TEST(Shortfalls, AWrongTimerShowsSoonButABusyHostNever) {
  std::mt19937 random(1);
  const auto triesToShow = [&](double share, double mostDelay, double leastDelay, bool isSeen) {
    Shortfalls shortfalls;
    for (int tries = 1; tries <= 24; ++tries) {
      const double delay = std::uniform_real_distribution(leastDelay, mostDelay)(random);
      if (shortfalls.showAWrongTimer({share * kTarget, kTarget + delay}, isSeen ? delay : 0))
        return tries;
    }
    return 0;
  };
  EXPECT_EQ(triesToShow(0.95, 5e-5, 0, true), 5);
  EXPECT_EQ(triesToShow(0.001, 5e-5, 0, false), 5);
  EXPECT_EQ(triesToShow(1, 4e-3, 3.9e-3, true), 0) << "the scheduler's ticks";
  EXPECT_EQ(triesToShow(1, 2e-2, 1e-3, false), 0) << "a hypervisor's other guests";
}

Agreement agreementOf(Timestamps event, double hostSeconds) {
  return timeByEvents({event}, Span::Execution, hostSeconds).agreement;
}

TEST(Timestamps, AreHeldAgainstTheHostClock) {
  EXPECT_EQ(agreementOf({0, 1000, 20'001'000}, 0.0201), Agreement::Confirmed);
  EXPECT_EQ(agreementOf({0, 1000, 1700}, 26e-6), Agreement::Confirmed);
  EXPECT_EQ(agreementOf({0, 1000, 19'001'000}, 0.02), Agreement::Plausible) << "5% short";
  EXPECT_EQ(agreementOf({0, 1000, 21'000}, 0.02), Agreement::TooShort);
  EXPECT_EQ(agreementOf({0, 1, 2}, 26e-6), Agreement::TooShort);
  EXPECT_EQ(agreementOf({0, 2000, 1000}, 0.02), Agreement::Impossible);
  EXPECT_EQ(agreementOf({0, 0, 40'000'000}, 0.02), Agreement::Impossible);
}

TEST(Timestamps, GapsDoNotCountAndOverlapsCountOnce) {
  EXPECT_DOUBLE_EQ(timeByEvents({{0, 500, 600}, {0, 100, 200}}, Span::Execution, 1e-3).seconds,
                   200e-9);
  EXPECT_DOUBLE_EQ(timeByEvents({{0, 100, 400}, {0, 200, 300}}, Span::Execution, 1e-3).seconds,
                   300e-9);
}

TEST(Timestamps, AnEarlyEndCannotHideInTheGapAfterIt) {
  std::vector<Timestamps> events;
  for (std::uint64_t start = 0; start < 100'000'000; start += 1'000'000) {
    events.push_back({0, start, start + 800'000});
  }
  EXPECT_EQ(timeByEvents(events, Span::Execution, 0.1).agreement, Agreement::Plausible);
  EXPECT_EQ(timeByEvents(events, Span::FirstToLast, 0.1).agreement, Agreement::Confirmed);
  EXPECT_DOUBLE_EQ(timeByEvents(events, Span::FirstToLast, 0.1).seconds, 0.0998);
  EXPECT_NEAR(timeByEvents(events, Span::Gaps, 0.1).seconds, 99 * 0.2e-3, 1e-12);
}

TEST(Timestamps, OnlyALongLaunchCanShowATimerThatIsFivePercentOff) {
  for (const double host : {1e-4, 1e-3, 4e-3, 6e-3, 0.02, 1.0}) {
    const auto end = static_cast<std::uint64_t>(0.95e9 * host);
    const EventTime time = timeByEvents({{0, 0, end}}, Span::Execution, host);
    EXPECT_EQ(time.sharp, host > 5e-3) << host;
    EXPECT_TRUE(!time.sharp || time.agreement != Agreement::Confirmed) << host;
  }
}

TEST(Timestamps, QueuedToStartNeedsAQueuedThatCameFirst) {
  EXPECT_DOUBLE_EQ(timeByEvents({{100, 600, 700}}, Span::QueuedToStart, 1e-4).seconds, 500e-9);
  EXPECT_EQ(
      timeByEvents({{0, 1ULL << 40U, (1ULL << 40U) + 9}}, Span::QueuedToStart, 1e-4).agreement,
      Agreement::Impossible);
}

TEST(Clock, FollowsALastingChangeButNotADisturbance) {
  const auto after = [](std::vector<std::optional<double>> readings) {
    return nextClockMhz(3000, [&, next = 0]() mutable { return readings.at(next++); });
  };
  EXPECT_EQ(after({3200}), 3200);
  EXPECT_EQ(after({2970}), 2970);
  EXPECT_EQ(after({1500, std::nullopt, 2990}), 2990);
  EXPECT_EQ(after({2700, 2750, 1400, 2720}), 2750);
  EXPECT_EQ(after(std::vector<std::optional<double>>(4)), 3000);
}

}  // namespace
}  // namespace clgauge
