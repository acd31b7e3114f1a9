#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/run.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Runs the scripts of ci/ in a folder of their own, as a job on GitHub would.
class WorkflowScripts : public testing::Test {
 protected:
  Outcome shell(const std::string& command) const {
    return runProgram(
        {"bash", "-ec", "cd \"$0\"; " + command, folder_.path()},
        onPocl({{"CI_DIR", CLGAUGE_SOURCE_DIR "/ci"},
                {"BENCH", benchPath()},
                {"QUICK",
                 "--benchmark_filter=maxspflops/width:16 --benchmark_dry_run --max_memory=32M"},
                {"GITHUB_STEP_SUMMARY", at("summary.md")},
                {"GIT_CONFIG_GLOBAL", "/dev/null"}}));
  }

  fs::path at(const std::string& name) const { return folder_.path() / name; }
  std::string summary() const { return readFile(at("summary.md")); }

  // A plain result in which the quick row takes so long, or so little, that no noise matters.
  static std::string resultTaking(const std::string& time) {
    return R"({"benchmarks": [{"name": "maxspflops/width:16/manual_time", "real_time": )" + time +
           "}]}";
  }

  // A program that runs `first`, and then writes that result where --benchmark_out says, or else
  // gives it to ab.
  void writeStandIn(const std::string& name, const std::string& time,
                    const std::string& first = "") const {
    writeScript(name, fmt::format(R"({}
for word; do case $word in --benchmark_out=*) echo '{}' > "${{word#*=}}"; exit;; esac; done
POSED_ROWS=maxspflops/width:16/manual_time POSED_TIME={} exec '{}' "$@")",
                                  first, resultTaking(time), time,
                                  CLGAUGE_SOURCE_DIR "/test/support/posed-worker.sh"));
  }

  void writeScript(const std::string& name, const std::string& body) const {
    writeFile(at(name), "#!/bin/sh\n" + body + '\n');
    fs::permissions(at(name), fs::perms::owner_all);
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(WorkflowScripts, TrackLeavesWhatTheWorkflowUploads) {
  const Outcome run = shell("\"$CI_DIR/track.sh\" out $QUICK");
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(summary(), HasSubstr("maxspflops"));
  EXPECT_EQ(parseStrictJson(readFile(at("out/result.json"))).at("complete"), true);
  EXPECT_EQ(parseStrictJson(readFile(at("out/rates.json"))).at(0).at("unit"), "GFLOP/s");
  EXPECT_FALSE(fs::exists(at("out/times.json")));
  EXPECT_THAT(readFile(at("out/report.html")), HasSubstr("maxspflops"));

  EXPECT_THAT(shell("\"$CI_DIR/track.sh\" out $QUICK").errors, HasSubstr("out is not empty"));
  EXPECT_EQ(shell("POCL_DEVICES=none \"$CI_DIR/track.sh\" none $QUICK").exitCode, 3);
}

TEST_F(WorkflowScripts, TrackTakesRatesFromTheFastestLaunchAndTimesFromTheMean) {
  writeScript("bench", fmt::format(R"(case "$*" in
export* | report*) exec '{}' "$@";;
*--statistic=fastest*) n=2;;
*) n=1;;
esac
for word; do case $word in --benchmark_out=*) sed "s/N/$n/g" run.json > "${{word#*=}}";; esac; done)",
                                   benchPath()));
  writeFile(at("run.json"),
            R"({"context": {"clgauge_format": "1"}, "complete": true, "benchmarks": [
    {"name": "read", "real_time": 1, "bytes_per_second": Ne9}, {"name": "wait", "real_time": N}]})");
  const Outcome run = shell("BENCH=./bench \"$CI_DIR/track.sh\" out --rates=fastest");
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(parseStrictJson(readFile(at("out/rates.json"))).at(0).at("value"), 2);
  EXPECT_EQ(parseStrictJson(readFile(at("out/times.json"))).at(0).at("value"), 1);
}

TEST_F(WorkflowScripts, SetupInstallsNoCmakeWhereThereIsOne) {
  writeScript("dpkg-query", "exit 1");
  writeScript("apt-get", "echo \"$@\" >> asked");
  writeScript("sudo", "exec \"$@\"");
  writeScript("cmake", "");
  const Outcome run =
      shell("PATH=$PWD:$PATH; source \"$CI_DIR/setup.sh\"; need_packages cmake libfmt-dev");
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(readFile(at("asked")), testing::EndsWith("--no-install-recommends libfmt-dev\n"));
}

TEST_F(WorkflowScripts, TheFirstRunsBecomeTheBaselineAndLaterOnesFaceIt) {
  const Outcome first =
      shell("\"$CI_DIR/compare-with-baseline.sh\" kept/base first --rounds=1 $QUICK");
  ASSERT_EQ(first.exitCode, 0) << first;
  EXPECT_THAT(summary(), HasSubstr("no baseline"));
  EXPECT_EQ(readFile(at("kept/base/1.json")), readFile(at("first/runs/1.json")));

  for (const char* name : {"fast/1.json", "fast/2.json"})
    writeFile(at(name), resultTaking("1e-90"));
  const Outcome later =
      shell("\"$CI_DIR/compare-with-baseline.sh\" fast later --rounds=1 --threshold=7 $QUICK");
  EXPECT_EQ(later.exitCode, 1) << later;
  EXPECT_THAT(summary(), testing::AllOf(HasSubstr("Failed: 1 regressed"), HasSubstr("7%")));
  EXPECT_TRUE(fs::exists(at("later/report.html")));
  EXPECT_EQ(readFile(at("fast/1.json")), resultTaking("1e-90"));
}

TEST_F(WorkflowScripts, ARunThatMeasuredNothingHasNoAnswerAndLeavesNoBaseline) {
  writeScript("bench", fmt::format(R"(case $1 in compare | export | report) exec '{}' "$@";; esac
for word; do case $word in --benchmark_out=*) cp nothing.json "${{word#*=}}";; esac; done; exit 4)",
                                   benchPath()));
  writeFile(at("nothing.json"), R"({"benchmarks": [{"name": "r", "skipped": true}]})");
  writeFile(at("other/1.json"), resultTaking("1"));
  for (const std::string script :
       {"compare-with-baseline.sh base first --rounds=1",
        "compare-with-baseline.sh other second --rounds=1", "track.sh third"}) {
    const Outcome run = shell("rm -f summary.md; BENCH=./bench \"$CI_DIR\"/" + script);
    EXPECT_EQ(run.exitCode, 4) << run;
    EXPECT_THAT(summary(), HasSubstr("### No answer")) << script;
  }
  EXPECT_FALSE(fs::exists(at("base")));
  EXPECT_FALSE(fs::exists(at("third/rates.json")));
}

TEST_F(WorkflowScripts, MeasureGateCountsVerdictsAndNothingElse) {
  // ab runs the program that it is part of, so each side is pointed at a stand-in.
  writeStandIn("same", "1");
  writeStandIn("slow", "2");
  writeScript("tool", fmt::format(R"(case $1 in
ab) shift; exec '{0}' ab --a=--program=./same --b=--program=./same "$@";;
compare) exec '{0}' "$@";;
*) exec ./same "$@";;
esac)",
                                  benchPath()));
  const std::string script = "BENCH=./tool \"$CI_DIR/measure-gate.sh\" --rounds=2 ";
  const Outcome run = shell(script + "--alike=2 --slowed=3 --slowdown=--program=./slow --runs=4");
  ASSERT_EQ(run.exitCode, 0) << run;
  for (const char* total : {"False alarms of ab: 0 of 2,", "Slowdowns caught by ab: 3 of 3,",
                            "one file a side: 0 of 12,", "half the runs a side: 0 of 2,"}) {
    EXPECT_THAT(run.output, HasSubstr(total));
  }
  EXPECT_EQ(shell(script + "--slowed=1 --slowdown=--program=false").exitCode, 2);
}

class RepositoryScripts : public WorkflowScripts {
 protected:
  void SetUp() override {
    if (shell("git init -q").exitCode != 0) GTEST_SKIP() << "needs git";
  }

  // Commits the stand-in "program" with a ci/bench.sh that does `build`, and compares with that.
  Outcome compareWithCommit(const std::string& build, const std::string& flags = "$QUICK") const {
    writeScript("ci/bench.sh", build);
    return shell(
        "rm -rf out summary.md; git add .; "
        "git -c user.name=test -c user.email=test@localhost commit -q --allow-empty -m base; "
        "\"$CI_DIR/compare-with-commit.sh\" HEAD out --rounds=2 " +
        flags);
  }

  static constexpr const char* kBuild = "mkdir $CLGAUGE_BUILD; cp program $CLGAUGE_BUILD/bench";
};

TEST_F(RepositoryScripts, AChangeFailsAgainstAFasterBaseOnly) {
  writeStandIn("program", "1e-90");
  const Outcome slower = compareWithCommit(kBuild);
  EXPECT_EQ(slower.exitCode, 1) << slower;
  EXPECT_THAT(summary(), HasSubstr("### Failed: 1 regressed"));
  EXPECT_TRUE(fs::exists(at("out/b/002.json")));
  EXPECT_TRUE(fs::exists(at("out/report.html")));

  writeStandIn("program", "1e90");
  const Outcome faster = compareWithCommit(kBuild);
  EXPECT_EQ(faster.exitCode, 0) << faster;
  EXPECT_THAT(summary(), HasSubstr("### Passed: 1 improved"));
}

TEST_F(RepositoryScripts, AFaultOfTheBaseIsToldAndGivesNoAnswer) {
  writeStandIn("program", "1", "exit 2");
  EXPECT_EQ(compareWithCommit("exit 1").exitCode, 4);
  EXPECT_THAT(summary(), HasSubstr("does not build"));
  EXPECT_EQ(compareWithCommit(kBuild).exitCode, 4);
  EXPECT_THAT(summary(), HasSubstr("lacks these rows"));

  EXPECT_EQ(compareWithCommit(kBuild, "--benchmark_filter=nonesuch").exitCode, 2);
  EXPECT_EQ(shell("\"$CI_DIR/compare-with-commit.sh\" nonesuch out").exitCode, 2);
}

// A driver's repository, whose build copies the installed PoCL.
class DriverGate : public RepositoryScripts {
 protected:
  void commit(const std::string& build) const {
    writeScript("build.sh", build);
    ASSERT_EQ(shell("git add build.sh; git -c user.name=test -c user.email=test@localhost "
                    "commit -q --allow-empty -m change")
                  .exitCode,
              0);
  }

  Outcome gate(const std::string& variables) const {
    return shell(
        "rm -rf clgauge-results summary.md; GATE_BUILD=./build.sh "
        "GATE_FLAGS=\"$QUICK --rounds=2\" " +
        variables + " \"$CI_DIR/gate.sh\"");
  }

  std::string left(const std::string& name) const {
    return readFile(at("clgauge-results/" + name));
  }

  static constexpr const char* kCopyPocl = CLGAUGE_SOURCE_DIR "/test/support/copy-pocl.sh .";
};

TEST_F(DriverGate, EachSideRunsTheDriverThatItsOwnCommitBuilds) {
  commit(kCopyPocl);
  commit(kCopyPocl);
  const std::string driver =
      "GATE_DRIVER=lib/copy/libpocl.so.2 GATE_SETTINGS='POCL_TREE={}\r\n\nPOCL_X=a b'";
  const Outcome run = gate(driver);
  ASSERT_THAT(run.exitCode, testing::AnyOf(0, 1, 4)) << run;
  const auto contextOf = [&](const std::string& side) {
    return parseStrictJson(left(side + "/001.json")).at("context");
  };
  EXPECT_THAT(contextOf("a").value("env_POCL_TREE", ""), testing::EndsWith("/base"));
  EXPECT_TRUE(fs::equivalent(contextOf("b").value("env_POCL_TREE", ""), at(".")));
  EXPECT_EQ(contextOf("b").at("env_POCL_X"), "a b");
  EXPECT_NE(contextOf("a").at("commit"), contextOf("b").at("commit"));
  EXPECT_THAT(left("junit.xml"), HasSubstr("maxspflops/width:16"));
  EXPECT_THAT(summary(), HasSubstr("Threshold: 10%"));
  EXPECT_EQ(left("summary.md"), summary());
  EXPECT_EQ(shell("git worktree list | wc -l").output, "1\n");

  // The installed driver must not stand in for one that doesn't load.
  commit("mkdir -p lib/copy && echo rubbish > lib/copy/libpocl.so.2");
  EXPECT_NE(gate(driver).exitCode, 0);
  EXPECT_THAT(summary(), testing::Not(HasSubstr("Passed")));
}

TEST_F(DriverGate, ASlowerChangeFailsInJunitToo) {
  writeStandIn("fast", "1");
  writeStandIn("slow", "2");
  commit("cp " + at("fast").string() + " program");
  commit("cp slow program");
  const Outcome run = gate("GATE_SETTINGS=--program={}/program");
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_THAT(summary(), HasSubstr("### Failed: 1 regressed"));
  EXPECT_THAT(left("junit.xml"), HasSubstr("<failure type=\"regressed\""));
}

TEST_F(DriverGate, ALossThatTimeDidNotSettleIsNoAnswer) {
  writeStandIn("fast", "1");
  writeStandIn("slow", "1.5");
  commit("cp " + at("fast").string() + " program");
  commit("cp slow program");
  const Outcome run = gate(
      "GATE_SETTINGS=--program={}/program GATE_FLAGS=\"$QUICK --budget=0.001 --threshold=ocl_=1\"");
  EXPECT_EQ(run.exitCode, 4) << run;
  EXPECT_THAT(summary(), testing::AllOf(HasSubstr("### No answer"), HasSubstr("Threshold: 10%")));
  EXPECT_THAT(left("junit.xml"), HasSubstr("<error type=\"no_answer\""));
}

TEST_F(DriverGate, WhatCannotBeComparedDoesNotPassUnasked) {
  commit("false");
  commit("touch driver.so");
  EXPECT_EQ(gate("GATE_DRIVER=driver.so").exitCode, 2);
  EXPECT_THAT(summary(), HasSubstr("does not build"));
  EXPECT_EQ(gate("GATE_DRIVER=driver.so GATE_BROKEN_BASE=pass").exitCode, 0);
  for (const auto& [variables, cause] :
       {std::pair("", "the same driver"),
        {"GATE_DRIVER=/lib/driver.so", "relative to the checkout"},
        {"GATE_DRIVER=other.so GATE_BROKEN_BASE=pass", "made no other.so"},
        {"GATE_DRIVER=driver.so GATE_BASE=HEAD~2", "deep enough"}}) {
    const Outcome run = gate(variables);
    EXPECT_EQ(run.exitCode, 2) << run;
    EXPECT_THAT(run.errors, HasSubstr(cause));
  }
}

TEST_F(RepositoryScripts, ThePagesBranchIsCreatedOnce) {
  const std::string create =
      "\"$CI_DIR/create-pages-branch.sh\"; git -C remote rev-parse --verify gh-pages";
  const Outcome first = shell("git init -q --bare remote; git remote add origin remote; " + create);
  ASSERT_EQ(first.exitCode, 0) << first;
  const Outcome second = shell("export GIT_AUTHOR_DATE=2001-01-01T00:00; " + create);
  EXPECT_EQ(second.exitCode, 0) << second;
  EXPECT_EQ(second.output, first.output);
}

}  // namespace
}  // namespace clgauge::test
