#include <gmock/gmock.h>

#include "support/measure.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;

TEST(BadInput, GetsOneLineThatNamesTheCauseAndTouchesNoFile) {
  const TemporaryFolder folder;
  const auto file = folder.path() / "run.json";
  const std::string yesterday = R"({"context": {"clgauge_format": "1"}})";
  writeFile(file, yesterday);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--benchmark_filtr=x", "did you mean --benchmark_filter?"},
      {"--filter=x", "did you mean --benchmark_filter?"},
      {"--out=x", "did you mean --benchmark_out?"},
      {"--benchmark_filter=^sok$", "did you mean soak?"},
      {"gmem_readbw", "unexpected argument 'gmem_readbw'"},
      {"info", "unexpected argument 'info'"},
      {"--timeout=nan", "is not a number from"},
      {"--benchmark_filter=gmem_redbw", "did you mean gmem_readbw?"},
      {"--benchmark_filter=gmem_readbw/width:3", "did you mean gmem_readbw/width:"},
      {"--benchmark_filter=(", "not a POSIX extended regular expression"},
      {"--benchmark_filter=*mem*", "write .*"},
      {"--benchmark_format=jsn", "did you mean json?"},
      {"--benchmark_repetitions=0", "a whole number from 1"},
      {"--benchmark_repetitions=many", "a whole number from 1"},
      {"--benchmark_min_time=-1", "such as 0.1 or 0.1s"},
      {"--benchmark_min_time=0x", "a count of launches"},
      {"--benchmark_list_tests=maybe", "true or false"},
      {"--benchmark_context=job", "not KEY=VALUE"},
      {"--timer=evnt", "did you mean event?"},
      {"--timeout=0", "--timeout=0 is not a number from"},
      {"--max_memory=lots", "such as 512M"},
      {"--max_memory=512", "at least 64K"},
      {"--device=9:9", "choose from 0:0"},
      {"--device=gpu", "matches no device"},
      {"--device=rank", "needs a launcher"},
      {"--spec=/no/such.csv", "/no/such.csv"},
      {"--benchmark_out=/no/such/folder/x.json", "No such file or directory"},
      {"--benchmark_out=" + folder.path().string(), "Is a directory"},
  };
  for (const auto& [flag, message] : cases) {
    const Outcome run = runBench({"--benchmark_out=" + file.string(), flag});
    EXPECT_EQ(run.exitCode, 2) << flag;
    EXPECT_THAT(run.errors, HasSubstr(message));
    EXPECT_EQ(std::count(run.errors.begin(), run.errors.end(), '\n'), 1) << run.errors;
    EXPECT_EQ(run.output, "");
  }
  EXPECT_EQ(runBench({"--benchmark_out=" + file.string(), "--benchmark_list_tests"}).exitCode, 0);
  EXPECT_EQ(readFile(file), yesterday);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(BadInput, AnUnknownCommandGetsTheNearest) {
  const Outcome run = runBench({"devics"});
  EXPECT_EQ(run.exitCode, 2);
  EXPECT_THAT(run.errors, HasSubstr("did you mean 'devices'?"));
  EXPECT_THAT(runBench({"gmem_redbw"}).errors,
              HasSubstr("did you mean '--benchmark_filter=gmem_readbw'?"));
}

TEST(BadInput, AMistypedPartOfAFilterIsNotPassedOver) {
  for (const std::string filter : {"maxspflops|gmem_redbw", "-gmem_redbw"}) {
    const Outcome run = runBench({"--benchmark_list_tests", "--benchmark_filter=" + filter});
    EXPECT_EQ(run.exitCode, 0);
    EXPECT_THAT(run.errors, HasSubstr("did you mean gmem_readbw?")) << filter;
  }
  EXPECT_EQ(runBench({"--benchmark_list_tests", "--benchmark_filter=maxspflops|^op_"}).errors, "");
  const std::string file = CLGAUGE_SOURCE_DIR "/test/results/format-1-h100.json";
  for (Words words : {Words{"compare", file, file}, Words{"trend", file}}) {
    words.emplace_back("--benchmark_filter=gmem_redbw");
    EXPECT_THAT(runBench(words).errors, HasSubstr("did you mean gmem_readbw?"));
  }
}

TEST(BadInput, AVariableIsCheckedOnlyByTheCommandThatReadsIt) {
  const Outcome run = runBench({"--benchmark_list_tests"}, {{"BENCHMARK_FORMAT", "jsn"}});
  EXPECT_EQ(run.exitCode, 2);
  EXPECT_THAT(run.errors, HasSubstr("did you mean json?"));
  EXPECT_EQ(runBench({"metrics"}, {{"BENCHMARK_FORMAT", "jsn"}}).exitCode, 0);
}

TEST(BadInput, AFileMayBeNamedLikeACommandOrAFlag) {
  for (const char* name : {"report", "-x", "[a,b]"}) {
    EXPECT_THAT(runBench({"export", "--format=csv", "--", name}).errors,
                HasSubstr(fmt::format("'{}'", name)));
  }
}

TEST(BadInput, TooLittleMemoryIsNoVerdict) {
  if (runProgram({"bash", "-c", R"(ulimit -v 240000; "$0" --version)", benchPath()}).exitCode !=
      0) {
    GTEST_SKIP() << "this build, as with a sanitizer, does not start in so little address space";
  }
  const TemporaryFolder folder;
  const std::string file = folder.path() / "large.json";
  writeFile(file, "{");
  std::filesystem::resize_file(file, 250 * kMiB);
  for (const char* words : {R"(check "$1")", R"(trend "$1")", R"(compare "$1" "$1")",
                            R"(report "$1" --out=-)", R"(export "$1" --format=csv)"}) {
    const Outcome run = runProgram(
        {"bash", "-c", fmt::format(R"(ulimit -v 240000; "$0" {})", words), benchPath(), file});
    EXPECT_EQ(run.exitCode, 2) << run;
    EXPECT_THAT(run.errors, HasSubstr("out of memory"));
  }
}

TEST(BadInput, AFullDiskIsExitTwoWithTheResultsStillShown) {
  const Measured run = measure("span:round_trip", {}, {"--benchmark_out=/dev/full"});
  EXPECT_EQ(run.exitCode, 2);
  EXPECT_THAT(run.errors, HasSubstr("No space left"));
  EXPECT_THAT(run.output, HasSubstr("1 verified"));
}

TEST(BadInput, AFullStandardOutputIsExitTwoWithTheFileStillWritten) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "run.json";
  Process bench(
      {.words = {benchPath(), "--benchmark_filter=span:round_trip", "--benchmark_out=" + file},
       .environment = onPocl(),
       .output = "/dev/full",
       .errors = folder.path() / "errors"});
  EXPECT_EQ(bench.wait().exitCode, 2);
  EXPECT_EQ(parseStrictJson(readFile(file)).at("complete"), true);
}

TEST(BadInput, ARunThatDiesAtOnceLeavesNoEarlierPassBehind) {
  const TemporaryFolder folder;
  const std::string file = folder.path() / "run.json";
  writeFile(file, R"({"context": {"clgauge_format": "1"}, "complete": true})");
  measure("span:round_trip",
          withFaults({{"ACTION", "signal"}, {"SIGNAL", "9"}, {"KERNEL", "reference"}, {"AT", "1"}}),
          {"--benchmark_out=" + file});
  EXPECT_EQ(parseStrictJson(readFile(file)).at("complete"), false);
}

}  // namespace
}  // namespace clgauge::test
