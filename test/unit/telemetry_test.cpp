#include "sensors/telemetry.hpp"

#include <gmock/gmock.h>

#include <memory>

#include "analysis/check/judges.hpp"
#include "fake_nvml/card.hpp"
#include "measure/device_monitor.hpp"
#include "peaks/peaks.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

using namespace clock_reason;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Conditions conditionsOf(const std::vector<SensorSample>& samples) {
  ConditionsTally tally({.maxClockMhz = 1980});
  for (const SensorSample& sample : samples) tally.add(sample);
  return tally.conditions();
}

std::string throttling(unsigned clockMhz, std::uint64_t reasons) {
  return conditionsOf({{.clockMhz = clockMhz, .clockReasons = reasons}}).throttled;
}

TEST(Conditions, ALimitCountsOnlyWhereItSlowsAWorkingCard) {
  EXPECT_EQ(throttling(1755, kPowerCap), "power cap");
  EXPECT_EQ(throttling(1200, kPowerCap | kSoftwareThermal), "power cap, temperature");
  EXPECT_EQ(throttling(1200, kClockSetting), "clock setting");
  EXPECT_EQ(throttling(1980, kPowerCap), "");
  EXPECT_EQ(throttling(345, kIdle), "");
  EXPECT_EQ(throttling(345, kIdle | kClockSetting), "");
  EXPECT_EQ(throttling(1980, kHardwareSlowdown | kPowerBrake), "power brake, hardware slowdown");
}

TEST(Conditions, GivesTheMedianClockAndTheHighestPowerAndTemperature) {
  const auto row = conditionsOf({{1980, 100, 50}, {}, {345, 400.5, 48}, {1965, 99.5, 49}});
  EXPECT_EQ(row.clockMhz, 1965);
  EXPECT_EQ(row.highestWatts, 400.5);
  EXPECT_EQ(row.meanWatts, 200);
  EXPECT_EQ(row.temperatureCelsius, 50);
  EXPECT_EQ(conditionsOf({{1000}, {1000}, {1500}, {1900}}).clockMhz, 1250);
}

TEST(Conditions, BelievesAnEnergyCounterOnlyOverManyOfItsStepsAndNeverAcrossAWrap) {
  ConditionsTally tally({.energyStepSeconds = 0.1});
  tally.addEnergy(10, 1000);
  tally.addEnergy(11, 1300);
  EXPECT_FALSE(tally.conditions().countedWatts);
  tally.addEnergy(14, 2200);
  EXPECT_EQ(tally.conditions().countedWatts, 300);
  EXPECT_EQ(tally.conditions().highestWatts, 300) << "a card with no reading of power";
  tally.addEnergy(15, 100);
  tally.addEnergy(25, 2600);
  EXPECT_EQ(tally.conditions().countedWatts, 250);
}

// Another machine's /sys, with one card at kFakePciAddress.
class MadeUpSysfs : public testing::Test {
 protected:
  using Files = std::map<std::string, std::string>;
  struct Function {
    std::string vendor;
    std::string speed = "32.0";
    std::string width = "16";
  };

  // From the root port down to the card. Every link runs at its lower end's maximum.
  void plug(const std::vector<Function>& chain, const std::string& driver) {
    folder = root.path() / "sys/devices/pci0000:00";
    for (const Function& function : chain) {
      folder /= "0000:00:00.0";
      folders.push_back(folder);
      write({{"vendor", function.vendor},
             {"max_link_speed", function.speed + " GT/s PCIe"},
             {"current_link_speed", function.speed + " GT/s PCIe"},
             {"max_link_width", function.width},
             {"current_link_width", function.width}});
    }
    const auto devices = root.path() / "sys/bus/pci/devices";
    std::filesystem::create_directories(devices);
    std::filesystem::create_directory_symlink(folder, devices / kFakePciAddress);
    std::filesystem::create_directory_symlink("../../bus/pci/drivers/" + driver, folder / "driver");
  }

  void write(const Files& files) const {
    for (const auto& [name, content] : files) writeFile(folder / name, content + "\n");
  }

  std::unique_ptr<Sensors> sensors() const { return openSensors(gpu, root.path()); }

  TemporaryFolder root;
  std::vector<std::filesystem::path> folders;
  std::filesystem::path folder;
  DeviceFacts gpu{.pciAddress = kFakePciAddress, .type = DeviceType::Gpu};
};

TEST_F(MadeUpSysfs, ReadsAnAmdCardInTheKernelsUnits) {
  plug({{"0x1022"}, {"0x1002"}}, "amdgpu");
  write({{"hwmon/hwmon4/name", "amdgpu"},
         {"serial_number", "692251001124"},
         {"hwmon/hwmon4/freq1_input", "1700000000"},
         {"hwmon/hwmon4/power1_average", "210500000"},
         {"hwmon/hwmon4/power1_cap", "300000000"},
         {"hwmon/hwmon4/temp1_input", "60000"},
         {"hwmon/hwmon4/temp2_input", "78000"},
         {"hwmon/hwmon4/temp2_crit", "100000"},
         {"power_dpm_force_performance_level", "auto"},
         {"pp_dpm_sclk", "S: 19Mhz\n0: 500Mhz\n1: 1700Mhz *"}});
  EXPECT_EQ(sensors()->sensorFacts().maxClockMhz, 1700U);
  EXPECT_EQ(sensors()->sensorFacts().powerLimitWatts, 300);
  EXPECT_EQ(sensors()->sensorFacts().serialNumber, "692251001124");
  const SensorSample sample = sensors()->sample();
  EXPECT_EQ(sample.clockMhz, 1700U);
  EXPECT_EQ(sample.watts, 210.5);
  EXPECT_EQ(sample.celsius, 78);
  EXPECT_EQ(sample.clockReasons, 0U);

  write({{"hwmon/hwmon4/power1_input", "299000000"}});
  EXPECT_EQ(sensors()->sample().clockReasons, kPowerCap);
  write({{"hwmon/hwmon4/temp2_input", "100000"}, {"power_dpm_force_performance_level", "low"}});
  EXPECT_EQ(sensors()->sample().clockReasons, kPowerCap | kSoftwareThermal | kClockSetting);
}

TEST_F(MadeUpSysfs, CountsAnAmdCardsErrorsAndLeavesWhatItCannotReadUnknown) {
  plug({{"0x1022"}, {"0x1002"}}, "amdgpu");
  EXPECT_EQ(sensors()->healthCounts(), HealthCounts{});
  write({{"ras/umc_err_count", "ue: 1\nce: 20\nde: 400"},
         {"ras/gfx_err_count", "ue: 0\nce: 3"},
         {"ras/gpu_vram_bad_pages", "0x1 : 0x1000 : R\n0x2 : 0x1000 : R\n0x3 : 0x1000 : P"},
         {"pcie_replay_count", "7"}});
  EXPECT_EQ(sensors()->healthCounts(), (HealthCounts{23, 401, 2, 1, 0, 7, std::nullopt}));

  // A folder opens and then refuses to be read, as the file of a driver that refuses does.
  std::filesystem::create_directory(folder / "ras/sdma_err_count");
  write({{"pcie_replay_count", ""}});
  EXPECT_FALSE(sensors()->healthCounts().eccUncorrected);
  EXPECT_FALSE(sensors()->healthCounts().pcieReplays);
}

TEST_F(MadeUpSysfs, CountsAnMi300sErrorsWithThoseThatAreDeferred) {
  plug({{"0x1022"}, {"0x1002"}}, "amdgpu");
  write({{"ras/aca_umc", "ue: 0\nce: 5\nde: 2"}, {"ras/aca_gfx", "ue: 1\nce: 1\nde: 0"}});
  EXPECT_EQ(sensors()->healthCounts(), (HealthCounts{6, 3}));
  write({{"ras/aca_umc", "Query currently inaccessible"}});
  EXPECT_EQ(sensors()->healthCounts(), HealthCounts{});
}

TEST_F(MadeUpSysfs, AnInstinctCardBeginsAtItsOwnSwitchAndNotAtAChipsets) {
  plug({{"0x1022"}, {"0x1022", "8.0"}, {"0x1022"}, {"0x1022", "16.0", "8"}, {"0x1002"}, {"0x1002"}},
       "amdgpu");
  EXPECT_EQ(sensors()->currentLink(), (PcieLink{4, 8}));
  writeFile(folders.at(4) / "vendor", "0x1022\n");
  writeFile(folders.at(3) / "device", "0x1470\n");
  EXPECT_EQ(sensors()->currentLink(), (PcieLink{4, 8})) << "a Vega 10";
}

TEST_F(MadeUpSysfs, ReadsAnIntelCardUnderI915) {
  plug({{"0x8086"}}, "i915");
  write({{"hwmon/hwmon1/name", "i915_gt0"},
         {"hwmon/hwmon1/energy1_input", "1000000"},
         {"hwmon/hwmon2/name", "i915"},
         {"hwmon/hwmon2/energy1_input", "2500000"},
         {"hwmon/hwmon2/power1_max", "190000000"},
         {"hwmon/hwmon2/temp1_input", "64000"},
         {"drm/renderD128/dev", "226:128"},
         {"drm/card1/gt_act_freq_mhz", "2100"},
         {"drm/card1/gt_max_freq_mhz", "2400"},
         {"drm/card1/gt_RP0_freq_mhz", "2400"},
         {"drm/card1/gt/gt0/throttle_reason_thermal", "0"},
         {"drm/card1/gt/gt0/throttle_reason_pl1", "1"}});
  EXPECT_EQ(sensors()->joules(), 2.5);
  Telemetry telemetry(gpu, root.path());
  telemetry.beginRow(true);
  const Conditions row = telemetry.endRow();
  EXPECT_EQ(row.clockMhz, 2100);
  EXPECT_EQ(row.temperatureCelsius, 64);
  EXPECT_EQ(row.throttled, "power cap");
  telemetry.readHealth();
  EXPECT_EQ(telemetry.health().powerLimitWatts, 190U);
  EXPECT_EQ(telemetry.health().after, HealthCounts{});
  EXPECT_FALSE(telemetry.health().linkWidth) << "an integrated GPU has no link";
}

TEST_F(MadeUpSysfs, ReadsAnIntelCardUnderXe) {
  plug({{"0x8086"}}, "xe");
  write({{"hwmon/hwmon3/name", "xe"},
         {"hwmon/hwmon3/energy2_input", "4000000"},
         {"hwmon/hwmon3/temp2_input", "91000"},
         {"tile0/gt0/freq0/act_freq", "1200"},
         {"tile0/gt0/freq0/max_freq", "1200"},
         {"tile0/gt0/freq0/rp0_freq", "2850"},
         {"tile0/gt0/freq0/throttle/reason_thermal", "1"}});
  EXPECT_EQ(sensors()->joules(), 4);
  EXPECT_EQ(sensors()->sensorFacts().maxClockMhz, 2850U);
  EXPECT_EQ(sensors()->sample().celsius, 91);
  EXPECT_EQ(sensors()->sample().clockReasons, kSoftwareThermal | kClockSetting);
}

// An Arc's own function always reads 2.5 GT/s x1, of a link inside the card.
TEST_F(MadeUpSysfs, JudgesTheLinkAtTheCardsEdgeWhileItCarriesData) {
  plug({{"0x1022"},
        {"0x1000"},
        {"0x1000", "16.0", "8"},
        {"0x8086", "16.0"},
        {"0x8086", "2.5", "1"},
        {"0x8086", "2.5", "1"}},
       "xe");
  const auto warningsAt = [&](const std::string& width, bool usesBus) {
    writeFile(folders.at(3) / "current_link_width", width);
    Telemetry telemetry(gpu, root.path());
    telemetry.beginRow(usesBus);
    telemetry.endRow();
    return telemetry.closingWarnings();
  };
  EXPECT_THAT(warningsAt("8", true), IsEmpty()) << "the slot has no more";
  EXPECT_THAT(warningsAt("4", false), IsEmpty());
  EXPECT_THAT(warningsAt("4", true),
              ElementsAre(HasSubstr("PCIe 4 x4 under load, below its maximum of PCIe 4 x8")));
}

TEST_F(MadeUpSysfs, AnotherDriversCardHasNoSensors) {
  plug({{"0x13b5"}}, "panfrost");
  EXPECT_EQ(sensors(), nullptr);
  Context context;
  addHealth(context, Telemetry(gpu, root.path()).health());
  EXPECT_EQ(context.at("health_source"), "none");
  EXPECT_EQ(context.at("health_ecc_uncorrected_after"), "unknown");
}

class FakeNvml : public MadeUpSysfs {
 protected:
  // Once it is loaded by its path, the product's request by name finds it too.
  void SetUp() override {
    card = SharedLibrary(CLGAUGE_BUILD_DIR "/test/fake_nvml/libnvidia-ml.so.1")
               .find<FakeCard>("fakeCard");
    ASSERT_NE(card, nullptr);
    std::construct_at(card);
  }

  void awaitSamples(unsigned count) const {
    const unsigned enough = card->samplesTaken + count;
    while (card->samplesTaken < enough) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }

  static Conditions shortRow(Telemetry& telemetry) {
    telemetry.beginRow();
    return telemetry.endRow();
  }

  std::optional<Peak> peak(Resource resource) const {
    return peakOf(resource, device.facts, readHardware(device), std::nullopt);
  }

  FakeCard* card = nullptr;
  Device device{.facts = {.vendorId = 0x10DE,
                          .uuid = kFakeUuid,
                          .type = DeviceType::Gpu,
                          .computeUnits = 132,
                          .nvidiaCapability = 90}};
};

TEST_F(FakeNvml, AFigureJustAboveItsPeakIsReadAgainstAHigherClockIfThereIsOne) {
  DeviceMonitor instruments(device, [](const auto&...) {});
  const auto rowOf = [](const std::string& filter) {
    RowState row{selectRows(catalogue(), filter).at(0)};
    row.plan.emplace();
    return row;
  };
  const RowState peakRow = rowOf("maxdpflops");
  const RowState opRow = rowOf("op_fma/type:double");
  const auto secondsAt = [](const RowState& row, double gigaRate) {
    return row.workPerIteration() / (gigaRate * 1e9);
  };
  const auto suggests = [&](const RowState& row, double gigaRate) {
    return instruments.suggestsHigherClock(row, secondsAt(row, gigaRate));
  };

  instruments.takeClock(1978);
  EXPECT_FALSE(suggests(peakRow, 33'425));
  EXPECT_TRUE(suggests(peakRow, 33'678));
  EXPECT_TRUE(suggests(opRow, 16'769));
  EXPECT_FALSE(suggests(peakRow, 35'000)) << "no clock may excuse an impossible figure";

  EXPECT_FALSE(instruments.doubtsHigherClock());

  instruments.takeClock(1993);
  instruments.takeClock(std::nullopt);
  EXPECT_FALSE(suggests(peakRow, 33'678));
  EXPECT_FALSE(suggests(opRow, 16'769));
  EXPECT_NEAR(instruments.counters(opRow, secondsAt(opRow, 16'769)).at("per_cycle"), 63.74, 0.01);

  EXPECT_TRUE(instruments.doubtsHigherClock());
  instruments.takeClock(1900);
  EXPECT_NEAR(instruments.counters(opRow, secondsAt(opRow, 16'696)).at("per_cycle"), 63.95, 0.01)
      << "the clock falls back to 1,978 MHz, and no further";
}

TEST(RaisedClock, AnOvershootIsSoonForgottenAndALastingStepIsSeldomRead) {
  constexpr double kRepetition = 0.02;
  // Gives the number of readings in a minute, and for how long the clock was taken to be too high.
  const auto follow = [](double raisedMhz, double lastsSeconds) {
    RaisedClock clock(1978);
    clock.take(raisedMhz, 30);
    int readings = 0;
    double tooHigh = 0;
    for (int repetition = 1; repetition <= 3000; ++repetition) {
      const double age = repetition * kRepetition;
      const double real = age < lastsSeconds ? raisedMhz : 1978.6;
      if (clock.isDueAt(30 + age)) {
        clock.take(real, 30 + age);
        ++readings;
      }
      if (clock.megahertz() > real) tooHigh += kRepetition;
    }
    return std::pair(readings, tooHigh);
  };
  EXPECT_THAT(follow(2023, 0.1), testing::Pair(testing::Le(6), testing::Le(0.05)));
  EXPECT_THAT(follow(1993, 40), testing::Pair(testing::Le(35), testing::Le(2)));
  EXPECT_THAT(follow(1993, 100), testing::Pair(testing::Gt(25), 0));
}

TEST_F(FakeNvml, PeaksComeFromMaximaAndNotFromAnIdleCardsState) {
  card->clockMhz = 345;
  card->linkGeneration = 1;
  for (const auto& [resource, value] :
       {std::pair{Resource::Fp32, 66'908}, {Resource::GlobalMemory, 3352}, {Resource::Bus, 63}}) {
    const Peak found = peak(resource).value_or(Peak{});
    EXPECT_NEAR(found.value, value, 0.5);
    EXPECT_EQ(found.kind, PeakKind::Hardware);
  }
}

TEST_F(FakeNvml, FindsTheCardOfAMigInstanceByItsAddress) {
  card->migMode = 1;
  card->processes = 3;
  device.facts.uuid = "ffffffff-89ab-cdef-0123-456789abcdef";
  EXPECT_FALSE(readHardware(device).nvml);
  device.facts.pciAddress = kFakePciAddress;
  EXPECT_TRUE(readHardware(device).nvml.value_or(NvmlFacts{}).partitioned);
  EXPECT_THAT(Telemetry(device.facts).startupWarnings(), IsEmpty());
}

TEST_F(FakeNvml, ReportsNothingIfItDoesNotStartOrAnswerOrTheCardIsNotItsOwn) {
  const auto expectSilence = [&] {
    card->processes = 1;
    card->linkWidth = 1;
    Telemetry telemetry(device.facts, root.path());
    EXPECT_THAT(telemetry.startupWarnings(), IsEmpty());
    const Conditions row = shortRow(telemetry);
    EXPECT_FALSE(row.clockMhz || row.highestWatts || row.temperatureCelsius);
    EXPECT_EQ(row.throttled, "");
    EXPECT_THAT(telemetry.closingWarnings(), IsEmpty());
    EXPECT_FALSE(peak(Resource::GlobalMemory));
    std::construct_at(card);
  };
  card->startStatus = 9;
  expectSilence();
  card->queryStatus = 3;
  expectSilence();
  device.facts.vendorId = 0x1002;
  expectSilence();
}

TEST_F(FakeNvml, MarksTheRowDuringWhichTheCardThrottledAndNoOther) {
  Telemetry telemetry(device.facts, root.path());
  card->clockMhz = 1500;
  card->clockReasons = kPowerCap;
  telemetry.beginRow();
  awaitSamples(1);
  card->clockMhz = 1980;
  card->clockReasons = 0;
  awaitSamples(1);
  EXPECT_EQ(telemetry.endRow().throttled, "power cap");

  const Conditions next = shortRow(telemetry);
  EXPECT_EQ(next.throttled, "");
  EXPECT_EQ(next.clockMhz, 1980);
  EXPECT_EQ(next.highestWatts, 350);
  EXPECT_EQ(next.temperatureCelsius, 61);
}

TEST_F(FakeNvml, WarnsOfOtherUsersButNotOfARunThatHasJustEnded) {
  const auto warnings = [&] { return Telemetry(device.facts).startupWarnings(); };
  EXPECT_THAT(warnings(), IsEmpty());
  card->busyPercent = 80;
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("already 80% busy")));
  card->busyAnswersLeft = 1;
  EXPECT_THAT(warnings(), IsEmpty());
  card->processes = 2;
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("2 other processes")));
}

TEST_F(FakeNvml, JudgesTheLinkByItsBestUnderLoad) {
  Telemetry telemetry(device.facts, root.path());
  card->clockReasons = kIdle;
  card->linkGeneration = 1;
  card->linkWidth = 8;
  shortRow(telemetry);
  EXPECT_THAT(telemetry.closingWarnings(), IsEmpty());

  card->clockReasons = 0;
  card->linkGeneration = 5;
  shortRow(telemetry);
  EXPECT_THAT(telemetry.closingWarnings(), ElementsAre(HasSubstr("ran at PCIe 5 x8")));

  card->linkWidth = 16;
  shortRow(telemetry);
  card->linkGeneration = 1;
  shortRow(telemetry);
  EXPECT_THAT(telemetry.closingWarnings(), IsEmpty());
}

TEST_F(FakeNvml, ANarrowSlotIsNoFault) {
  plug({{"0x8086", "32.0", "8"}, {"0x10de"}}, "nvidia");
  device.facts.pciAddress = kFakePciAddress;
  for (const unsigned width : {8, 4}) {
    card->linkWidth = width;
    Telemetry telemetry(device.facts, root.path());
    shortRow(telemetry);
    EXPECT_EQ(telemetry.closingWarnings().size(), width == 8 ? 0U : 1U);
  }
}

TEST_F(FakeNvml, NeverGivesARowTheMeanPowerOfTheSecondBeforeIt) {
  card->instantPowerStatus = 3;
  EXPECT_EQ(openSensors(device.facts)->sample().watts, 0);
  device.facts.nvidiaCapability = 75;
  EXPECT_EQ(openSensors(device.facts)->sample().watts, 120);
}

TEST_F(FakeNvml, HealthIsReadBeforeAndAfterAndTravelsInTheContext) {
  card->eccCorrected = 5;
  card->remappedRows = 2;
  Telemetry telemetry(device.facts, root.path());
  card->eccCorrected = 8;
  card->eccUncorrected = 1;
  card->remapPending = 1;
  card->pcieReplays = 40;
  card->thermalSlowdownMs = 1500;
  telemetry.readHealth();
  Result result;
  addHealth(result.context, telemetry.health());
  EXPECT_EQ(healthOf(result), telemetry.health());
  EXPECT_EQ(telemetry.health().before,
            (HealthCounts{5, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 18, 0, 0, 0}));
  EXPECT_EQ(telemetry.health().after,
            (HealthCounts{8, 1, 2, 1, 0, 40, 1500, 2, 0, 0, 0, 0, 0, 18, 0, 0, 0}));
  EXPECT_EQ(result.fact("power_limit_watts"), "700");
  EXPECT_EQ(result.fact("serial_number"), kFakeSerialNumber);

  card->eccStatus = 3;
  telemetry.readHealth();
  EXPECT_FALSE(telemetry.health().rise(&HealthCounts::eccCorrected));
}

TEST_F(FakeNvml, TheTimeSlowedByHeatNeedsNoFunctionThatCuda14Removes) {
  card->hasViolationStatus = 0;
  card->thermalSlowdownMs = 9000;
  EXPECT_EQ(openSensors(device.facts)->healthCounts().thermalSlowdownMs, 9000U);
}

TEST_F(FakeNvml, EachStateThatNvidiaFailsIsAFindingFromItsLimitOn) {
  const auto findingsWith = [&](FakeCard::Value FakeCard::*state, unsigned value, bool fromStart) {
    std::construct_at(card);
    if (fromStart) card->*state = value;
    Telemetry telemetry(device.facts, root.path());
    card->*state = value;
    telemetry.readHealth();
    Result result;
    addHealth(result.context, telemetry.health());
    Judgement judgement;
    judgeHealth(result, {}, judgement);
    return judgement.findings.size();
  };
  const std::tuple<FakeCard::Value FakeCard::*, unsigned, unsigned> soundThenSick[] = {
      {&FakeCard::queryStatus, 3, 15},       {&FakeCard::queryStatus, 0, 16},
      {&FakeCard::recoveryAction, 0, 1},     {&FakeCard::recoveryAction, 0, 2},
      {&FakeCard::unrepairableMemory, 0, 1}, {&FakeCard::sramPastThreshold, 0, 1},
      {&FakeCard::retiredPages, 62, 63},     {&FakeCard::remappedRows, 511, 512},
      {&FakeCard::nvlinksUp, 18, 17},        {&FakeCard::replaysOfEachNvlink, 0, 1}};
  for (const auto& [state, sound, sick] : soundThenSick) {
    for (const bool fromStart : {false, true}) {
      EXPECT_EQ(findingsWith(state, sound, fromStart), 0U) << sound;
      EXPECT_EQ(findingsWith(state, sick, fromStart), 1U) << sick;
    }
  }
  EXPECT_EQ(findingsWith(&FakeCard::handleStatus, 15, true), 1U);
  EXPECT_EQ(findingsWith(&FakeCard::nvlinksUp, 0, true), 0U) << "a card without a bridge";
  EXPECT_EQ(findingsWith(&FakeCard::nvlinksUp, 0, false), 1U);
}

TEST_F(FakeNvml, EachWindowHasItsOwnReadings) {
  Telemetry telemetry(device.facts, root.path());
  telemetry.beginRow();
  EXPECT_EQ(telemetry.endWindow().temperatureCelsius, 61);
  card->celsius = 40;
  awaitSamples(2);
  telemetry.endWindow();
  EXPECT_EQ(telemetry.endWindow().temperatureCelsius, 40);
  EXPECT_EQ(telemetry.endRow().temperatureCelsius, 61);
}

}  // namespace
}  // namespace clgauge::test
