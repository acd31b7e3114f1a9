#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "results/result_reader.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Its sides are test/support/posed-worker.sh, so that the figures are known.
class Ab : public testing::Test {
 protected:
  Ab() { fs::create_directory(scratch); }
  ~Ab() override { EXPECT_TRUE(fs::is_empty(scratch)); }

  Environment environment() const { return {{"TMPDIR", scratch}}; }

  Outcome posed(Words words) const {
    Environment variables = environment();
    variables.insert({{"LOG", log}, {"POSED_MEASURING", R"(echo "${POSED_TIME:-1}" >> "$LOG")"}});
    return runBench(std::move(words), variables);
  }

  Outcome ab(const Words& more, const std::string& limit = "--rounds=2") const {
    Words words = {"ab", "--a=--program=" + program, "--b=--program=" + program, limit};
    words.insert(words.end(), more.begin(), more.end());
    return posed(words);
  }

  std::string script(const std::string& name, const std::string& body) const {
    const fs::path path = folder.path() / name;
    writeFile(path, "#!/bin/sh\n" + body + '\n');
    fs::permissions(path, fs::perms::owner_all);
    return path;
  }

  // A build for each of these settings.
  Outcome bisect(const Words& builds, const Words& flags = {}) const {
    Words words = {"bisect", "--turns=process", "--vary=program", "--format=json"};
    for (const std::string& settings : builds) {
      words.push_back(script(fmt::format("v{}", words.size() - 4),
                             fmt::format("{} exec '{}' \"$@\"", settings, program)));
    }
    words.insert(words.end(), flags.begin(), flags.end());
    return posed(words);
  }

  TemporaryFolder folder;
  std::string program = CLGAUGE_SOURCE_DIR "/test/support/posed-worker.sh";
  std::string log = folder.path() / "log";
  std::string scratch = folder.path() / "scratch";
  std::string kept = folder.path() / "kept";
};

TEST_F(Ab, AlternatesInBalancedOrderAndKeepsTheFiles) {
  const Outcome run = ab({"--b=POSED_TIME=2", "--keep=" + kept, "--format=json"}, "--rounds=4");
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_EQ(readFile(log), "1\n2\n2\n1\n1\n2\n2\n1\n");
  EXPECT_EQ(parseStrictJson(run.output).at("rows").at(0).at("verdict"), "regressed");
  EXPECT_EQ(runBench({"compare", kept + "/a", kept + "/b", "--paired", "--format=json"}).output,
            run.output);
  const auto rounds = parseStrictJson(readFile(kept + "/b.json")).at("benchmarks");
  EXPECT_EQ(rounds.at(3).at("real_time"), 2);
  EXPECT_EQ(rounds.at(4).at("name"), "row_median");
  EXPECT_THAT(readFile(kept + "/junit.xml"), HasSubstr("<failure"));

  const Outcome again = ab({"--keep=" + kept});
  EXPECT_EQ(again.exitCode, 2);
  EXPECT_THAT(again.errors, HasSubstr("not empty"));
}

TEST_F(Ab, DecidesNothingWhenItsBudgetEndsAtOnce) {
  const Outcome run = ab({"--b=POSED_TIME=1.5", "--format=json"}, "--budget=0.001");
  EXPECT_EQ(run.exitCode, 4) << run;
  EXPECT_EQ(parseStrictJson(run.output).at("rows").at(0).at("verdict"), "inconclusive");
}

TEST_F(Ab, BisectsOverBuilds) {
  const Outcome found =
      bisect({"POSED_TIME=100", "POSED_TIME=101", "POSED_TIME=130", "POSED_TIME=131"});
  EXPECT_EQ(found.exitCode, 1) << found;
  const auto row = parseStrictJson(found.output).at("rows").at(0);
  EXPECT_EQ(row.at("last_good"), (folder.path() / "v1").string());
  EXPECT_EQ(row.at("first_bad"), (folder.path() / "v2").string());
  EXPECT_NEAR(row.at("change"), 0.3, 1e-9);
  EXPECT_EQ(bisect({"POSED_TIME=100", "POSED_TIME=101"}).exitCode, 0);
  EXPECT_EQ(bisect({"POSED_TIME=100", "POSED_TIME=144"}, {"--budget=0.001"}).exitCode, 4);
  EXPECT_EQ(bisect({""}).exitCode, 2);
  EXPECT_THAT(runBench({"bisect", "1", "2"}).errors, HasSubstr("needs --vary"));
  EXPECT_THAT(runBench({"bisect", "--vary=timer", "host", "sundial"}).errors, HasSubstr("sundial"));
}

TEST_F(Ab, BisectHasOneBudgetForAllItsComparisons) {
  const Outcome found = bisect({"", "", "", "POSED_MEASURING=exit"}, {"--budget=0.001"});
  EXPECT_EQ(found.exitCode, 1) << found;
  EXPECT_EQ(parseStrictJson(found.output).at("rows").at(0).at("undecided").size(), 2U);
  EXPECT_EQ(readFile(log), "1\n");
}

// Two rounds on PoCL, with the stand-in layers under both sides. So few rounds can give an interval
// of any width, so the flags let no timing decide the exit code. A lost row still gives 1.
class AbOnPocl : public Ab {
 protected:
  static constexpr const char* kRow = "lmem_readbw/width:4";

  Outcome abOn(const std::string& filter, const Words& more) const {
    const std::string layers =
        "LD_PRELOAD=" CLGAUGE_BUILD_DIR "/test/slow_driver/libslow_driver.so";
    Words words = {"ab",
                   "--a=" + layers,
                   "--b=" + layers,
                   "--rounds=2",
                   "--format=json",
                   "--threshold=1000",
                   "--fail_on=regressed",
                   "--benchmark_filter=" + filter,
                   "--benchmark_repetitions=8",
                   "--benchmark_min_time=1x",
                   "--max_memory=32M",
                   "--keep=" + kept};
    words.insert(words.end(), more.begin(), more.end());
    return runBench(words, environment());
  }

  Row keptRow(const std::string& side, std::size_t index = 0) const {
    return readResult(fmt::format("{}/{}/002.json", kept, side)).rows.at(index);
  }
};

TEST_F(AbOnPocl, TakesTurnsAtTheSameWork) {
  const std::string peaks = folder.path() / "peaks.csv";
  writeFile(peaks, "metric,peak,unit\nlmem_readbw,123456,GB/s\n");
  const Outcome run =
      abOn("^gmem_readbw/width:4|" + std::string(kRow),
           {"--b=POCL_MAX_PTHREAD_COUNT=1", "--spec=" + peaks, "--benchmark_min_time=2x"});
  ASSERT_EQ(run.exitCode, 0) << run;
  const auto comparison = parseStrictJson(run.output);
  const nlohmann::json setting = {
      {"key", "env_POCL_MAX_PTHREAD_COUNT"}, {"base", "none"}, {"new", "1"}};
  EXPECT_THAT(comparison.at("context"), testing::Contains(setting));
  EXPECT_LT(comparison.at("rows").at(0).at("low"), comparison.at("rows").at(0).at("high"));
  for (const std::size_t index : {0, 1}) {
    const Row a = keptRow("a", index);
    const Row b = keptRow("b", index);
    EXPECT_EQ(a.counters.at("turn").size(), 8U);
    EXPECT_EQ(b.samples.size(), 8U);
    EXPECT_EQ(a.label, b.label);
  }
  EXPECT_EQ(keptRow("b", 1).peak.value_or(Peak()).value, 123456);
  const Words again = {"compare",       kept + "/a",        kept + "/b",          "--paired",
                       "--format=json", "--threshold=1000", "--fail_on=regressed"};
  EXPECT_EQ(runBench(again).output, run.output);
}

TEST_F(AbOnPocl, ChecksEveryTurn) {
  Words faults;
  for (const auto& [name, value] :
       withFaults({{"ACTION", "skip"}, {"KERNEL", "read"}, {"AT", "5"}})) {
    faults.push_back(fmt::format("--b={}={}", name, value));
  }
  const Outcome run = abOn(kRow, faults);
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_EQ(parseStrictJson(run.output).at("rows").at(0).at("verdict"), "lost");
}

TEST_F(AbOnPocl, AlternatesProcessesOnADeviceOfOneContext) {
  const std::string lock = "=SLOW_EXCLUSIVE_FILE=" + log;
  const Outcome run = abOn(kRow, {"--a" + lock, "--b" + lock});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(run.output, HasSubstr("side B could not open its device for turns"));
  for (const char* side : {"a", "b"}) {
    EXPECT_EQ(keptRow(side).samples.size(), 8U) << side;
    EXPECT_FALSE(keptRow(side).counters.contains("turn")) << side;
  }
}

TEST_F(Ab, SaysWhichSideOfARealDriverCannotRun) {
  const Outcome noDevice = runBench({"ab", "--a=POCL_DEVICES=none"}, environment());
  EXPECT_EQ(noDevice.exitCode, 3);
  EXPECT_THAT(noDevice.errors, HasSubstr("side A: no OpenCL device"));
  const Outcome noRows = runBench({"ab", "--a=--benchmark_filter=nonesuch"}, environment());
  EXPECT_EQ(noRows.exitCode, 2);
  EXPECT_THAT(noRows.errors, HasSubstr("nonesuch"));
}

TEST_F(Ab, LetsASettingOverrideACommonFlag) {
  EXPECT_EQ(ab({"--device=nonesuch", "--a=--device=0:0", "--b=CLGAUGE_DEVICE=posed"}).exitCode, 0);
  EXPECT_EQ(ab({"--device=nonesuch", "--a=--device=0:0"}).exitCode, 2);
}

TEST_F(Ab, RefusesASideThatFallsBackOnAnotherPlatformUnasked) {
  EXPECT_EQ(ab({"--b=POSED_PLATFORM=other"}).exitCode, 2);
  EXPECT_EQ(ab({"--b=POSED_PLATFORM=other", "--b=--device=other"}).exitCode, 0);
}

TEST_F(Ab, AWorkerThatDiesCostsItsSideTheRow) {
  const Outcome run = ab({"--b=POSED_MEASURING=kill -KILL $$", "--format=json", "--keep=" + kept});
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_EQ(parseStrictJson(run.output).at("rows").at(0).at("verdict"), "lost");
  EXPECT_EQ(parseStrictJson(readFile(kept + "/b/001.json")).at("omitted").at(0).at("code"),
            "crashed");
}

TEST_F(Ab, RefusesAProgramThatIsNoWorker) {
  // Release 0.1.0 listed its rows, and knew no such command.
  const std::string firstRelease = script("old", R"([ "$1" != worker ] || exit 2; echo row)");
  const Outcome run = ab({"--a=--program=" + firstRelease});
  EXPECT_EQ(run.exitCode, 2) << run;
  EXPECT_THAT(run.errors, HasSubstr("0.2.0 or later"));
  EXPECT_EQ(ab({"--b=--program=" + kept}).exitCode, 2);
  EXPECT_FALSE(fs::exists(log));
}

TEST_F(Ab, RefusesBadSettingsBeforeRunningAnything) {
  const std::map<std::string, std::string> cases = {
      {"--b=old", "neither NAME=value nor --flag=value"},
      {"--b=--devise=cpu", "side B: unknown flag --devise; did you mean --device?"},
      {"--a=--benchmark_out=x", "--keep"},
      {"--benchmark_out=x", "--keep"},
      {"--rounds=1", "from 2"}};
  for (const auto& [word, message] : cases) {
    const Outcome run = ab({word});
    EXPECT_EQ(run.exitCode, 2) << run;
    EXPECT_THAT(run.errors, HasSubstr(message));
  }
  EXPECT_FALSE(fs::exists(log));
  EXPECT_EQ(runBench({"ab"}).exitCode, 2);
}

TEST_F(Ab, EndsByItsSignalAndLeavesNothingBehind) {
  // A shell that starts the tests in the background makes them ignore SIGINT.
  std::signal(SIGINT, SIG_DFL);
  for (const int signal : {SIGINT, SIGTERM}) {
    const Outcome run = ab({fmt::format(
        "--b=POSED_MEASURING=mktemp; echo $$ > \"$LOG\"; kill -{} $PPID; exec sleep 1000",
        signal)});
    EXPECT_EQ(run.signal, signal) << run;
    EXPECT_NE(kill(std::stoi(readFile(log)), 0), 0);
  }
}

}  // namespace
}  // namespace clgauge::test
