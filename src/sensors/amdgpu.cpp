// The files are those of the kernel's Documentation/gpu/amdgpu: thermal, ras and driver-misc.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "device/sysfs.hpp"
#include "sensors/kernel_drivers.hpp"

namespace clgauge {
namespace {

using sysfs::Path;

Count countIn(const Path& file) {
  const auto value = sysfs::number(file);
  return value && *value >= 0 ? Count(static_cast<std::uint64_t>(*value)) : std::nullopt;
}

// From lines such as "ue: 0", in one file for each block of the chip that has ECC: BLOCK_err_count,
// or aca_BLOCK from the MI300 on. A block that does not answer leaves the sum unknown.
Count sumOfErrors(const Path& ras, std::initializer_list<std::string_view> prefixes) {
  Count sum;
  for (const Path& file : sysfs::entriesOf(ras)) {
    const std::string name = file.filename();
    if (!name.ends_with("_err_count") && !name.starts_with("aca_")) continue;
    bool answered = false;
    for (const std::string& line : sysfs::linesOrNone(file)) {
      for (const std::string_view prefix : prefixes) {
        if (!line.starts_with(prefix)) continue;
        sum = sum.value_or(0) + std::strtoull(line.c_str() + prefix.size(), nullptr, 10);
        answered = true;
      }
    }
    if (!answered) return std::nullopt;
  }
  return sum;
}

// From lines such as "0x00000001 : 0x00001000 : R".
Count badPages(const Path& ras, char flag) {
  const auto lines = sysfs::lines(ras / "gpu_vram_bad_pages");
  if (!lines) return std::nullopt;
  return std::count_if(lines->begin(), lines->end(),
                       [&](const std::string& line) { return line.ends_with(flag); });
}

class AmdgpuSensors : public Sensors {
 public:
  explicit AmdgpuSensors(const Path& function)
      : function_(function), hwmon_(sysfs::hwmonNamed(function, "amdgpu")) {}

  SensorFacts sensorFacts() const override {
    return {.source = "amdgpu",
            .serialNumber = sysfs::firstLine(function_ / "serial_number"),
            .maxClockMhz = sysfs::highestClockState(function_ / "pp_dpm_sclk"),
            .powerLimitWatts = powerLimitWatts(),
            .cardLink = sysfs::slotLinkOf(function_).card,
            .energyStepSeconds = joules() ? 0.001 : 0,
            .linkFollowsTraffic = true};
  }

  SensorSample sample() const override {
    const double hertz = sysfs::firstPositive(hwmon_, {"freq1_input"});
    const double watts = sysfs::firstPositive(hwmon_, {"power1_input", "power1_average"}) / 1e6;
    // The junction is the hottest spot of the chip. Older cards measure only its edge.
    return {.clockMhz = static_cast<unsigned>(std::lround(hertz / 1e6)),
            .watts = watts,
            .celsius = sysfs::firstPositive(hwmon_, {"temp2_input", "temp1_input"}) / 1e3,
            .clockReasons = limitsReached(watts)};
  }

  std::optional<double> joules() const override {
    const double microjoules = sysfs::firstPositive(hwmon_, {"energy1_input"});
    return microjoules > 0 ? std::optional(microjoules / 1e6) : std::nullopt;
  }

  PcieLink currentLink() const override { return sysfs::slotLinkOf(function_).current; }

  HealthCounts healthCounts() const override {
    const Path ras = function_ / "ras";
    // A deferred error is an uncorrected one that no program has met yet.
    return {.eccCorrected = sumOfErrors(ras, {"ce:"}),
            .eccUncorrected = sumOfErrors(ras, {"ue:", "de:"}),
            .remappedRows = badPages(ras, 'R'),
            .remapsPending = badPages(ras, 'P'),
            .remapFailures = badPages(ras, 'F'),
            .pcieReplays = countIn(function_ / "pcie_replay_count")};
  }

  Count computeProcesses() const override { return std::nullopt; }
  Count busyPercent() const override { return countIn(function_ / "gpu_busy_percent"); }

 private:
  double powerLimitWatts() const { return sysfs::firstPositive(hwmon_, {"power1_cap"}) / 1e6; }

  // The driver gives the firmware's own reasons only in a binary table whose layout changes from
  // chip to chip. So a reason here is a reading that has come up to its stated limit.
  std::uint64_t limitsReached(double watts) const {
    constexpr double kNearCap = 0.97;
    constexpr double kNearCriticalMillidegrees = 1000;
    std::uint64_t reasons = 0;
    const double cap = powerLimitWatts();
    if (cap > 0 && watts >= kNearCap * cap) reasons |= clock_reason::kPowerCap;
    for (const std::string sensor : {"temp1", "temp2", "temp3"}) {
      const double critical = sysfs::number(hwmon_ / (sensor + "_crit")).value_or(0);
      if (critical <= 0) continue;
      if (sysfs::number(hwmon_ / (sensor + "_input")) >= critical - kNearCriticalMillidegrees) {
        reasons |= clock_reason::kSoftwareThermal;
      }
    }
    const std::string level = sysfs::firstLine(function_ / "power_dpm_force_performance_level");
    if (level == "low" || level == "profile_standard" || level == "profile_min_sclk") {
      reasons |= clock_reason::kClockSetting;
    }
    return reasons;
  }

  Path function_;
  Path hwmon_;
};

}  // namespace

std::unique_ptr<Sensors> amdgpuSensors(const Path& function) {
  return std::make_unique<AmdgpuSensors>(function);
}

}  // namespace clgauge
