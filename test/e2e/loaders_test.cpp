// The driver that was asked for is the one measured, with either loader.

#include <gmock/gmock.h>

#include <cstdlib>

#include "results/result_reader.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;

// The installed PoCL and a copy of it, in an environment that already names the installed one in
// every way, as many images do.
class Loaders : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    environment = {{"OCL_ICD_FILENAMES", "libpocl.so.2"}};
    if (GetParam() == "Khronos") {
      const char* loader = std::getenv("CLGAUGE_TEST_KHRONOS_LOADER");
      if (loader == nullptr) GTEST_SKIP() << "CLGAUGE_TEST_KHRONOS_LOADER names no folder";
      ASSERT_TRUE(fs::exists(fs::path(loader) / "libOpenCL.so.1"));
      environment["LD_LIBRARY_PATH"] = loader;
    }
    ASSERT_EQ(runProgram({CLGAUGE_SOURCE_DIR "/test/support/copy-pocl.sh", root}).exitCode, 0);
    writeFile(root + "/copy/pocl.icd", copy + '\n');
  }

  Outcome compare(Words words) const {
    words.insert(words.end(), {"--benchmark_filter=bspeed_download/bytes:1024/pinned:1",
                               "--max_memory=16M", "--benchmark_dry_run", "--timer=host",
                               "--turns=process", "--budget=0.001", "--format=json"});
    return runBench(words, environment);
  }

  const TemporaryFolder folder;
  const std::string root = fs::canonical(folder.path());
  const std::string copy = root + "/lib/copy/libpocl.so.2";
  Environment environment;
};

TEST_P(Loaders, ASideGetsTheDriverThatItNames) {
  for (const std::string& setting :
       {"OCL_ICD_VENDORS=" + root + "/copy", "OCL_ICD_FILENAMES=" + copy}) {
    const TemporaryFolder kept;
    const Outcome run = compare({"ab", "--b=" + setting, "--keep=" + kept.path().string()});
    ASSERT_TRUE(fs::exists(kept.path() / "b.json")) << run;
    const Result a = readResult(kept.path() / "a.json");
    const Result b = readResult(kept.path() / "b.json");
    EXPECT_THAT(a.fact("driver_library"), testing::StartsWith("/usr/lib"));
    EXPECT_EQ(b.fact("driver_library"), copy);
    EXPECT_THAT(b.fact("driver_build_id"), testing::MatchesRegex("[0-9a-f]{16,}"));
    EXPECT_EQ(a.fact("driver_build_id"), b.fact("driver_build_id"));
  }
}

TEST_P(Loaders, AVendorFileOrALibraryIsTheOnlyDriverOfARun) {
  for (const std::string& named : {root + "/copy/pocl.icd", copy}) {
    environment["OCL_ICD_VENDORS"] = named;
    EXPECT_EQ(
        parseStrictJson(runBench({"devices", "--json"}, environment).output).at("devices").size(),
        1U);
    EXPECT_EQ(measure("span:round_trip", environment).result.fact("driver_library"), copy);
  }
  environment["OCL_ICD_VENDORS"] = root + "/missing.icd";
  EXPECT_EQ(runBench({"devices"}, environment).exitCode, 3);
}

TEST_P(Loaders, NoOtherDriverStandsInForOneThatDoesNotLoad) {
  fs::create_directory(root + "/empty");
  writeFile(root + "/mixed/wanted.icd", root + "/missing.so\n");
  writeFile(root + "/mixed/other.icd", copy + '\n');
  for (const char* named : {"/missing", "/missing.icd", "/empty", "/mixed"}) {
    EXPECT_EQ(compare({"ab", "--b=OCL_ICD_VENDORS=" + root + named}).exitCode, 2) << named;
  }
  EXPECT_EQ(compare({"ab", "--b=OCL_ICD_FILENAMES=" + root + "/missing.so"}).exitCode, 2);
  EXPECT_EQ(
      compare({"bisect", "--vary=OCL_ICD_VENDORS", root + "/copy", root + "/missing"}).exitCode, 2);
}

TEST_P(Loaders, TwoNamesForOneDriverAreRefused) {
  writeFile(root + "/new/pocl.icd", "libpocl.so.2\n");
  const Outcome run = compare({"ab", "--b=OCL_ICD_VENDORS=" + root + "/new"});
  EXPECT_EQ(run.exitCode, 2);
  EXPECT_THAT(run.errors, testing::HasSubstr("/libpocl.so.2"));
  EXPECT_EQ(
      compare({"bisect", "--vary=OCL_ICD_VENDORS", root + "/copy", root + "/new", copy}).exitCode,
      2);
}

INSTANTIATE_TEST_SUITE_P(Each, Loaders, testing::Values("Installed", "Khronos"),
                         [](const auto& loader) { return loader.param; });

TEST(KernelCaches, EachSideHasItsOwnAndItIsEmptyAtTheStart) {
  const TemporaryFolder folder;
  const std::string log = folder.path() / "log";
  const Outcome run = runBench(
      {"ab", "--a=SIDE=a", "--b=SIDE=b", "--b=CUDA_CACHE_PATH=" + folder.path().string(),
       "--rounds=2", "--benchmark_filter=span:round_trip"},
      {{"CLGAUGE_WORKER_PREFIX", CLGAUGE_SOURCE_DIR "/test/support/posed-worker.sh"},
       {"LOG", log},
       {"POSED_MEASURING",
        R"sh(echo "$SIDE:" $(ls "$POCL_CACHE_DIR") $(ls "$CUDA_CACHE_PATH") >> "$LOG"; touch "$POCL_CACHE_DIR/$SIDE")sh"}});
  ASSERT_EQ(run.exitCode, 0) << run;
  EXPECT_EQ(readFile(log), "a:\nb:\nb: b b\na: a a\n");
}

}  // namespace
}  // namespace clgauge::test
