#include <gmock/gmock.h>

#include "analysis/check/check.hpp"
#include "inventory/hardware_listing.hpp"
#include "metric/headlines.hpp"
#include "peaks/peaks.hpp"
#include "results/peak_excess.hpp"
#include "support/posed_device.hpp"

// Every file of test/devices, through the code that reads a device and the code that judges it.
// A file is the output of `bench info --json`. To test more, add these keys to its device:
//
//   "rated": {"fp32": 61440, "memory": 960, "mhz": 2500, "source": "the data sheet"},
//   "published": {"fp32": [33000, 58000], "source": "two runs of a healthy card"},
//   "no_peak": {"bus": "sysfs was hidden by a container"}
//
// A rated figure must be within 3% of the peak, with arithmetic scaled from `mhz` to the reported
// clock. A published one must pass `check`, and a third of it must fail. A peak in `no_peak` must
// be absent, and for fp32 the text must be the reason that `bench info` gives. kLimits has the
// figures' names, and they are in GFLOP/s or GB/s.
namespace clgauge::test {
namespace {

using nlohmann::json;
using testing::IsEmpty;

struct Limit {
  const char* key;  // under "rated" and "published"
  Resource resource;
  const char* metric;
};

constexpr Limit kLimits[] = {{"fp32", Resource::Fp32, "maxspflops"},
                             {"fp64", Resource::Fp64, "maxdpflops"},
                             {"local_memory", Resource::LocalMemory, "lmem_readbw"},
                             {"local_writes", Resource::LocalMemoryWrites, "lmem_writebw"},
                             {"memory", Resource::GlobalMemory, "gmem_readbw"},
                             {"bus", Resource::Bus, "bspeed_download"}};

json partOf(const PosedDevice& device, const char* key) {
  return device.listing.value(key, json::object());
}

std::optional<Peak> peakOf(const PosedDevice& device, Resource resource) {
  return clgauge::peakOf(resource, device.facts(), device.hardware(), std::nullopt);
}

// A finished run in which every headline row of the metric gave `value`.
Result runOf(const std::string& metricName, double value, const Peak& peak) {
  Result result{.context = {{"device_name", "posed"}, {"device_type", "GPU"}}, .complete = true};
  for (const Metric& metric : catalogue()) {
    if (metric.name != metricName) continue;
    for (const RowSpec& row : metric.rows) {
      Row measured{.name = RowName{metric.name, row.parameters}.full(), .unit = metric.unit};
      measured.median = value;
      measured.peak = peak;
      result.rows.push_back(measured);
    }
  }
  summarize(catalogue(), result);
  return result;
}

Words findingsOf(const Result& result) {
  Check check({});
  check.add(result, "posed.json");
  Words findings;
  for (const Finding& finding : check.report().findings) {
    if (finding.kind == FindingKind::BelowPeak) findings.push_back(finding.message);
  }
  return findings;
}

TEST(PosedDevices, EachPeakIsWithinThreePercentOfItsRating) {
  int compared = 0;
  for (const PosedDevice& device : posedDevices()) {
    const json rated = partOf(device, "rated");
    const DeviceFacts facts = device.facts();
    // Without NVML's top clock, an NVIDIA card's arithmetic is at the clock that its driver gives.
    HardwareFacts hardware = device.hardware();
    if (hardware.nvml) hardware.nvml->maxClockMhz = 0;
    const double mhz = std::max(facts.clockMhz, hardware.pci.topClockMhz);
    for (const Limit& limit : kLimits) {
      if (!rated.contains(limit.key)) continue;
      const auto peak = peakOf(limit.resource, facts, hardware, std::nullopt);
      const bool followsClock =
          limit.resource == Resource::Fp32 || limit.resource == Resource::Fp64;
      const double expected =
          rated.at(limit.key).get<double>() * (followsClock ? mhz / rated.value("mhz", mhz) : 1);
      SCOPED_TRACE(device.name + " " + limit.key);
      if (partOf(device, "no_peak").contains(limit.key)) continue;
      EXPECT_NEAR(peak.value_or(Peak()).value, expected, 0.03 * expected);
      ++compared;
    }
  }
  EXPECT_GE(compared, 70);
}

TEST(PosedDevices, APeakThatCannotBeKnownIsAbsentWithItsReason) {
  for (const PosedDevice& device : posedDevices()) {
    SCOPED_TRACE(device.name);
    const json absent = partOf(device, "no_peak");
    for (const Limit& limit : kLimits) {
      EXPECT_FALSE(absent.contains(limit.key) && peakOf(device, limit.resource)) << limit.key;
    }
    const std::string reason = whyNoArithmeticPeak(device.facts(), device.hardware());
    EXPECT_EQ(reason.empty(), peakOf(device, Resource::Fp32).has_value()) << reason;
    EXPECT_EQ(reason, absent.value("fp32", reason));
  }
}

TEST(PosedDevices, AListingsOwnPeaksStillFollowFromIt) {
  for (const PosedDevice& device : posedDevices()) {
    for (const ListedProperty& property : listHardware(device.facts(), device.hardware())) {
      const auto listed = device.listing.find(property.name);
      if (listed == device.listing.end() || !listed->is_number()) continue;
      const PropertyValue derived = property.value.value_or(PropertyValue{});
      EXPECT_EQ(std::get<std::uint64_t>(derived.data), listed->get<std::uint64_t>())
          << device.name << " " << property.name;
    }
    for (const auto& [key, resource] : {std::pair("PEAK_FP32_GFLOPS", Resource::Fp32),
                                        {"PEAK_GLOBAL_MEMORY_GBPS", Resource::GlobalMemory}}) {
      EXPECT_TRUE(!device.listing.contains(key) || peakOf(device, resource)) << device.name;
    }
  }
}

TEST(PosedDevices, APublishedResultPassesAndAThirdOfItFails) {
  int judged = 0;
  for (const PosedDevice& device : posedDevices()) {
    const json published = partOf(device, "published");
    for (const Limit& limit : kLimits) {
      if (!published.contains(limit.key) || partOf(device, "no_peak").contains(limit.key)) continue;
      SCOPED_TRACE(device.name + " " + limit.key);
      const Peak peak = peakOf(device, limit.resource).value_or(Peak());
      ASSERT_GT(peak.value, 0);
      const json& results = published.at(limit.key);
      for (const double value : results.is_array() ? results : json::array({results})) {
        const Result healthy = runOf(limit.metric, value, peak);
        EXPECT_THAT(findingsOf(healthy), IsEmpty());
        const auto excess = holdAgainstPeak(healthy.rows.front());
        EXPECT_FALSE(excess && peak.kind == PeakKind::Hardware);
        EXPECT_EQ(findingsOf(runOf(limit.metric, value / 3, peak)).size(), 1U);
        ++judged;
      }
    }
  }
  EXPECT_GE(judged, 60);
}

TEST(PosedDevices, AThirdOfAnyPeakFailsAndOnlyNvmlCanMakeARowImpossible) {
  for (const PosedDevice& device : posedDevices()) {
    for (const Limit& limit : kLimits) {
      const auto peak = peakOf(device, limit.resource);
      if (!peak) continue;
      SCOPED_TRACE(device.name + " " + limit.key);
      EXPECT_EQ(findingsOf(runOf(limit.metric, peak->value / 3, *peak)).size(), 1U);
      EXPECT_TRUE(peak->kind == PeakKind::Estimated || device.hardware().nvml);
      EXPECT_LT(peak->source.size(), 45U) << peak->source;
    }
  }
}

TEST(PosedDevices, TheHardwaresPassMarkOnlyEverLowersAMetrics) {
  const Peak peak = peakOf(posedDevice("nvidia-gtx1080"), Resource::GlobalMemory).value_or(Peak());
  ASSERT_EQ(peak.passMark, 0.6);
  EXPECT_THAT(findingsOf(runOf("gmem_readbw_strided", 0.1 * peak.value, peak)), IsEmpty());
  EXPECT_THAT(findingsOf(runOf("gmem_copybw", 0.55 * peak.value, peak)), IsEmpty());
  EXPECT_EQ(findingsOf(runOf("gmem_copybw", 0.45 * peak.value, peak)).size(), 1U);
}

}  // namespace
}  // namespace clgauge::test
