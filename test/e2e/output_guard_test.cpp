// No command loses a file of the user's, or another run's verdict.
#include <gmock/gmock.h>

#include "supervisor/output_guard.hpp"
#include "support/measure.hpp"
#include "system/host.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;

class UsersFiles : public testing::Test {
 protected:
  UsersFiles() {
    for (const char* name : {"histogram.cl", "histogram.npy"}) {
      fs::copy(fs::path(CLGAUGE_SOURCE_DIR "/docs/examples") / name, at(name));
    }
    fs::copy(CLGAUGE_SOURCE_DIR "/test/results/format-1-pocl.json", at("run.json"));
    writeFile(at("peaks.csv"), "metric,peak,unit\nmaxspflops,1,TFLOP/s\n");
    writeFile(at("kept/junit.xml"), "<testsuites/>");
    writeFile(at("dump/user_histogram/histogram.cl"), "// mine");
    writeFile(at("accepted/" + hostName() + ".html"), "<!DOCTYPE html><p>mine");
    writeFile(at("sides/b/user_histogram/histogram.cl"), "// mine");
    writeFile(at("settings.json"), R"({"benchmarks": ["mine"]})");
    fs::create_symlink("histogram.cl", at("link.json"));
    fs::create_hard_link(at("peaks.csv"), at("hard.csv"));
  }

  fs::path at(const std::string& name) const { return folder_.path() / name; }

  Outcome bench(const std::string& words) const {
    return runProgram({"bash", "-c", R"(cd "$0" && "$1" )" + words, folder_.path(), benchPath()},
                      onPocl());
  }

  std::map<fs::path, std::string> contents() const {
    std::map<fs::path, std::string> files;
    for (const auto& entry : fs::recursive_directory_iterator(folder_.path())) {
      if (entry.is_regular_file()) files[entry] = readFile(entry);
    }
    return files;
  }

  static inline const std::string kQuick =
      " --benchmark_filter=span:round_trip --benchmark_dry_run";

 private:
  TemporaryFolder folder_;
};

TEST_F(UsersFiles, AreNeverReplaced) {
  const auto before = contents();
  for (const char* words : {
           "--kernels=histogram.cl --benchmark_out=histogram.cl",
           "--kernels=histogram.cl --benchmark_out=kept/../link.json",
           "--kernels=. --benchmark_out=histogram.npy",
           "--kernels=histogram.cl --benchmark_out=/dev/stdout >> histogram.cl",
           "--kernels=histogram.cl --dump=dump",
           "--kernels=histogram.cl --record",
           "--spec=peaks.csv --benchmark_out=hard.csv --benchmark_out_format=csv",
           "--benchmark_out=settings.json",
           "ab --b= --keep=kept",
           "ab --b= --kernels=histogram.cl --dump=sides",
           "accept --device=cpu --level=quick",
           "report run.json --out=histogram.cl",
           "report run.json --out=new.json.gz",
           "report run.json --spec=peaks.csv --out=hard.csv",
           "report run.json --out=- >> run.json",
           "export run.json --format=csv >> run.json",
       }) {
    const Outcome run = bench(words);
    EXPECT_EQ(run.exitCode, 2) << words << '\n' << run;
    EXPECT_THAT(run.errors, testing::HasSubstr("cannot write")) << words;
    ASSERT_EQ(contents(), before) << words;
  }
}

TEST_F(UsersFiles, LeaveRoomForAnOutputToReplaceItsOwnKind) {
  writeFile(at("out"), "");
  for (const std::string format : {"csv", "console", "json", "json"}) {
    const Outcome run =
        bench("--benchmark_out=out --dump=dump --benchmark_out_format=" + format + kQuick);
    ASSERT_EQ(run.exitCode, 0) << run;
  }
  for (int again = 0; again < 2; ++again) ASSERT_EQ(bench("report out").exitCode, 0);
}

TEST_F(UsersFiles, IncludeADumpedKernelFileOnceItIsEdited) {
  const std::string dump =
      "--benchmark_filter=gmem_readbw/width:4 --benchmark_dry_run --max_memory=1M --dump=dump";
  for (int again = 0; again < 2; ++again) ASSERT_EQ(bench(dump).exitCode, 0);
  const fs::path replay = at("dump/gmem_readbw/width=4/replay/gmem_readbw.cl");
  writeFile(replay, readFile(replay) + "// mine");
  const auto before = contents();
  EXPECT_EQ(bench(dump).exitCode, 2);
  EXPECT_EQ(contents(), before);
}

TEST_F(UsersFiles, ArePackedWhereTheirNameSaysSo) {
  for (int again = 0; again < 2; ++again) {
    ASSERT_EQ(bench("--benchmark_out=run.json.gz" + kQuick).exitCode, 0);
  }
  const Outcome unpacked = runProgram({"gzip", "-dc", at("run.json.gz")}, {});
  EXPECT_EQ(parseStrictJson(unpacked.output).at("complete"), true) << unpacked;
}

TEST_F(UsersFiles, AreNotWrittenByTwoRunsAtOnce) {
  const auto before = contents();
  {
    OutputGuard otherRun;
    otherRun.claim(at("run.json"), OutputKind::Result);
    otherRun.claim(at("a.json"), OutputKind::New);
    EXPECT_EQ(bench("--benchmark_out=kept/../run.json" + kQuick).exitCode, 2);
    EXPECT_EQ(bench("ab --b= --keep=." + kQuick).exitCode, 2);
    EXPECT_EQ(contents(), before);
    EXPECT_EQ(bench("--benchmark_out=other.json" + kQuick).exitCode, 0);
  }
  EXPECT_EQ(bench("--benchmark_out=run.json" + kQuick).exitCode, 0);
}

// With no device, an acceptance ends at once, and still leaves its failure behind.
TEST_F(UsersFiles, KeepTheVerdictsOfTwoAcceptancesAtOnce) {
  const std::string host = "node/" + hostName();
  writeFile(at(host + "-none.json"), readFile(at("run.json")));
  OutputGuard otherRun;
  otherRun.claim(at(host + ".html"), OutputKind::Report);
  EXPECT_EQ(bench("accept --out=node").exitCode, 3);
  EXPECT_EQ(readFile(at(host + "-none.json")), readFile(at("run.json")));
  EXPECT_EQ(parseStrictJson(readFile(at(host + "-none.2.json"))).at("complete"), false);
}

TEST_F(UsersFiles, DoNotKeepAnOutdatedAcceptanceOfTheSameDevice) {
  const std::string host = "node/" + hostName();
  for (const char* name : {"-0_0.2.json", "-0_1.2.json"}) {
    writeFile(at(host + name), readFile(at("run.json")));
  }
  bench("accept --out=node --device=cpu --level=quick --max_memory=1M");
  EXPECT_TRUE(fs::exists(at(host + "-0_0.json")));
  EXPECT_FALSE(fs::exists(at(host + "-0_0.2.json")));
  EXPECT_TRUE(fs::exists(at(host + "-0_1.2.json")));
}

}  // namespace
}  // namespace clgauge::test
