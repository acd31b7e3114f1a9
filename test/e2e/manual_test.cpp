#include <gmock/gmock.h>

#include "common/text.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;

void expectOneScreen(const Outcome& run) {
  EXPECT_EQ(run.exitCode, 0) << run;
  const Words lines = split(trimmed(run.output), '\n');
  EXPECT_LE(lines.size(), 40U) << run;
  for (const auto& line : lines) EXPECT_LE(columnsOf(line), 80U) << line;
}

TEST(Manual, EveryCommandHasAScreenOfHelpWithExamples) {
  const Outcome overview = runBench({"--help"});
  expectOneScreen(overview);
  EXPECT_EQ(runBench({"help"}).output, overview.output);
  for (const std::string command :
       {"ab", "accept", "bisect", "capture", "check", "compare", "devices", "export", "info",
        "manual", "metrics", "report", "trend"}) {
    EXPECT_THAT(overview.output, HasSubstr("\n  " + command + " "));
    const Outcome help = runBench({command, "--help"}, {{"POCL_DEVICES", "none"}});
    expectOneScreen(help);
    EXPECT_THAT(help.output, HasSubstr("Examples:\n  bench " + command));
    EXPECT_THAT(help.output, HasSubstr("bench " + command + " --help_all"));
  }
  EXPECT_THAT(runBench({"--version"}).output, testing::StartsWith("clgauge "));
}

TEST(Manual, EveryReleasedFlagIsInTheFullHelp) {
  std::map<std::string, std::string> helpOf;
  for (const auto& line :
       split(trimmed(readFile(CLGAUGE_SOURCE_DIR "/test/released/flags.txt")), '\n')) {
    const Words parts = split(line, ' ');
    std::string& help = helpOf[parts[0]];
    if (help.empty()) {
      help = runBench(parts[0] == "-" ? Words{"--help_all"} : Words{parts[0], "--help_all"}).output;
    }
    EXPECT_THAT(help, HasSubstr("\n  " + split(parts[1], '=')[0])) << line;
  }
}

TEST(Manual, ThePageOfCommandsIsCurrent) {
  EXPECT_TRUE(runBench({"manual", "--format=markdown"}).output ==
              readFile(CLGAUGE_SOURCE_DIR "/docs/commands.md"))
      << "run: build/bench manual --format=markdown > docs/commands.md";
}

TEST(Manual, ListsTheMetricsOnOneScreenAndEachFamilyOnRequest) {
  const Outcome overview = runBench({"metrics"});
  expectOneScreen(overview);
  EXPECT_THAT(overview.output, testing::ContainsRegex("\\(memory\\)\n\\* gmem_readbw +Contiguous"));
  const std::string family = runBench({"metrics", "instructions"}).output;
  EXPECT_THAT(family, testing::ContainsRegex("\nop_sqrt +Square root"));
  EXPECT_THAT(family, testing::Not(HasSubstr("gmem_readbw")));
  EXPECT_THAT(runBench({"metrics", "memry"}).errors, HasSubstr("did you mean 'memory'?"));
}

TEST(Manual, DescribesOneMetricByName) {
  const Outcome run = runBench({"metrics", "gmem_readbw"});
  EXPECT_THAT(run.output, testing::StartsWith("gmem_readbw (GB/s"));
  EXPECT_THAT(run.output, testing::Not(HasSubstr("gmem_readbw_strided")));
  EXPECT_THAT(runBench({"metrics", "gmem_redbw"}).errors, HasSubstr("did you mean 'gmem_readbw'?"));
}

class Installed : public testing::Test {
 protected:
  void SetUp() override {
    const Outcome run =
        runProgram({"cmake", "--install", CLGAUGE_BUILD_DIR, "--prefix", prefix_.path()});
    ASSERT_EQ(run.exitCode, 0) << run;
  }

  std::string completed(const std::string& words) {
    const std::string script = fmt::format(
        "source \"$0\"; COMP_WORDS=(clgauge {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); "
        "_clgauge; "
        "echo -n ${{COMPREPLY[*]}}",
        words);
    return runProgram(
               {"bash", "-c", script, prefix_.path() / "share/bash-completion/completions/clgauge"})
        .output;
  }

  TemporaryFolder prefix_;
};

TEST_F(Installed, ItMeasuresAndHasItsManPageAndCompletion) {
  const Outcome run = runProgram(
      {"env", "-C", "/", prefix_.path() / "bin/clgauge", "--benchmark_filter=span:round_trip"},
      onPocl());
  EXPECT_THAT(run.output, HasSubstr("1 verified")) << run;
  EXPECT_THAT(readFile(prefix_.path() / "share/man/man1/clgauge.1"),
              HasSubstr(".B \\-\\-max_memory=SIZE"));
  EXPECT_EQ(completed("comp"), "compare");
  EXPECT_EQ(completed("--max"), "--max_memory=");
  EXPECT_EQ(completed("--timer ="), "auto event host");
  EXPECT_EQ(completed("--benchmark_filter = ocl_"), "ocl_kernel ocl_queue");
  EXPECT_EQ(completed("export run.json --format = prom"), "prometheus");
}

TEST(Manual, TheExampleOfAMetricRunsAndNoticesADroppedLaunch) {
  EXPECT_THAT(readFile(CLGAUGE_SOURCE_DIR "/docs/guides/add-a-metric.md"),
              testing::HasSubstr(readFile(CLGAUGE_SOURCE_DIR "/test/one_more_metric/scale.cpp")));
  const Words words = {CLGAUGE_BUILD_DIR "/test/one_more_metric/one_more_metric",
                       "--benchmark_filter=vector_scale/count:65536", "--benchmark_dry_run"};
  EXPECT_THAT(runProgram(words, onPocl()).output, testing::HasSubstr("1 verified"));
  const Outcome dropped = runProgram(words, onPocl(withFaults({{"ACTION", "skip"}, {"AT", "2"}})));
  EXPECT_THAT(dropped.errors, testing::ContainsRegex("element 0 is [0-9]+, not [0-9]+"));
}

}  // namespace
}  // namespace clgauge::test
