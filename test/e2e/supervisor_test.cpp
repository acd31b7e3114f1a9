// What a driver does to its process costs a worker, and never the run or its outputs.

#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "common/text.hpp"
#include "results/result_reader.hpp"
#include "support/three_rows.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

const std::string kYesterday = CLGAUGE_SOURCE_DIR "/test/results/format-1-h100.json";

Environment bySignal(int signal) {
  return {{"ACTION", "signal"}, {"SIGNAL", std::to_string(signal)}};
}

void expectOnlyTheVictimLost(const Measured& run, const std::string& reason) {
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_EQ(run.omitted(kVictim).status, OmissionStatus::Failed);
  EXPECT_THAT(run.omitted(kVictim).reason, HasSubstr(reason));
  EXPECT_THAT(run.errors, HasSubstr(kVictim));
  EXPECT_EQ(run.row(kBefore).repetitions, 3U);
  EXPECT_EQ(run.row(kAfter).repetitions, 3U);
  EXPECT_TRUE(run.result.complete);
}

template <typename Condition>
bool eventually(Condition holds) {
  for (int tries = 0; tries < 6000 && !holds(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return holds();
}

TEST(Supervisor, ACrashCostsOnlyItsRowAndNoOutput) {
  const std::vector<std::pair<Environment, std::string>> crashes = {
      {bySignal(SIGABRT), "crashed (SIGABRT)"},
      {bySignal(SIGKILL), "killed (SIGKILL)"},
      {bySignal(SIGTRAP), "SIGTRAP"},
      {{{"ACTION", "exit"}}, "ended the process (exit 0)"},
      {{{"ACTION", "lose"}}, "lost the context"},
      {{{"ACTION", "break_stamps"}, {"STAMPS", "overflow_the_stack"}},
       "crashed (SIGSEGV) in clGetEventProfilingInfo"}};
  for (const auto& [fault, reason] : crashes) {
    const Measured run = measure(kThreeRows, inTheVictim(fault), {"--benchmark_format=json"});
    expectOnlyTheVictimLost(run, reason);
    EXPECT_EQ(parseStrictJson(run.output).at("omitted").at(0).at("name"), kVictim + "/manual_time");
  }
}

TEST(Supervisor, ACrashAmongInterleavedRowsCostsOnlyItsRow) {
  const Words interleaved = {"--benchmark_enable_random_interleaving"};
  expectOnlyTheVictimLost(measure(kThreeRows, inTheVictim(bySignal(SIGABRT)), interleaved),
                          "SIGABRT");
}

TEST(Supervisor, AWaitOrABuildThatNeverEndsCostsOnlyItsRow) {
  // The other rows' kernels are cached by this, so that only the hang can reach the timeout.
  ASSERT_EQ(measure(kThreeRows).exitCode, 0);
  const Measured run = measure(kThreeRows, inTheVictim({{"ACTION", "hang"}}), {"--timeout=4"});
  expectOnlyTheVictimLost(run, "clWaitForEvents");
  EXPECT_EQ(run.omitted(kVictim).code, ReasonCode::Hung);
  expectOnlyTheVictimLost(
      measure(kThreeRows, withFaults({{"HANG_ON_SOURCE", "read_tiles"}}), {"--timeout=4"}),
      "(--timeout): clBuildProgram");
}

TEST(Supervisor, GivesUpOnADeviceWhoseWorkersKeepDying) {
  const Measured run = measure(
      "^gmem_readbw", withFaults({{"ACTION", "exit"}, {"KERNEL", "read_tiles"}, {"FROM", "1"}}));
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.result.warnings,
              testing::Contains(testing::Field(&Warning::code, WarningCode::EndedEarly)));
  EXPECT_EQ(run.result.omitted.size(), 15U);
  EXPECT_EQ(run.result.omitted.front().code, ReasonCode::Crashed);
  EXPECT_EQ(run.result.omitted.back().code, ReasonCode::NotTried);
  EXPECT_EQ(run.result.requested.value_or(Words()).size(), 15U);
  EXPECT_FALSE(run.result.complete);
}

TEST(Supervisor, WhatADriverPrintsOrDoesToTheLocaleReachesNoOutput) {
  for (const std::string fault : {"print", "locale"}) {
    const Measured run =
        measure(kBefore, withFaults({{"PROCESS", fault}}), {"--benchmark_format=json"});
    ASSERT_EQ(run.exitCode, 0) << run;
    EXPECT_EQ(parseStrictJson(run.output).at("benchmarks").size(), 7U);
    EXPECT_EQ(run.errors.find("the driver says hello") != std::string::npos, fault == "print");
  }
}

TEST(Supervisor, ResultsStandWhenUnloadingGoesWrong) {
  for (const std::string fault : {"crash_at_exit", "hang_at_exit"}) {
    const Measured run = measure(kAfter, withFaults({{"PROCESS", fault}}));
    EXPECT_EQ(run.exitCode, 0) << run;
    EXPECT_TRUE(run.result.complete);
    EXPECT_THAT(run.result.warnings,
                testing::Contains(testing::Field(&Warning::code, WarningCode::BrokenDriver)));
  }
}

TEST(Supervisor, TheHostTimerNeedsNoProfilingQueue) {
  const Environment fault = withFaults({{"PROCESS", "crash_on_profiling"}});
  const Measured crashed = measure(kAfter, fault);
  EXPECT_EQ(crashed.exitCode, 1);
  EXPECT_THAT(crashed.errors, HasSubstr("Portable Computing Language was starting"));
  EXPECT_FALSE(crashed.result.complete);
  EXPECT_EQ(measure(kAfter, fault, {"--timer=host"}).exitCode, 0);
}

// A run that is held up in its second row, and whose worker has left its process ID in a file.
class HeldRun : public testing::Test {
 protected:
  void start() {
    const fs::path prefix = folder.path() / "prefix";
    writeFile(prefix, fmt::format("#!/bin/sh\necho $$ $PPID > '{}'\nexec \"$@\"\n",
                                  (folder.path() / "ids").string()));
    fs::permissions(prefix, fs::perms::owner_all);
    Environment environment = onPocl(inTheVictim({{"ACTION", "hang"}}));
    environment["CLGAUGE_WORKER_PREFIX"] = prefix;
    fs::remove(file);
    bench.emplace(ProcessSpec{{benchPath(), "--benchmark_filter=" + kThreeRows, "--max_memory=16M",
                               "--benchmark_repetitions=2", "--benchmark_format=json",
                               "--benchmark_out=" + file.string()},
                              environment,
                              folder.path() / "output",
                              folder.path() / "errors"});
    ASSERT_TRUE(eventually([&] { return fs::exists(file) && !readResult(file).rows.empty(); }));
    const Words ids = split(trimmed(readFile(folder.path() / "ids")), ' ');
    worker = fs::path("/proc") / ids.at(0);
    supervisor = fs::path("/proc") / ids.at(1);
  }

  // A process that has ended has no executable, even before anything has waited for it.
  bool workerEnds() const {
    return eventually([&] { return !fs::exists(worker / "exe"); });
  }

  const TemporaryFolder folder;
  const fs::path file = folder.path() / "run.json";
  std::optional<Process> bench;
  fs::path worker;
  fs::path supervisor;
};

TEST_F(HeldRun, OnlyTheWorkerLoadsADriverAndNotEvenSigkillLeavesItBehind) {
  start();
  EXPECT_THAT(readFile(worker / "maps"), HasSubstr("libpocl"));
  EXPECT_THAT(readFile(supervisor / "maps"), Not(HasSubstr("libpocl")));
  bench->send(SIGKILL);
  EXPECT_EQ(bench->wait().signal, SIGKILL);
  EXPECT_TRUE(workerEnds());
  EXPECT_EQ(readResult(file).rows.size(), 1U);
  EXPECT_FALSE(readResult(file).complete);
}

TEST_F(HeldRun, ASignalKeepsTheFinishedRowsInEveryOutput) {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR2, SIGALRM}) {
    start();
    bench->send(signal);
    EXPECT_EQ(bench->wait().signal, signal);
    EXPECT_TRUE(workerEnds());
    EXPECT_THAT(readFile(folder.path() / "errors"),
                HasSubstr("interrupted (" + signalName(signal)));
    for (const fs::path& output : {file, folder.path() / "output"}) {
      const Result result = readResult(output);
      EXPECT_EQ(result.rows.size(), 1U);
      EXPECT_THAT(result.omitted, IsEmpty());
      EXPECT_FALSE(result.complete);
    }
  }
}

// A folder of vendor files, and the passing file of an earlier run on an H100.
class Loading : public testing::Test {
 protected:
  Loading() { fs::copy_file(kYesterday, file); }

  void install(const std::string& name, const std::string& library) {
    writeFile(vendors / name, library + "\n");
  }

  Outcome run(Words words, Environment environment = {}) const {
    environment.insert(
        {{"OCL_ICD_VENDORS", vendors}, {"ASAN_OPTIONS", "detect_leaks=0:handle_segv=0"}});
    if (words.empty() || words[0].starts_with('-')) {
      words.insert(words.begin(),
                   {"--benchmark_filter=span:round_trip", "--benchmark_out=" + file.string()});
    }
    return runBench(words, environment);
  }

  void expectUnfinished(const fs::path& path, const std::string& cause) const {
    const Result result = readResult(path);
    EXPECT_FALSE(result.complete);
    EXPECT_THAT(result.fact("warnings"), HasSubstr(cause));
    EXPECT_EQ(runBench({"check", path}).exitCode, 1);
  }

  const std::string kBroken = CLGAUGE_BUILD_DIR "/test/broken_icd/libbroken_icd.so";
  const TemporaryFolder folder;
  const fs::path vendors = folder.path() / "vendors/";
  const fs::path file = folder.path() / "run.json";
};

TEST_F(Loading, ADriverThatDiesIsNamedAndLeavesNoEarlierPass) {
  install("broken.icd", kBroken);
  for (const std::string fault : {"crash", "hang", "exit"}) {
    for (Words words : {Words{"--device=gpu"}, Words{"devices"}, Words{"info"}}) {
      words.emplace_back(fault == "hang" ? "--timeout=0.5" : "--timeout=60");
      const Outcome outcome = run(words, {{"BROKEN_ICD", fault}});
      EXPECT_EQ(outcome.exitCode, 1) << fault << outcome;
      EXPECT_THAT(outcome.errors, HasSubstr("broken.icd"));
    }
    expectUnfinished(file, "broken.icd");
    fs::copy_file(kYesterday, file, fs::copy_options::overwrite_existing);
  }
}

TEST_F(Loading, OneBrokenDriverLeavesTheOthersUsable) {
  install("broken.icd", kBroken);
  install("pocl.icd", "libpocl.so.2");
  for (const Words& words : {Words{"devices"}, Words{"info"}, Words{}}) {
    const Outcome outcome = run(words);
    EXPECT_EQ(outcome.exitCode, 0) << outcome;
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr("broken.icd"), Not(HasSubstr("pocl.icd"))));
    EXPECT_THAT(outcome.output, HasSubstr("0:0"));
  }
  EXPECT_THAT(readResult(file).fact("broken_drivers"), HasSubstr("broken.icd"));
}

TEST_F(Loading, ADeviceThatIsGoneLeavesNoEarlierPassButAMistypedOneDoes) {
  install("pocl.icd", "libpocl.so.2");
  EXPECT_EQ(run({"--device=H1000"}).exitCode, 2);
  EXPECT_EQ(readFile(file), readFile(kYesterday));
  EXPECT_EQ(run({"--device=H100"}).exitCode, 2);
  expectUnfinished(file, "matches no device");
}

TEST_F(Loading, AFileThatIsNamedForItsDeviceIsReplacedToo) {
  install("pocl.icd", "libpocl.so.2");
  const std::string pattern = "--benchmark_out=" + (folder.path() / "%d.json").string();
  EXPECT_EQ(run({pattern}, {{"POCL_DEVICES", "none"}}).exitCode, 3);
  expectUnfinished(folder.path() / "none.json", "no OpenCL device");
  ASSERT_EQ(run({pattern, "--device=0:1"}, {{"POCL_DEVICES", "pthread pthread"}}).exitCode, 0);
  EXPECT_FALSE(fs::exists(folder.path() / "none.json"));
  EXPECT_EQ(run({pattern, "--device=0:1"}, {{"POCL_DEVICES", "none"}}).exitCode, 3);
  expectUnfinished(folder.path() / "0_1.json", "no OpenCL device");
}

TEST_F(Loading, AMessageNamesTheCauseAndAdvisesNothingThatIsAlreadySo) {
  const auto expectCause = [&](const Environment& environment, const std::string& cause) {
    const Outcome outcome = run({}, environment);
    EXPECT_NE(outcome.exitCode, 0);
    EXPECT_THAT(outcome.errors, AllOf(HasSubstr(cause), Not(HasSubstr("nstall"))));
  };
  install("vendor.icd", "libnot_there.so.1");
  expectCause({}, "vendor.icd (libnot_there.so.1) does not load");
  expectUnfinished(file, "libnot_there");

  install("pocl.icd", "libpocl.so.2");
  expectCause({{"POCL_CACHE_DIR", "/proc/cache"}}, "cannot write its kernel cache, /proc/cache");
  expectCause({{"POCL_DEVICES", "none"}}, "POCL_DEVICES=none");
  expectCause(withFaults({{"ACTION", "no_context"}}), "Another process may have filled");
}

class SeveralDevices : public testing::Test {
 protected:
  Outcome run(const std::string& devices, Environment environment,
              const std::string& name = "%d.json") const {
    environment["POCL_DEVICES"] = "pthread pthread pthread";
    return runBench({"--device=" + devices, "--benchmark_filter=" + kThreeRows, "--max_memory=16M",
                     "--benchmark_dry_run", "--benchmark_out=" + (folder.path() / name).string()},
                    environment);
  }

  Words files() const {
    Words names;
    for (const auto& path : resultFilesIn({folder.path()})) names.push_back(path.filename());
    return names;
  }

  const TemporaryFolder folder;
};

TEST_F(SeveralDevices, AllIsEveryGpuWithAFileEach) {
  const Outcome outcome = run("all", withFaults({{"GPU_FROM", "1"}}));
  ASSERT_EQ(outcome.exitCode, 0) << outcome;
  ASSERT_EQ(files(), (Words{"0_1.json", "0_2.json"}));
  const Result last = readResult(folder.path() / "0_2.json");
  EXPECT_EQ(last.fact("device_selector"), "0:2");
  EXPECT_EQ(last.rows.size(), 3U);
  EXPECT_TRUE(last.complete);
}

TEST_F(SeveralDevices, OneThatCrashesCostsOnlyItsOwnResults) {
  const Outcome outcome =
      run("0:0, 0:2", withFaults({{"GPU_FROM", "2"}, {"PROCESS", "crash_on_a_gpu"}}));
  EXPECT_EQ(outcome.exitCode, 1) << outcome;
  EXPECT_THAT(outcome.errors, HasSubstr("0:2: warning: giving up"));
  EXPECT_THAT(outcome.output, testing::ContainsRegex("All 2 devices\n.* 0:0 .*\n  FAIL  0:2 "));
  EXPECT_EQ(readResult(folder.path() / "0_0.json").rows.size(), 3U);
  EXPECT_FALSE(readResult(folder.path() / "0_2.json").complete);
  EXPECT_EQ(readResult(folder.path() / "0_2.json").omitted.at(2).code, ReasonCode::NotTried);
  EXPECT_EQ(runBench({"check", folder.path() / "0_2.json"}).exitCode, 1);
}

TEST_F(SeveralDevices, CannotShareOneFile) {
  const Outcome outcome = run("all", {}, "run.json");
  EXPECT_EQ(outcome.exitCode, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("put %d in --benchmark_out"));
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

}  // namespace
}  // namespace clgauge::test
