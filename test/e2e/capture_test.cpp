#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "support/measure.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string kSample = CLGAUGE_BUILD_DIR "/test/sample_application/sample_application";
const std::string kSampleThatOpens = kSample + "_dlopen";

class Capture : public testing::Test {
 protected:
  Words commandOf(Words flags, const Words& application) const {
    flags.insert(flags.begin(), {benchPath(), "capture", "--out=" + out_.string()});
    flags.emplace_back("--");
    flags.insert(flags.end(), application.begin(), application.end());
    return flags;
  }

  Outcome capture(const Words& application, const Words& flags = {},
                  const Environment& environment = {}) const {
    return runProgram(commandOf(flags, application), onPocl(environment));
  }

  nlohmann::json index() const { return parseStrictJson(readFile(out_ / "capture.json")); }
  nlohmann::json kernel(std::size_t place = 0) const { return index().at("kernels").at(place); }
  std::string description() const { return readFile(out_ / kernel()["file"].get<std::string>()); }

  static Outcome replay(const fs::path& folder) {
    return runBench(
        {"--kernels=" + folder.string(), "--benchmark_filter=^user_", "--benchmark_dry_run"});
  }

  // The application gives what it gives alone, and its costliest kernel has a verified file.
  void expectCaptured(const Words& application) const {
    const Outcome run = capture(application, {"--top=1"});
    ASSERT_EQ(run.exitCode, 0) << run;
    EXPECT_EQ(run.output, runProgram(application, onPocl()).output);
    ASSERT_TRUE(kernel()["replay_seconds"].is_number()) << run;
  }

  // Sends the signal to clgauge alone, once the application has printed and `isReady` holds.
  template <typename Ready>
  ProcessEnd interrupt(const Words& application, Ready isReady) const {
    const fs::path output = folder_.path() / "output";
    Process process({commandOf({}, application), onPocl(), output, folder_.path() / "errors"});
    while (!process.waitFor(0.02) &&
           !(fs::exists(output) && fs::file_size(output) > 0 && isReady())) {
    }
    process.send(SIGINT);
    return process.wait();
  }

  const TemporaryFolder folder_;
  const fs::path out_ = folder_.path() / "my kernels";
};

void multiplyFloatIn(const fs::path& npy, std::size_t place, float factor) {
  std::string bytes = readFile(npy);
  float value = 0;
  std::memcpy(&value, &bytes.at(128 + 4 * place), 4);
  value *= factor;
  std::memcpy(&bytes.at(128 + 4 * place), &value, 4);
  writeFile(npy, bytes);
}

TEST_F(Capture, GivesAPrivateFolderThatVerifiesAnywhereAndFindsAnErrorOfOnePercent) {
  const fs::path headers = folder_.path() / "headers";
  fs::copy(CLGAUGE_SOURCE_DIR "/test/sample_application/include", headers,
           fs::copy_options::recursive);
  const Outcome run = capture({kSample, "filter"}, {"--top=1"}, {{"SAMPLE_HEADERS", headers}});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(run.output, runProgram({kSample, "filter"}, onPocl()).output);
  EXPECT_EQ(index()["command"], nlohmann::json({kSample, "filter"}));
  EXPECT_EQ(kernel(0)["name"], "blur");
  EXPECT_EQ(kernel(0)["launches"], 24);
  EXPECT_EQ(kernel(0)["skipped"], nullptr);
  EXPECT_EQ(kernel(1)["skipped_code"], "beyond_top");
  EXPECT_NEAR(kernel(0)["share"].get<double>() + kernel(1)["share"].get<double>(), 1, 1e-9);
  // Neither the self-test nor a warm-up.
  EXPECT_THAT(description(), AllOf(HasSubstr("global = [4096]"), HasSubstr("value = 200"),
                                   HasSubstr("application = \"sample_application\"")));
  constexpr auto kOthers = fs::perms::group_all | fs::perms::others_all;
  EXPECT_EQ(fs::status(out_).permissions() & kOthers, fs::perms::none);
  for (const auto& entry : fs::recursive_directory_iterator(out_)) {
    EXPECT_EQ(entry.status().permissions() & kOthers, fs::perms::none) << entry;
  }

  fs::remove_all(headers);
  const fs::path moved = folder_.path() / "moved";
  fs::rename(out_, moved);
  EXPECT_EQ(replay(moved).exitCode, 0);
  multiplyFloatIn(moved / "blur/1-out.expected.npy", 1234, 1.01F);
  EXPECT_EQ(replay(moved).exitCode, 1);
}

TEST_F(Capture, TakesSubBuffersSharedHiddenAndNullBuffersAndStructures) {
  expectCaptured({kSample, "memories"});
  EXPECT_THAT(description(), AllOf(HasSubstr("origin = 16384"), HasSubstr("null = true"),
                                   HasSubstr("local = 256")));
}

TEST_F(Capture, TakesSharedVirtualMemory) { expectCaptured({kSample, "shared"}); }

TEST_F(Capture, TakesImagesAndRealsThatArePassedAsBytes) {
  expectCaptured({kSample, "images"});
  EXPECT_THAT(description(),
              testing::ContainsRegex("type = \"float\", count = 2048, output.*tolerance.*partial"));
}

TEST_F(Capture, AllowsTheOrderAndTheLastBitsThatAtomicsDecide) {
  expectCaptured({kSample, "atomics"});
  EXPECT_THAT(description(), testing::ContainsRegex("list.expected.npy\", unordered = true"));
  EXPECT_THAT(description(), Not(testing::ContainsRegex("count.expected.npy\", [a-z_]*tolerance")));
}

TEST_F(Capture, JoinsAProgramThatWasLinkedFromParts) { expectCaptured({kSample, "linked"}); }

TEST_F(Capture, LeavesThreadsAndTheirQueuesAsTheyWere) {
  expectCaptured({kSample, "threads"});
  EXPECT_EQ(kernel()["launches"], 20);
}

TEST_F(Capture, FollowsABinaryToItsSourceOrNamesTheCacheAndKeepsTheEarlierCapture) {
  const std::string cache = folder_.path() / "add.bin";
  expectCaptured({kSample, "cached", cache});
  const std::string earlier = readFile(out_ / "capture.json");
  const Outcome again = capture({kSample, "cached", cache});
  EXPECT_EQ(again.exitCode, 4) << again;
  EXPECT_THAT(again.errors, HasSubstr(cache));
  EXPECT_EQ(readFile(out_ / "capture.json"), earlier);
}

// Matching no kernel leaves only the counting, which is quick.
TEST_F(Capture, SeesEachLaunchOnceHoweverTheLoaderIsReached) {
  const std::string realLoader = "$(readlink -f \"${LD_LIBRARY_PATH%%:*}/libclgauge-loader.so\")";
  const std::vector<std::string> ways = {
      kSample,
      "OPENCL_LAYERS= " + kSample,  // as under a loader that has no layers
      "OPENCL_LAYERS= " + kSampleThatOpens,
      "OPENCL_LAYERS= SAMPLE_LOADER=libOpenCL.so.1 " + kSampleThatOpens,
      fmt::format("SAMPLE_LOADER={} {}", realLoader, kSampleThatOpens),
      "LD_LIBRARY_PATH= " + kSample};
  const std::string script = fmt::format("{} repeat 7 64 3", fmt::join(ways, " repeat 7 64 3 && "));
  const Outcome run = capture({"sh", "-c", script}, {"--kernel=none"});
  EXPECT_EQ(run.exitCode, 4) << run;
  EXPECT_THAT(run.errors, Not(HasSubstr("version information")));
  ASSERT_EQ(index()["kernels"].size(), 1);
  EXPECT_EQ(kernel()["launches"], 7 * ways.size());
  EXPECT_EQ(kernel()["skipped_code"], "not_selected");
}

TEST_F(Capture, WorksUnderTheLoaderThatCudaShips) {
  const char* loader = std::getenv("CLGAUGE_TEST_KHRONOS_LOADER");
  if (loader == nullptr) GTEST_SKIP() << "CLGAUGE_TEST_KHRONOS_LOADER names no folder";
  const Outcome run = capture(
      {"sh", "-c", R"("$0" repeat 7 4096 3 && "$1" repeat 7 4096 3)", kSample, kSampleThatOpens},
      {}, {{"LD_LIBRARY_PATH", loader}, {"SAMPLE_LOADER", "libOpenCL.so.1"}});
  EXPECT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(kernel()["launches"], 14);
}

TEST_F(Capture, LeavesAnApplicationTheLoaderThatItWouldHaveOpened) {
  const char* loader = std::getenv("CLGAUGE_TEST_KHRONOS_LOADER");
  if (loader == nullptr) GTEST_SKIP() << "CLGAUGE_TEST_KHRONOS_LOADER names no folder";
  // Only the system's loader, which stays libOpenCL.so, takes a library for this variable.
  fs::create_symlink(fs::path(loader) / "libOpenCL.so.1", folder_.path() / "libOpenCL.so.1");
  const Outcome run =
      capture({"env", "OCL_ICD_VENDORS=libpocl.so.2", kSampleThatOpens, "repeat", "7", "4096", "3"},
              {}, {{"LD_LIBRARY_PATH", folder_.path()}});
  EXPECT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(kernel()["launches"], 7);
}

TEST_F(Capture, KeepsASmallStepAndNamesTheVendorOfInlineAssembly) {
  expectCaptured({kSample, "creep"});
  EXPECT_THAT(description(), Not(HasSubstr("requires")));
  const Outcome run =
      capture({kSample, "creep"}, {}, withFaults({{"INFO_4144", "text:cl_nv_compiler_options"}}));
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_THAT(description(), HasSubstr(R"(requires = ["cl_nv_compiler_options"])"));
  EXPECT_EQ(replay(out_).exitCode, 4);
}

TEST_F(Capture, EndsAsTheApplicationDidAndLeavesItsStreams) {
  const Outcome failed =
      capture({"sh", "-c", "echo \"$0 $1\"; echo two >&2; exit 7", "--help", "--out="});
  EXPECT_EQ(failed.exitCode, 7);
  EXPECT_EQ(failed.output, "--help --out=\n");
  EXPECT_THAT(failed.errors, testing::StartsWith("two\n"));
  EXPECT_EQ(index()["exit_code"], 7);
  EXPECT_EQ(capture({"sh", "-c", "kill -TERM $$"}).signal, SIGTERM);
  EXPECT_EQ(capture({"true"}).exitCode, 4);
  // It has the descriptors and the signal dispositions that it would have had.
  const Words state = {"sh", "-c", "ls /proc/$$/fd; grep -E 'SigIgn|SigBlk' /proc/self/status"};
  EXPECT_EQ(capture(state).output, runProgram(state).output);
}

TEST_F(Capture, GivesASignalToTheApplicationOnce) {
  for (const std::string target : {"$PPID", "0"}) {
    Words words = commandOf({}, {"bash", "-c",
                                 "trap 'echo got; seen=1' INT; kill -INT " + target +
                                     "; until ((seen)); do sleep 0.02; done; sleep 0.3; :"});
    words.insert(words.begin(), {"setsid", "--wait"});
    EXPECT_EQ(runProgram(words).output, "got\n") << target;
  }
}

// The witness is the child by which clgauge tells a signal to its group from one to itself. Here it
// is stopped for a while, as if a busy machine gave it no CPU.
TEST_F(Capture, GivesASignalOnceEvenIfItsWitnessIsHeldUp) {
  Words words = commandOf({}, {"bash", "-c", R"sh(
    trap 'echo got' INT
    until [[ $(grep -hs " (signal-witness) . $PPID " /proc/[0-9]*/stat) =~ ^[0-9]+ ]]; do :; done
    kill -STOP "$BASH_REMATCH"
    until grep -q ') T ' "/proc/$BASH_REMATCH/stat"; do :; done
    kill -INT 0; sleep 0.4; kill -INT 0; sleep 0.4
    kill -CONT "$BASH_REMATCH"; sleep 0.5; :)sh"});
  words.insert(words.begin(), {"setsid", "--wait"});
  EXPECT_EQ(runProgram(words).output, "got\ngot\n");
}

TEST_F(Capture, KeepsTheInputsOfTheLaunchThatCrashed) {
  const Outcome run = capture({kSample, "fail", "crash", "4"});
  EXPECT_EQ(run.signal, SIGSEGV) << run;
  EXPECT_EQ(kernel()["unfinished_launch"], 4);
  EXPECT_THAT(description(), HasSubstr("fill = 1,"));
  EXPECT_EQ(replay(out_).exitCode, 1);

  capture({kSample, "fail", "crash", "3001"}, {"--save_from=3000"});
  EXPECT_EQ(kernel()["unfinished_launch"], 3001);
}

TEST_F(Capture, KeepsTheInputsOfTheLaunchThatHangs) {
  const ProcessEnd end = interrupt({kSample, "fail", "hang", "1"}, [&] {
    if (!fs::exists(out_ / ".capturing/launch-2/0.before")) return false;
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return true;
  });
  EXPECT_EQ(end.signal, SIGINT);
  EXPECT_EQ(kernel()["unfinished_launch"], 1);
  EXPECT_EQ(kernel()["file"], "count_down.cl");
}

TEST_F(Capture, GivesAUsableFolderAfterCtrlC) {
  EXPECT_EQ(interrupt({kSample, "repeat", "0", "4096", "10"}, [] { return true; }).signal, SIGINT);
  EXPECT_EQ(replay(out_).exitCode, 0);
}

TEST_F(Capture, StaysWithinItsSizeHoweverManyLaunchesThereAre) {
  // The application itself looks at the folder once it has ended.
  const Outcome run = capture(
      {"sh", "-c", "\"$0\" repeat 20000 16384 500 > /dev/null; du -sb \"$1\"", kSample, out_},
      {"--max_size=200K"});
  EXPECT_EQ(run.exitCode, 0) << run;
  EXPECT_LE(std::stoi(run.output), 200 * 1024);
  EXPECT_EQ(kernel()["launches"], 20000);
  EXPECT_GT(kernel()["launch"], 1);

  fs::remove_all(out_);
  EXPECT_EQ(capture({kSample, "repeat", "3", "65536", "1"}, {"--max_size=200K"}).exitCode, 4);
  EXPECT_EQ(kernel()["skipped_code"], "too_large");
}

TEST_F(Capture, LetsTheApplicationRunOnWhenNothingMoreCanBeWritten) {
  const Words application = {kSample, "repeat", "3", "2097152", "1"};
  Words words = commandOf({}, application);
  words.insert(words.begin(), {"prlimit", "--fsize=4000000"});
  const Outcome run = runProgram(words, onPocl());
  EXPECT_EQ(run.exitCode, 2) << run;
  EXPECT_EQ(run.output, runProgram(application, onPocl()).output);
  EXPECT_EQ(kernel()["skipped_code"], "cannot_write");
}

TEST_F(Capture, NeverOverwritesWhatItDidNotWrite) {
  const auto expectRefused = [&](const fs::path& file, const std::string& content) {
    writeFile(out_ / file, content);
    const Outcome run = capture({"echo", "ran"});
    EXPECT_EQ(run.exitCode, 2) << run;
    EXPECT_EQ(run.output, "");
    EXPECT_THAT(run.errors, HasSubstr(file));
    EXPECT_EQ(readFile(out_ / file), content);
    fs::remove(out_ / file);
  };
  expectRefused("capture.json", "{}");
  expectRefused("notes.txt", "mine");
  expectCaptured({kSample, "repeat", "2", "4096", "1"});
  expectRefused("add/notes.txt", "mine");
  expectRefused("add.cl", description() + "// edited");
}

TEST_F(Capture, RefusesABadRequestBeforeItRunsAnything) {
  for (const char* flag :
       {"--kernel=(", "--top=0", "--max_size=lots", "--out=", "--out=/dev/null/x"}) {
    const Outcome run = capture({"echo", "ran"}, {flag});
    EXPECT_EQ(run.exitCode, 2) << flag << run;
    EXPECT_EQ(run.output, "");
  }
  EXPECT_EQ(capture({"no-such-program"}).exitCode, 2);
  EXPECT_FALSE(fs::exists(out_));
}

}  // namespace
}  // namespace clgauge::test
