// `accept`, and the soak rows that it rests on.
#include <gmock/gmock.h>

#include "analysis/check/judges.hpp"
#include "metric/acceptance.hpp"
#include "metric/selection.hpp"
#include "results/result_reader.hpp"
#include "results/windows.hpp"
#include "support/measure.hpp"
#include "system/host.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// PoCL's device as an NVIDIA card that the stand-in for NVML answers for.
Environment asNvidiaCard(const Environment& card) {
  Environment environment = withFaults({{"GPU_FROM", "0"},
                                        {"INFO_4097", std::to_string(0x10DE)},
                                        {"INFO_4144", "text:cl_khr_device_uuid"},
                                        {"INFO_4202", "text:fifteen letters"}});
  environment["LD_LIBRARY_PATH"] = CLGAUGE_BUILD_DIR "/test/fake_nvml";
  for (const auto& [name, value] : card) environment["FAKE_NVML_" + name] = value;
  return environment;
}

Words kindsIn(const Outcome& verdict) {
  Words kinds;
  const auto document = parseStrictJson(verdict.output);
  for (const auto& finding : document.at("findings")) kinds.push_back(finding.at("kind"));
  return kinds;
}

class Accept : public testing::Test {
 protected:
  Outcome accept(const Environment& environment, const Words& flags = {}) const {
    Words words = {"accept", "--level=quick", "--max_memory=16M", "--out=" + out.string()};
    words.insert(words.end(), flags.begin(), flags.end());
    return runBench(words, environment);
  }

  fs::path fileOf(const std::string& device) const {
    return out / (hostName() + "-" + device + ".json");
  }

  TemporaryFolder folder;
  fs::path out = folder.path() / "100%d" / "new";
};

TEST_F(Accept, NeverPassesOnTheCpuUnasked) {
  const Outcome run = accept({});
  EXPECT_EQ(run.exitCode, 3) << run;
  EXPECT_THAT(run.errors, HasSubstr("no GPU or accelerator"));
  EXPECT_THAT(run.output, Not(HasSubstr("PASS")));
}

TEST_F(Accept, RefusesBadInputBeforeItMeasures) {
  writeFile(folder.path() / "file", "kept");
  for (const std::string& flag : Words{"--soak=soon", "--expect=absent.csv", "--expect_devices=0",
                                       "--out=" + (folder.path() / "file").string()}) {
    EXPECT_EQ(accept({}, {flag}).exitCode, 2) << flag;
  }
  EXPECT_FALSE(fs::exists(out));
  EXPECT_EQ(readFile(folder.path() / "file"), "kept");
}

TEST_F(Accept, GivesEachGpuALineAndAFileAndCountsThem) {
  Environment environment = withFaults({{"GPU_FROM", "1"}});
  environment["POCL_DEVICES"] = "pthread pthread pthread";
  const Outcome run = accept(environment, {"--expect_devices=3"});
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_THAT(run.output,
              AllOf(ContainsRegex("\n0:1 [^\n]*unknown +FAIL\n0:2 [^\n]*unknown +FAIL\n"),
                    Not(HasSubstr("\n0:0 ")), HasSubstr("missing_device")));
  EXPECT_TRUE(readResult(fileOf("0_2")).complete);
  EXPECT_FALSE(fs::exists(fileOf("0_0")));
  EXPECT_THAT(
      readFile(out / (hostName() + ".html")),
      AllOf(HasSubstr("maxspflops"), HasSubstr("stamp failed"), HasSubstr("missing_device")));
  EXPECT_THAT(run.output, HasSubstr("unchecked"));

  EXPECT_EQ(accept({}).exitCode, 3);
  EXPECT_FALSE(fs::exists(out / (hostName() + ".html")));
  EXPECT_THAT(runBench({"check", fileOf("0_2")}).output, HasSubstr("Likely cause: found no GPU"));
}

TEST_F(Accept, SoaksTheCpuWhenAskedAndChartsIt) {
  const fs::path limits = folder.path() / "limits.csv";
  writeFile(limits, "metric,limit,unit\nsoak/load:arithmetic,800,TFLOP/s\n");
  const Outcome run =
      accept({}, {"--device=cpu", "--soak=2s", "--format=json", "--expect=" + limits.string()});
  EXPECT_THAT(kindsIn(run), AllOf(Contains("limit"), Not(Contains("failed")))) << run;
  EXPECT_THAT(run.output, HasSubstr("below the limit of 800,000 GFLOP/s"));
  EXPECT_NE(readResult(fileOf("0_0")).findHeadline("soak/load:arithmetic"), nullptr);
  EXPECT_THAT(readFile(out / (hostName() + ".html")),
              HasSubstr("Rate of soak/load:arithmetic over time"));
}

TEST_F(Accept, FailsASickCardAndSaysWhy) {
  const fs::path peaks = folder.path() / "peaks.csv";
  writeFile(peaks, "metric,peak,unit\nmaxspflops,66908,GFLOP/s\n");
  const Outcome run = accept(
      asNvidiaCard({{"linkGeneration", "3"}, {"processes", "1"}, {"eccUncorrectedPerSample", "1"}}),
      {"--spec=" + peaks.string()});
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_THAT(run.output, AllOf(ContainsRegex("3 x16 +[1-9][0-9]* +FAIL\n"),
                                HasSubstr("uncorrected ECC errors during the run"),
                                HasSubstr("the link ran at PCIe 3 x16"),
                                HasSubstr("Likely cause: the device is in use by 1 other")));
}

TEST_F(Accept, ACapThatRulesOutTheBusLeavesItUnchecked) {
  const Outcome run = accept({}, {"--device=cpu", "--max_memory=1M", "--format=json"});
  EXPECT_EQ(run.exitCode, 1) << run;
  Words unchecked;
  const auto document = parseStrictJson(run.output);
  for (const auto& finding : document.at("findings")) {
    if (finding.at("kind") == "unchecked") unchecked.push_back(finding.at("metric"));
  }
  EXPECT_THAT(unchecked, testing::IsSupersetOf({"bspeed_download", "bspeed_readback"}));
}

TEST_F(Accept, MemoryThatAnotherProcessHoldsIsUnchecked) {
  const std::string file = folder.path() / "run.json";
  runBench({"--benchmark_filter=memtest/pattern:address", "--benchmark_dry_run",
            "--benchmark_out=" + file},
           withFaults({{"INFO_4112", std::to_string(4 * kMiB)},
                       {"INFO_4127", std::to_string(64 * kMiB)},
                       {"FREE_MEMORY", std::to_string(33 * kMiB)}}));
  const Outcome run = runBench({"check", file, "--format=json"});
  EXPECT_THAT(kindsIn(run), testing::Each("unchecked"));
  EXPECT_THAT(run.output, ContainsRegex("5[01]\\.[0-9]%"));
}

TEST_F(Accept, ALostCardFails) {
  const Outcome run = accept(asNvidiaCard({{"queryStatus", "15"}}), {"--format=json"});
  EXPECT_THAT(kindsIn(run), Contains("health")) << run;
}

TEST_F(Accept, AFlippedBitIsAFindingOfItsOwnKind) {
  const std::string file = folder.path() / "run.json";
  runBench({"--benchmark_filter=memtest/pattern:address", "--max_memory=13M", "--benchmark_dry_run",
            "--benchmark_out=" + file},
           withFaults({{"INFO_4112", std::to_string(4 * kMiB)},
                       {"CELL", "flipped"},
                       {"CELL_BUFFER", "1"},
                       {"CELL_OFFSET", "4100"}}));
  EXPECT_EQ(kindsIn(runBench({"check", file, "--format=json"})), Words{"memory"});
}

TEST(AcceptanceLevels, NameOnlyRowsThatExistAndGiveEveryColumn) {
  for (const AcceptanceLevel& level : {acceptance().quick, acceptance().standard}) {
    Words metrics;
    for (const std::string& filter : level.filters) {
      for (const SelectedRow& row : selectRows(catalogue(), filter)) {
        metrics.push_back(row.name.metric);
      }
    }
    for (const auto& [title, headline] : acceptance().columns) {
      EXPECT_THAT(metrics, Contains(headline));
    }
    for (const auto& [name, seconds] : level.briefLoads) {
      EXPECT_GT(findRow(catalogue(), name).metric->windowSeconds, 0);
    }
  }
}

TEST(Sensors, GiveTheCyclesOfACardWhoseClockNoKernelCanCount) {
  const Measured run = measure("^oplatency_add/type:int/", asNvidiaCard({{"clockMhz", "1755"}}));
  const Row& row = run.row("oplatency_add/type:int");
  EXPECT_EQ(run.result.fact("measured_clock_mhz"), "1755");
  EXPECT_NEAR(row.cycles.value_or(0) / row.realTime, 1.755, 0.001);
}

TEST(Soak, EachWindowHasItsTimeAndItsSensors) {
  const Measured run =
      measure("soak/load:arithmetic", asNvidiaCard({{"clockMhz", "1755"}}), {"--soak=3s"});
  ASSERT_EQ(run.exitCode, 0) << run;
  const Row& row = run.row("soak/load:arithmetic");
  EXPECT_EQ(row.unit, units::kGFlops);
  EXPECT_THAT(perWindow(row, kElapsedKey),
              testing::ElementsAre(testing::Ge(1), testing::Ge(2), testing::Ge(3)));
  EXPECT_EQ(perWindow(row, "clock_mhz"), std::vector<double>(3, 1755));
  EXPECT_EQ(perWindow(row, "power_watts"), std::vector<double>(3, 350));
  EXPECT_EQ(perWindow(row, "temperature_celsius"), std::vector<double>(3, 61));
  // The time between launches counts too, so the fastest window bounds it.
  const double atFullDuty = 1e9 * std::ranges::max(row.samples) / 350;
  EXPECT_THAT(row.counters.at("work_per_joule").at(0),
              AllOf(testing::Lt(1.2 * atFullDuty), testing::Gt(0.05 * atFullDuty)));
}

TEST(Soak, ADriverThatKeepsMemoryOfEveryLaunchIsAFinding) {
  const Measured run = measure("soak/load:arithmetic",
                               withFaults({{"ACTION", "leak"}, {"FROM", "1"}}), {"--soak=4s"});
  Judgement judgement;
  judgeEndurance(run.result, {}, judgement);
  // A busy host may make the rate sink as well, but no cause is known for that.
  EXPECT_THAT(judgement.findings, Contains(testing::Field(&Finding::cause, Not("")))) << run;
}

TEST(Soak, OneWrongResultLateInTheLoadFailsIt) {
  const Measured run =
      measure("soak/load:memory", withFaults({{"ACTION", "halve"}, {"AT", "150"}}), {"--soak=10m"});
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_THAT(run.omitted("soak/load:memory").reason, HasSubstr("wrong result"));
}

}  // namespace
}  // namespace clgauge::test
