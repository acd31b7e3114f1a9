#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "results/result_reader.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Stands in for a measuring run, so that the figures are known: it logs how it was called, runs
// $FIRST, writes a row that took $TIME, and runs $LAST.
constexpr const char* kStandIn = R"(#!/bin/sh
echo "$TIME $CLGAUGE_DEVICE $*" | sed 's/ *--benchmark_out.*//' >> "$0.log"
eval "$FIRST"
for word; do case $word in --benchmark_out=*) out=${word#*=};; esac; done
echo '{"benchmarks": [{"name": "row", "real_time": '"$TIME}]}" > "$out"
eval "$LAST"
)";

class Ab : public testing::Test {
 protected:
  Ab() {
    writeFile(program, kStandIn);
    fs::permissions(program, fs::perms::owner_all);
    fs::create_directory(scratch);
  }

  ~Ab() override { EXPECT_TRUE(fs::is_empty(scratch)); }

  Words withStandIn(const Words& more) const {
    Words words = {"ab", "--a=--program=" + program, "--b=--program=" + program, "--rounds=2",
                   "--turns=process"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  Environment environment() const { return {{"TMPDIR", scratch}, {"TIME", "1"}}; }
  Outcome ab(const Words& more) const { return runBench(withStandIn(more), environment()); }

  TemporaryFolder folder;
  std::string program = folder.path() / "stand-in";
  std::string scratch = folder.path() / "scratch";
  std::string kept = folder.path() / "kept";
};

TEST_F(Ab, AlternatesInBalancedOrderAndKeepsTheFiles) {
  const Outcome run = ab({"--b=TIME=2", "--rounds=4", "--keep=" + kept, "--format=json"});
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_EQ(readFile(program + ".log"), "1\n2\n2\n1\n1\n2\n2\n1\n");
  EXPECT_THAT(run.errors, HasSubstr("round 4 of 4: B then A"));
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

TEST_F(Ab, AlternatesProcessesOfAProgramThatCannotTakeTurns) {
  const Outcome run =
      runBench({"ab", "--a=--program=" + program, "--b=--program=" + program, "--b=TIME=1.5"},
               environment());
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_THAT(run.output, HasSubstr("Whole processes alternate, because the program of set-up A"));
  EXPECT_THAT(run.output, HasSubstr("Pairs of runs: 4."));
}

TEST_F(Ab, DecidesNothingWhenItsBudgetEndsAtOnce) {
  const Outcome run = runBench({"ab", "--a=--program=" + program, "--b=--program=" + program,
                                "--b=TIME=1.5", "--budget=0.001"},
                               environment());
  EXPECT_EQ(run.exitCode, 4) << run;
}

TEST_F(Ab, BisectsOverBuilds) {
  const auto bisect = [&](const Words& more) {
    Words words = {"bisect", "--turns=process", "--vary=program", "--format=json"};
    for (const std::string& time : more) {
      words.push_back(fmt::format("{}-{}", program, words.size() - 4));
      writeFile(words.back(), fmt::format("#!/bin/sh\nTIME={} exec '{}' \"$@\"\n", time, program));
      fs::permissions(words.back(), fs::perms::owner_all);
    }
    return runBench(words, environment());
  };
  const Outcome found = bisect({"100", "101", "130", "131"});
  EXPECT_EQ(found.exitCode, 1) << found;
  const auto row = parseStrictJson(found.output).at("rows").at(0);
  EXPECT_EQ(row.at("last_good"), program + "-1");
  EXPECT_EQ(row.at("first_bad"), program + "-2");
  EXPECT_NEAR(row.at("change"), 0.3, 1e-9);
  EXPECT_EQ(bisect({"100", "101"}).exitCode, 0);
  EXPECT_EQ(bisect({"100"}).exitCode, 2);
  EXPECT_THAT(runBench({"bisect", "1", "2"}).errors, HasSubstr("needs --vary"));
  EXPECT_THAT(runBench({"bisect", "--vary=timer", "host", "sundial"}).errors, HasSubstr("sundial"));
}

// Two rounds on PoCL, with the stand-in layers under both sides.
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
                   "--benchmark_filter=" + filter,
                   "--benchmark_dry_run",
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
  const Outcome run =
      abOn("^gmem_readbw/width:4|" + std::string(kRow), {"--b=POCL_MAX_PTHREAD_COUNT=1"});
  ASSERT_EQ(run.exitCode, 0) << run;
  const auto comparison = parseStrictJson(run.output);
  const nlohmann::json setting = {
      {"key", "env_POCL_MAX_PTHREAD_COUNT"}, {"base", "none"}, {"new", "1"}};
  EXPECT_THAT(comparison.at("context"), testing::Contains(setting));
  EXPECT_LT(comparison.at("rows").at(0).at("low"), comparison.at("rows").at(0).at("high"));
  for (const std::size_t index : {0, 1}) {
    const Row a = keptRow("a", index);
    const Row b = keptRow("b", index);
    EXPECT_EQ(a.counters.at("turn").size(), b.samples.size());
    EXPECT_EQ(a.label, b.label);
  }
  const Words again = {"compare",  kept + "/a",     kept + "/b",
                       "--paired", "--format=json", "--threshold=1000"};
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
  const std::string lock = "=SLOW_EXCLUSIVE_FILE=" + program + ".lock";
  const Outcome run = abOn(kRow, {"--a" + lock, "--b" + lock});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(run.output, HasSubstr("set-up B could not open its device for turns"));
  EXPECT_FALSE(keptRow("b").counters.contains("turn"));
}

TEST_F(Ab, SaysWhichSetUpOfARealDriverCannotRun) {
  const Outcome noDevice = runBench({"ab", "--a=POCL_DEVICES=none"}, environment());
  EXPECT_EQ(noDevice.exitCode, 3);
  EXPECT_THAT(noDevice.errors, HasSubstr("set-up A ended with exit 3: no OpenCL device"));
  const Outcome noRows = runBench({"ab", "--a=--benchmark_filter=nonesuch"}, environment());
  EXPECT_EQ(noRows.exitCode, 2);
  EXPECT_THAT(noRows.errors, HasSubstr("nonesuch"));
}

TEST_F(Ab, LetsASettingOverrideACommonFlag) {
  const Outcome run = ab({"--device=cpu", "--a=--device=0:1", "--b=CLGAUGE_DEVICE=gpu"});
  EXPECT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(readFile(program + ".log"),
              testing::StartsWith("1  --device=cpu --device=0:1\n1 gpu\n"));
}

TEST_F(Ab, PassesOnWhyARunEnded) {
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {"FIRST=echo 'clgauge: bad' >&2; exit 2", 2, "set-up B ended with exit 2: bad"},
      {"FIRST=exit 3", 3, "set-up B ended with exit 3"},
      {"FIRST=kill -KILL $$", 1, "no result: set-up B ended with signal 9"},
      {"LAST=exit 1", 1, "a measurement of set-up B failed"},
      {"TIME=", 2, "the result of set-up B: not valid JSON"},
      {"--program=" + kept, 2, "set-up B: cannot run"}};
  for (const auto& [setting, exitCode, message] : cases) {
    const Outcome run = ab({"--b=" + setting});
    EXPECT_EQ(run.exitCode, exitCode) << run;
    EXPECT_THAT(run.errors, HasSubstr(message));
  }
}

TEST_F(Ab, RefusesBadSettingsBeforeRunningAnything) {
  const std::map<std::string, std::string> cases = {
      {"--b=old", "neither NAME=value nor --flag=value"},
      {"--b=--devise=cpu", "in --b: unknown flag --devise; did you mean --device?"},
      {"--a=--benchmark_out=x", "--keep"},
      {"--benchmark_out=x", "--keep"},
      {"--rounds=1", "from 2"}};
  for (const auto& [word, message] : cases) {
    const Outcome run = ab({word});
    EXPECT_EQ(run.exitCode, 2) << run;
    EXPECT_THAT(run.errors, HasSubstr(message));
  }
  EXPECT_FALSE(fs::exists(program + ".log"));
  EXPECT_EQ(runBench({"ab"}).exitCode, 2);
}

TEST_F(Ab, EndsByItsSignalAndLeavesNothingBehind) {
  // A shell that starts the tests in the background makes them ignore SIGINT.
  std::signal(SIGINT, SIG_DFL);
  for (const int signal : {SIGINT, SIGTERM}) {
    const Outcome run = ab({fmt::format(
        "--b=FIRST=mktemp; echo $$ > \"$0.pid\"; kill -{} $PPID; exec sleep 1000", signal)});
    EXPECT_EQ(run.signal, signal) << run;
    EXPECT_NE(kill(std::stoi(readFile(program + ".pid")), 0), 0);
  }
}

}  // namespace
}  // namespace clgauge::test
