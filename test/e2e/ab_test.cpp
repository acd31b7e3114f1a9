#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>

#include "support/run.hpp"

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
    Words words = {"ab", "--a=--program=" + program, "--b=--program=" + program, "--rounds=2"};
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

  const Outcome again = ab({"--keep=" + kept});
  EXPECT_EQ(again.exitCode, 2);
  EXPECT_THAT(again.errors, HasSubstr("not empty"));
}

TEST_F(Ab, MeasuresTwoSetUpsOfARealDriver) {
  const Outcome run = runBench(
      {"ab", "--b=POCL_MAX_PTHREAD_COUNT=1", "--rounds=2", "--format=json", "--threshold=100",
       "--benchmark_filter=maxspflops/width:16", "--benchmark_dry_run", "--max_memory=32M"},
      environment());
  ASSERT_EQ(run.exitCode, 0) << run;
  const auto comparison = parseStrictJson(run.output);
  const nlohmann::json setting = {
      {"key", "env_POCL_MAX_PTHREAD_COUNT"}, {"base", "none"}, {"new", "1"}};
  EXPECT_THAT(comparison.at("context"), testing::Contains(setting));
  const auto row = comparison.at("rows").at(0);
  EXPECT_EQ(row.at("unit"), "GFLOP/s");
  EXPECT_LT(row.at("low"), row.at("high"));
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
