#include <gmock/gmock.h>

#include <csignal>
#include <regex>

#include "common/text.hpp"
#include "support/measure.hpp"

// A good driver, and what the outputs promise.
namespace clgauge::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string kQuickRow = "ocl_queue/span:round_trip";

nlohmann::json jsonOf(const std::string& filter, Words flags = {}) {
  flags.emplace_back("--benchmark_format=json");
  const Measured run = measure(filter, {}, flags);
  EXPECT_EQ(run.exitCode, 0) << run;
  return parseStrictJson(run.output);
}

TEST(Measure, TheDefaultRunGivesEveryHeadlineThatFitsItsMemory) {
  const Measured run = measure("", withFaults({{"MEMORY_LIMIT", "16777216"}}));
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_TRUE(run.result.complete);
  EXPECT_EQ(run.result.summary.size(), 11U);
  EXPECT_EQ(run.omitted("bspeed_download/bytes:268435456/pinned:1").status,
            OmissionStatus::Unsupported);
  EXPECT_THAT(run.output, HasSubstr(run.result.fact("driver_version")));
  for (const char* share : {"% of maxspflops", "% of gmem_readbw", "% of gmem_writebw"}) {
    EXPECT_THAT(run.output, HasSubstr(share));
  }
  for (const auto& line : split(run.output + run.errors, '\n')) {
    EXPECT_EQ(printable(line), line);
    if (line.starts_with("clgauge: warning")) continue;
    EXPECT_LE(columnsOf(line), 100U) << line;
  }
}

TEST(Measure, TheSummaryGivesTheVerdictOfCheckAndLeavesTheExitCodeAlone) {
  const TemporaryFolder folder;
  const std::string peaks = folder.path() / "peaks.csv";
  const std::string file = folder.path() / "run.json";
  for (const auto& [peak, isReady] : {std::pair("0.001", true), {"1000000", false}}) {
    writeFile(peaks, fmt::format("metric,peak,unit\nmaxspflops,{},GFLOP/s\n", peak));
    const Outcome run = runBench({"--benchmark_filter=maxspflops/width:4", "--benchmark_dry_run",
                                  "--spec=" + peaks, "--benchmark_out=" + file},
                                 {{"LC_ALL", "C"}});
    EXPECT_EQ(run.exitCode, 0) << run;
    EXPECT_THAT(run.output, testing::ContainsRegex("[#.]{10} +[>0-9.]+%\n"));
    EXPECT_THAT(run.output, HasSubstr(isReady ? "PASS: " : "NOT READY: "));
    EXPECT_EQ(runBench({"check", file}).exitCode, isReady ? 0 : 1);
  }
}

TEST(Measure, ALogIsToldBeforeALongRowWhenItWillEnd) {
  const TemporaryFolder folder;
  const auto log = folder.path() / "errors";
  Process bench({.words = {benchPath(), "--benchmark_filter=soak/load:memory", "--soak=2h",
                           "--max_memory=1M"},
                 .environment = onPocl(),
                 .output = folder.path() / "output",
                 .errors = log});
  for (int tick = 0; tick < 6000 && readFile(log).find(" left") == std::string::npos; ++tick) {
    if (bench.waitFor(0.05)) break;
  }
  EXPECT_THAT(readFile(log),
              testing::ContainsRegex("1/1. about 2 h left: soak/load:memory, until [0-9:]+\n"));
  bench.send(SIGINT);
  bench.wait();
  EXPECT_THAT(readFile(folder.path() / "output"), HasSubstr("\nFAIL: "));
}

TEST(Measure, RealTimeStandsForAFixedAmountOfWork) {
  const auto json = jsonOf("^(gmem_readbw|maxspflops)/width:4|download/bytes:4096/pinned:1");
  const std::map<std::string, double> work = {
      {"gmem_readbw", 1048576}, {"maxspflops", 1e9}, {"bspeed_download", 4096}};
  int repetitions = 0;
  for (const auto& entry : json.at("benchmarks")) {
    EXPECT_EQ(entry.at("time_unit"), "ns");
    if (entry.at("run_type") != "iteration") continue;
    const double rate = entry.value("bytes_per_second", entry.value("items_per_second", 0.0));
    const double seconds = entry.at("real_time").get<double>() * 1e-9;
    EXPECT_NEAR(rate * seconds / work.at(split(entry.at("name").get<std::string>(), '/')[0]), 1,
                1e-9);
    ++repetitions;
  }
  EXPECT_EQ(repetitions, 9);
}

TEST(Measure, RepetitionsDefaultToNineAndTheHeadlineIsTheirMedian) {
  const Outcome run = runBench(
      {"--benchmark_filter=ocl_queue", "--benchmark_min_time=0.001s", "--benchmark_format=json"});
  const auto json = parseStrictJson(run.output);
  ASSERT_EQ(json.at("benchmarks").size(), 2U * (9 + 4)) << run;
  const auto& median = json["benchmarks"][10];
  EXPECT_EQ(median.at("name"), "ocl_queue/span:queued_to_start/manual_time_median");
  EXPECT_NEAR(json["summary"]["ocl_queue"]["value"].get<double>(),
              median.at("real_time").get<double>() / 1000, 1e-6);
}

TEST(Measure, TheLibrarysFlagsWork) {
  EXPECT_EQ(jsonOf(kQuickRow, {"--benchmark_report_aggregates_only=true"})["benchmarks"].size(),
            4U);
  EXPECT_EQ(jsonOf(kQuickRow, {"--benchmark_min_time=7x"})["benchmarks"][0]["iterations"], 7);
  EXPECT_EQ(jsonOf(kQuickRow, {"--benchmark_repetitions=1"})["benchmarks"].size(), 1U);

  const auto context = jsonOf(kQuickRow, {"--benchmark_context=job=7,date=\x01"})["context"];
  EXPECT_EQ(context["job"], "7");
  EXPECT_EQ(context["user_date"], "\uFFFD");

  const Measured shown =
      measure(kQuickRow, {}, {"--benchmark_display_aggregates_only", "--benchmark_format=json"});
  EXPECT_EQ(parseStrictJson(shown.output)["benchmarks"].size(), 4U);
  EXPECT_EQ(shown.row(kQuickRow).samples.size(), 3U);
}

TEST(Measure, TheFastestStatisticIsRecordedAndTakesManyLaunches) {
  const auto json = jsonOf(kQuickRow, {"--statistic=fastest", "--benchmark_min_time=0.01"});
  EXPECT_EQ(json["context"]["statistic"], "fastest");
  EXPECT_GT(json["benchmarks"][0]["iterations"], 1);
  EXPECT_EQ(jsonOf(kQuickRow)["context"]["statistic"], "mean");
}

TEST(Measure, RowsAreNumberedByFamilyAsTheLibraryWould) {
  const auto entries = jsonOf("^maxspflops/width:[14]/|span:round_trip",
                              {"--benchmark_repetitions=1"})["benchmarks"];
  std::vector<std::pair<int, int>> numbers;
  for (const auto& entry : entries)
    numbers.emplace_back(entry["family_index"], entry["per_family_instance_index"]);
  EXPECT_EQ(numbers, (std::vector<std::pair<int, int>>{{0, 0}, {0, 1}, {1, 0}}));
}

TEST(Measure, InterleavedRowsStayInsideTheMemoryCap) {
  const Measured run = measure("^(gmem_readbw|gmem_writebw|tex_readbw)/width:4",
                               withFaults({{"MEMORY_LIMIT", "16777216"}}),
                               {"--benchmark_enable_random_interleaving=true"});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(run.result.rows.size(), 3U);
}

TEST(Measure, ResidentMemoryDoesNotGrowWithInterleavedRepetitions) {
  const auto peakKibibytes = [](const std::string& repetitions) {
    const Outcome run = runProgram(
        {"/usr/bin/time", "-f", "peak %M", benchPath(), "--max_memory=64M",
         "--benchmark_min_time=1x",
         "--benchmark_filter=^gmem_readbw/width:4|^bspeed_.*/bytes:1048576/pinned:1",
         "--benchmark_enable_random_interleaving", "--benchmark_repetitions=" + repetitions},
        onPocl());
    EXPECT_EQ(run.exitCode, 0) << run;
    return std::stol(run.errors.substr(run.errors.rfind("peak ") + 5));
  };
  peakKibibytes("1");  // compiles the kernels, which takes more than anything else
  const long few = peakKibibytes("3");
  EXPECT_LT(peakKibibytes("30"), few + 20 * 1024);
}

TEST(Measure, CsvKeepsItsColumnsAcrossKindsOfRow) {
  const Measured run =
      measure("^maxspflops/width:4|span:round_trip", {}, {"--benchmark_format=csv"});
  const auto lines = split(trimmed(run.output), '\n');
  ASSERT_EQ(lines.size(), 1U + 2 * 7) << run;
  for (const auto& line : lines) {
    EXPECT_EQ(split(std::regex_replace(line, std::regex("\"[^\"]*\""), ""), ',').size(), 12U)
        << line;
  }
}

TEST(Measure, TheContextHasDriverSettingsButNoOtherVariable) {
  const Measured run =
      measure(kQuickRow, {{"POCL_MAX_PTHREAD_COUNT", "1"}, {"PRIVATE", "hunter2"}});
  EXPECT_EQ(run.result.fact("env_POCL_MAX_PTHREAD_COUNT"), "1");
  EXPECT_EQ(run.result.fact("clgauge_format"), "1");
  EXPECT_NE(run.result.fact("kernel_hash"), "");
  for (const auto& entry : run.result.context) EXPECT_NE(entry.second, "hunter2");
}

TEST(Measure, AUsersPeakIsShownAndExceedingItOnlyWarns) {
  const TemporaryFolder folder;
  writeFile(folder.path() / "spec.csv", "metric,type,peak,unit\nmaxspflops,,1,MFLOP/s\n");
  const Measured run =
      measure("^maxspflops/width:4", {}, {"--spec=" + (folder.path() / "spec.csv").string()});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_DOUBLE_EQ(run.row("maxspflops/width:4").peak.value().value, 0.001);
  EXPECT_THAT(run.errors, HasSubstr("above the user peak"));
}

TEST(Measure, ColdBuildsLeaveNothingInPoclsCache) {
  const TemporaryFolder cache;
  ASSERT_EQ(measure("short/cache:cold", {{"POCL_CACHE_DIR", cache.path()}}).exitCode, 0);
  int entries = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(cache.path())) {
    EXPECT_THAT(entry.path().string(), Not(HasSubstr("clgauge_probe")));
    ++entries;
  }
  EXPECT_GT(entries, 0) << "the reference kernel should be there";
}

TEST(Measure, ATerminalGetsProgressAndColourUnlessNoColorIsSet) {
  const auto onTerminal = [](const std::string& noColor) {
    const std::string command = fmt::format("'{}' --benchmark_filter=span:round_trip", benchPath());
    return runProgram({"script", "-qec", command, "/dev/null"},
                      onPocl({{"TERM", "xterm"}, {"NO_COLOR", noColor}}))
        .output;
  };
  EXPECT_THAT(onTerminal(""), testing::AllOf(HasSubstr("[1/1]"), HasSubstr("\x1b[1m")));
  EXPECT_THAT(onTerminal("1"), testing::AllOf(HasSubstr("[1/1]"), Not(HasSubstr("\x1b[1m"))));
}

// The slower "driver" compiles an idle loop into the kernel. The harness then launches less at a
// time, which must not hide the loss.
TEST(Measure, StockComparePyPairsEveryRowAndShowsASlowerDriverAsSlower) {
  const TemporaryFolder folder;
  const std::string base = folder.path() / "base.json";
  const std::string slow = folder.path() / "slow.json";
  const std::string diff = folder.path() / "diff.json";
  const std::string rows = "^(maxspflops|gmem_readbw)/width:4|span:round_trip";
  measure(rows, {}, {"--benchmark_out=" + base, "--benchmark_repetitions=9"});
  measure(rows,
          withFaults({{"REPLACE", "++trip) {"},
                      {"WITH", "++trip) { for (volatile int idle = 0; idle < 2000; ++idle) {}"}}),
          {"--benchmark_out=" + slow, "--benchmark_repetitions=9", "--max_memory=8M"});

  const Outcome run = runProgram({"/usr/bin/python3", "/usr/share/benchmark/compare.py",
                                  "--no-color", "--dump_to_json", diff, "benchmarks", base, slow});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(run.output, Not(HasSubstr("WARNING")));
  std::map<std::string, double> changes;
  for (const auto& row : nlohmann::json::parse(readFile(diff))) {
    if (row["aggregate_name"] == "median") changes[row["name"]] = row["measurements"][0]["time"];
  }
  EXPECT_EQ(changes.size(), 3U);
  EXPECT_GT(changes.at("maxspflops/width:4/manual_time_median"), 1);
}

}  // namespace
}  // namespace clgauge::test
