// The hwmon files are those of the kernel's Documentation/ABI/testing/sysfs-driver-intel-*-hwmon.
// The clocks and the reasons for them are those of the first GT, which is the one that computes.
#include "device/sysfs.hpp"
#include "sensors/kernel_drivers.hpp"

namespace clgauge {
namespace {

using namespace clock_reason;
using sysfs::Path;

constexpr std::pair<const char*, std::uint64_t> kReasons[] = {{"pl1", kPowerCap},
                                                              {"pl2", kPowerCap},
                                                              {"pl4", kPowerCap},
                                                              {"vr_tdc", kPowerCap},
                                                              {"thermal", kSoftwareThermal},
                                                              {"ratl", kSoftwareThermal},
                                                              {"vr_thermalert", kSoftwareThermal},
                                                              {"prochot", kHardwareThermal}};

struct ClockFiles {
  Path actual;
  Path allowed;  // what an administrator has set as the most
  Path highest;
  std::string reasonPrefix;
};

ClockFiles xeClockFiles(const Path& function) {
  const Path folder = function / "tile0/gt0/freq0";
  return {folder / "act_freq", folder / "max_freq", folder / "rp0_freq",
          folder / "throttle/reason_"};
}

ClockFiles i915ClockFiles(const Path& function) {
  Path card = function / "drm";
  for (const Path& entry : sysfs::entriesOf(function / "drm")) {
    if (entry.filename().string().starts_with("card")) card = entry;
  }
  return {card / "gt_act_freq_mhz", card / "gt_max_freq_mhz", card / "gt_RP0_freq_mhz",
          card / "gt/gt0/throttle_reason_"};
}

unsigned megahertzIn(const Path& file) {
  return static_cast<unsigned>(std::max(0.0, sysfs::number(file).value_or(0)));
}

class IntelSensors : public Sensors {
 public:
  IntelSensors(const Path& function, const std::string& driver)
      : function_(function),
        driver_(driver),
        hwmon_(sysfs::hwmonNamed(function, driver)),
        clock_(driver == "xe" ? xeClockFiles(function) : i915ClockFiles(function)) {}

  // Channel 1 is the card, and channel 2 the chip's package.
  SensorFacts sensorFacts() const override {
    const double microwatts = sysfs::firstPositive(
        hwmon_, {"power1_max", "power1_cap", "power2_max", "power1_rated_max"});
    return {.source = driver_,
            .maxClockMhz = megahertzIn(clock_.highest),
            .powerLimitWatts = microwatts / 1e6,
            .cardLink = sysfs::slotLinkOf(function_).card,
            .energyStepSeconds = joules() ? 0.001 : 0,
            .linkFollowsTraffic = true};
  }

  // There is no reading of power, only of energy. The clock reads 0 while the card sleeps.
  SensorSample sample() const override {
    SensorSample now{.clockMhz = megahertzIn(clock_.actual),
                     .celsius = sysfs::firstPositive(hwmon_, {"temp1_input", "temp2_input"}) / 1e3};
    if (now.clockMhz == 0) now.clockReasons = kIdle;
    for (const auto& [name, bit] : kReasons) {
      if (sysfs::number(clock_.reasonPrefix + name) > 0) now.clockReasons |= bit;
    }
    if (now.clockMhz != 0 && now.clockMhz == megahertzIn(clock_.allowed)) {
      now.clockReasons |= kClockSetting;
    }
    return now;
  }

  std::optional<double> joules() const override {
    const double microjoules = sysfs::firstPositive(hwmon_, {"energy1_input", "energy2_input"});
    return microjoules > 0 ? std::optional(microjoules / 1e6) : std::nullopt;
  }

  PcieLink currentLink() const override { return sysfs::slotLinkOf(function_).current; }
  HealthCounts healthCounts() const override { return {}; }
  Count computeProcesses() const override { return std::nullopt; }
  Count busyPercent() const override { return std::nullopt; }

 private:
  Path function_;
  std::string driver_;
  Path hwmon_;
  ClockFiles clock_;
};

}  // namespace

std::unique_ptr<Sensors> intelSensors(const Path& function, const std::string& driver) {
  return std::make_unique<IntelSensors>(function, driver);
}

}  // namespace clgauge
