#include <gmock/gmock.h>

#include <set>

#include "common/text.hpp"
#include "common/units.hpp"
#include "peaks/peaks.hpp"
#include "support/measure.hpp"
#include "support/posed_device.hpp"

// Drivers that say wrong, odd or hostile things of themselves.
namespace clgauge::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// The faulty driver's names for device queries.
const std::string kUnits = "INFO_4098";
const std::string kClock = "INFO_4108";
const std::string kMaxAllocation = "INFO_4112";
const std::string kImageSupport = "INFO_4118";
const std::string kFloatModes = "INFO_4123";
const std::string kCacheSize = "INFO_4126";
const std::string kGlobalMemory = "INFO_4127";
const std::string kName = "INFO_4139";
const std::string kDriverVersion = "INFO_4141";
const std::string kProfile = "INFO_4142";
const std::string kExtensions = "INFO_4144";
const std::string kHalfModes = "INFO_4147";
const std::string kNativeFloatWidth = "INFO_4154";

const std::string kRead = "gmem_readbw/width:4";
const std::string kSingle = "maxspflops/width:4";
const std::string kDouble = "maxdpflops/width:4";
const std::string kImage = "tex_readbw/width:4";

TEST(DriverClaims, HugeMemoriesOverflowNothing) {
  for (const std::string bytes : {"4294967296", "206158430208", "9223372036854775808"}) {
    const Measured run = measure(
        kRead, withFaults({{kGlobalMemory, bytes}, {kMaxAllocation, bytes}, {kCacheSize, bytes}}));
    ASSERT_EQ(run.exitCode, 0) << run;
    EXPECT_THAT(run.row(kRead).label, testing::StartsWith("15 MiB"));
  }
}

TEST(DriverClaims, AReportedMemoryIsKeptTo) {
  const Measured run =
      measure(kRead, withFaults({{kGlobalMemory, "8388608"}, {"MEMORY_LIMIT", "8388608"}}),
              {"--max_memory=1G"});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_TRUE(run.row(kRead).mayFitCache);
  EXPECT_THAT(run.output, HasSubstr("may fit in cache"));
}

void expectUnsupported(const Environment& faults, const std::string& row, const char* reason) {
  const Measured run = measure(filterFor({kSingle, row}), withFaults(faults));
  EXPECT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(run.result.rows.size(), 1U);
  EXPECT_EQ(run.omitted(row).status, OmissionStatus::Unsupported);
  EXPECT_THAT(run.omitted(row).reason, HasSubstr(reason));
}

TEST(DriverClaims, WhatIsLackingIsUnsupported) {
  expectUnsupported({{kExtensions, "text:cl_khr_icd"}}, kDouble, "no fp64");
  expectUnsupported({{kImageSupport, "0"}}, kImage, "no images");
  expectUnsupported({{"NO_IMAGE_FORMATS", "1"}}, kImage, "image format");
}

TEST(DriverClaims, AListedExtensionThatDoesNotBuildIsUnsupported) {
  expectUnsupported({{"REPLACE", "#pragma OPENCL EXTENSION cl_khr_fp64"}, {"WITH", "#error no"}},
                    kDouble, "doesn't take fp64");
}

TEST(DriverClaims, ATypeThatOnlyRoundsTowardsZeroIsUnsupported) {
  const std::string towardsZero = "8";
  const std::string eitherWay = "12";
  expectUnsupported({{kFloatModes, towardsZero}}, "op_sqrt/type:float", "float towards zero");
  expectUnsupported({{kExtensions, "text:cl_khr_fp16"}, {kHalfModes, towardsZero}},
                    "op_sqrt/type:half", "half towards zero");
  const Measured run = measure("op_sqrt/type:float", withFaults({{kFloatModes, eitherWay}}));
  EXPECT_EQ(run.result.rows.size(), 1U) << run;
}

TEST(DriverClaims, OnlyTheEmbeddedProfileAllowsASquareRootFourUlpsOff) {
  for (const auto& [profile, exitCode] : {std::pair("EMBEDDED", 0), {"FULL", 1}}) {
    const Measured run = measure(
        "op_sqrt/type:float",
        withFaults({{kProfile, fmt::format("text:{}_PROFILE", profile)},
                    {"REPLACE", "return EXPRESSION;"},
                    {"WITH", "return x == 0.25f ? (T)(0.5f - 4 * 0x1p-25f) : EXPRESSION;"}}));
    EXPECT_EQ(run.exitCode, exitCode) << run;
    EXPECT_EQ(run.errors.find("wrong result") != std::string::npos, exitCode == 1) << run;
  }
}

TEST(DriverClaims, NothingIsDerivedFromAWrongClockOrUnitCount) {
  for (const auto& [clock, units] : {std::pair("0", "0"), std::pair("1", "100000")}) {
    const Measured run = measure(kSingle, withFaults({{kClock, clock}, {kUnits, units}}));
    ASSERT_EQ(run.exitCode, 0) << run;
    EXPECT_EQ(run.result.fact("reported_clock_mhz"), clock);
    EXPECT_NE(run.result.fact("measured_clock_mhz"), clock);
    EXPECT_EQ(run.result.fact("compute_units"), "");
    const std::string source = run.row(kSingle).peak.value_or(Peak()).source;
    EXPECT_THAT(source, Not(testing::ContainsRegex(fmt::format("^{} |at {} MHz", units, clock))));
  }
}

TEST(DriverClaims, ACpuWithoutVectorsIsMeasuredInGroups) {
  const Words rows = {kSingle, kImage, "roofline/flops_per_byte:4", "op_merge/type:float"};
  const Measured run = measure(filterFor(rows), withFaults({{kNativeFloatWidth, "1"}}));
  ASSERT_EQ(run.exitCode, 0) << run;
  for (const auto& row : rows) EXPECT_THAT(run.row(row).label, HasSubstr("groups of 32"));
}

TEST(DriverClaims, AnEmptyPlatformAndAFailedQueryLeaveTheRestUsable) {
  const Environment faults = withFaults({{"EMPTY_PLATFORM", "1"}, {kCacheSize, "fail"}});
  EXPECT_THAT(runBench({"devices"}, faults).output, testing::StartsWith("1:0"));
  const Outcome info = runBench({"info"}, faults);
  EXPECT_EQ(info.exitCode, 0);
  EXPECT_THAT(info.output, HasSubstr("CL_OUT_OF_HOST_MEMORY"));
  EXPECT_EQ(measure(kRead, faults).result.rows.size(), 1U);
}

TEST(DriverClaims, AQueryThatNeverReturnsTimesOut) {
  const Outcome run = runBench({"devices", "--timeout=1"}, withFaults({{kName, "hang"}}));
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.errors, HasSubstr("no answer"));
}

TEST(DriverClaims, TheDefaultIsTheGpuEvenIfListedSecond) {
  Environment environment = withFaults({{"GPU_FROM", "1"}});
  environment["POCL_DEVICES"] = "pthread pthread";
  EXPECT_EQ(measure("span:round_trip", environment).result.fact("device_selector"), "0:1");
  environment["CLGAUGE_DEVICE"] = "cpu";
  EXPECT_EQ(measure("span:round_trip", environment).result.fact("device_selector"), "0:0");
}

TEST(DriverClaims, AHostileNameStaysTextInEveryOutput) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "run.json";
  const std::string page = folder.path() / "report.html";
  const Environment faults = withFaults({{kName, "hostile"}, {kDriverVersion, "hostile"}});
  const auto printed = [&](const Words& words) {
    const Outcome run = runBench(words, faults);
    EXPECT_EQ(run.exitCode, 0) << run;
    for (const auto& line : split(run.output, '\n')) EXPECT_EQ(printable(line), line);
    return run.output;
  };
  EXPECT_THAT(printed({"--benchmark_filter=span:round_trip", "--benchmark_out=" + file}),
              HasSubstr("*end*"));
  EXPECT_THAT(parseStrictJson(readFile(file))["context"]["device_name"], HasSubstr("<script>"));
  printed({"devices"});
  printed({"info"});
  parseStrictJson(printed({"devices", "--json"}));
  parseStrictJson(printed({"info", "--json"}));
  printed({"export", file, "--format=prometheus"});
  EXPECT_THAT(printed({"export", file, "--format=markdown"}), Not(HasSubstr("<script>")));
  printed({"report", file, "--out=" + page});
  EXPECT_THAT(readFile(page), Not(HasSubstr("<script>")));
}

// As ci/long/posed_devices.sh asks: all that test/devices holds, and the whole default run
// on one device of each kind.
bool isThorough() { return std::getenv("CLGAUGE_TEST_EVERY_DEVICE") != nullptr; }

std::vector<PosedDevice> thoseOrAll(const Words& names) {
  if (isThorough()) return posedDevices();
  std::vector<PosedDevice> devices;
  for (const std::string& name : names) devices.push_back(posedDevice(name));
  return devices;
}

TEST(PosedOnPocl, InfoListsWhatWasPosedAndItsPeaks) {
  for (const PosedDevice& device : thoseOrAll({"amd-mi210", "intel-a380", "adreno650"})) {
    SCOPED_TRACE(device.name);
    const Outcome run = runBench({"info", "--json"}, device.onPocl());
    ASSERT_EQ(run.exitCode, 0) << run;
    const PosedDevice listed{.listing = parseStrictJson(run.output)["platforms"][0]["devices"][0]};
    for (const char* key : {"CL_DEVICE_NAME", "CL_DEVICE_TYPE", "CL_DEVICE_MAX_COMPUTE_UNITS"}) {
      EXPECT_EQ(listed.listing.at(key), device.listing.at(key));
    }
    // The listing that came out poses the device in turn, as an owner's must.
    const auto again = peakOf(Resource::Fp32, listed.facts(), listed.hardware(), std::nullopt);
    EXPECT_NEAR(listed.listing.value("PEAK_FP32_GFLOPS", 0.0), again.value_or(Peak()).value, 0.5);
    EXPECT_NE(again.has_value(), listed.listing.contains("PEAK_MISSING_BECAUSE"));
    const HardwareFacts hardware = device.hardware();
    if ((!hardware.amd && !hardware.intel) || hardware.pci.topClockMhz > device.facts().clockMhz) {
      continue;
    }
    const auto posed = peakOf(Resource::Fp32, device.facts(), hardware, std::nullopt);
    EXPECT_EQ(again.value_or(Peak()).value, posed.value_or(Peak()).value);
  }
}

// Devices that agree in this get the same kernels and buffers, under the tests' cap on memory.
std::string kindOf(const DeviceFacts& facts) {
  const auto capped = [](std::uint64_t bytes) { return bytes < 64 * kMiB ? bytes : 0; };
  return fmt::format("{} {} {} {} {} {} {} {}", facts.vendorId, facts.maxGroupSize, facts.hasFp64,
                     facts.hasImages, facts.sharesHostMemory, facts.localMemory,
                     capped(facts.maxAllocation), capped(facts.globalMemory));
}

TEST(PosedOnPocl, ARunEndsWithVerifiedOrUnsupportedRows) {
  const Words someRows = {kRead, kSingle, kDouble, kImage, "lmem_readbw/width:4"};
  std::set<std::string> kinds;
  for (const PosedDevice& device : thoseOrAll({"videocore4"})) {
    SCOPED_TRACE(device.name);
    const bool runsAll = isThorough() && kinds.insert(kindOf(device.facts())).second;
    const Measured run =
        measure(runsAll ? "" : filterFor(someRows), device.onPocl(), {"--benchmark_repetitions=1"});
    EXPECT_EQ(run.exitCode, 0) << run;
    EXPECT_TRUE(run.result.complete);
    EXPECT_EQ(run.result.fact("device_name"), device.facts().name);
    for (const std::string& row : {kRead, kSingle}) EXPECT_GT(run.row(row).median, 0);
    for (const Omission& omission : run.result.omitted) {
      EXPECT_EQ(omission.status, OmissionStatus::Unsupported) << omission.name << omission.reason;
    }
    if (device.listing.value("no_peak", nlohmann::json::object()).contains("fp32")) {
      EXPECT_FALSE(run.row(kSingle).peak);
    }
  }
}

}  // namespace
}  // namespace clgauge::test
