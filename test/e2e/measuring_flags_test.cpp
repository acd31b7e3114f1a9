// Every measuring flag that a command accepts has its effect there.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "common/text.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

namespace fs = std::filesystem;

// A flag shows in what the worker is asked, in what the command prints, or in its files.
struct FlagEffect {
  std::string flag;
  std::string value;
  std::string trace;
  bool removesTrace = false;
};

// Those of one list are given together.
const std::vector<std::vector<FlagEffect>> kFlagEffects = {
    {{"max_memory", "77M", R"("maxMemory":80740352)"},
     {"timer", "host", R"("timer":2)"},
     {"statistic", "fastest", R"("statistic":1)"},
     {"soak", "77s", ":77.0"},
     {"kernels", CLGAUGE_SOURCE_DIR "/docs/examples/saxpy.cl", "saxpy.cl"},
     {"dump", "dumped", R"("dumpFolder":"dumped)"},
     {"spec", "peaks.csv", "above the user peak"},
     {"benchmark_repetitions", "77", R"("repetitions":77)"},
     {"benchmark_min_time", "77x", R"("launches":77)"},
     {"benchmark_min_warmup_time", "0.77", R"("warmUpSeconds":0.77)"},
     {"benchmark_context", "timer=mine", "user_timer"},
     {"benchmark_enable_random_interleaving", "true", R"("interleave":true)"},
     {"benchmark_perf_counters", "CYCLES", R"("perfCounters":"CYCLES")"},
     {"benchmark_color", "true", "\x1b["},
     {"v", "77", R"("verbosity":77)"}},
    {{"benchmark_filter", "lmem_readbw/width:4", "lmem_readbw"},
     {"benchmark_dry_run", "true", R"("repetitions":1,)"},
     {"benchmark_report_aggregates_only", "true", R"("run_type": "iteration")", true},
     {"timeout", "0.1", "in 0.1 s"}},
    {{"benchmark_format", "csv", "name,iterations"},
     {"benchmark_out_format", "console", R"("benchmarks")", true},
     {"benchmark_display_aggregates_only", "true", "manual_time,", true}},
    {{"benchmark_out", "out/other.json", "other.json"},
     {"benchmark_min_time", "0.02", R"("shortens":false)"}},
    {{"benchmark_list_tests", "true", R"("request":"open")", true}},
    {{"device", "nonesuch", "--device=nonesuch matches no device"}}};

// Their help says so.
const std::set<std::string> kFlagsWithoutEffect = {"benchmark_counters_tabular",
                                                   "benchmark_time_unit"};

std::set<std::string> flagsInHelpOf(Words command) {
  command.emplace_back("--help_all");
  std::set<std::string> flags;
  for (const std::string& line : split(runBench(command).output, '\n')) {
    if (line.starts_with("  --")) flags.insert(line.substr(4, line.find_first_of("= ", 4) - 4));
  }
  return flags;
}

class MeasuringFlags : public testing::TestWithParam<std::string> {
 protected:
  static Words command() {
    const std::string filter = "--benchmark_filter=maxspflops/width:16";
    const std::map<std::string, Words> commands = {
        {"measuring", {filter, "--benchmark_out=out/run.json"}},
        {"accept", {"accept", "--level=quick", "--device=posed", "--out=out"}},
        {"ab", {"ab", "--b=", filter, "--rounds=2", "--keep=out", "--turns=process"}},
        {"bisect", {"bisect", "--vary=X", "1", "2", filter, "--rounds=2", "--turns=process"}}};
    return commands.at(GetParam());
  }

  // All that the command leaves to be seen, in `output`.
  static Outcome tracesOf(const Words& flags) {
    const TemporaryFolder folder;
    fs::create_directory(folder.path() / "out");
    writeFile(folder.path() / "peaks.csv", "metric,peak,unit\nmaxspflops,1,MFLOP/s\n");
    Words words = {"env", "-C", folder.path(), benchPath()};
    for (const Words& more : {command(), flags})
      words.insert(words.end(), more.begin(), more.end());
    const bool waitsLittle = std::count(flags.begin(), flags.end(), "--timeout=0.1") > 0;
    Outcome run = runProgram(
        words,
        onPocl({{"CLGAUGE_WORKER_PREFIX", CLGAUGE_SOURCE_DIR "/test/support/posed-worker.sh"},
                {"POSED_LOG", "out/requests"},
                {"POSED_UNLOADING", waitsLittle ? "exec sleep 9" : ""}}));
    run.output += run.errors;
    for (const auto& file : fs::recursive_directory_iterator(folder.path() / "out")) {
      // An overview has the rounds for its repetitions.
      const bool isOverview = file.path().stem() == "a" || file.path().stem() == "b";
      if (file.is_regular_file() && !isOverview)
        run.output += file.path().filename().string() + readFile(file);
    }
    return run;
  }
};

TEST_P(MeasuringFlags, HaveTheirEffectOrAreRefused) {
  const std::set<std::string> listed = flagsInHelpOf(command());
  const std::set<std::string> chooseOutput = {"benchmark_format", "benchmark_out",
                                              "benchmark_out_format", "benchmark_list_tests"};
  const std::string plain = tracesOf({}).output;
  ASSERT_THAT(plain, testing::HasSubstr(R"("request":"measure")"));
  for (std::vector<FlagEffect> effects : kFlagEffects) {
    Words flags;
    std::erase_if(effects, [&](const FlagEffect& effect) {
      const std::string word = fmt::format("--{}={}", effect.flag, effect.value);
      if (!listed.contains(effect.flag)) return true;
      const bool isRefused = GetParam() != "measuring" && chooseOutput.contains(effect.flag);
      if (isRefused) {
        EXPECT_EQ(tracesOf({word}).exitCode, 2) << word;
      } else {
        flags.push_back(word);
      }
      return isRefused;
    });
    if (effects.empty()) continue;
    const std::string traces = tracesOf(flags).output;
    for (const FlagEffect& effect : effects) {
      EXPECT_EQ(traces.find(effect.trace) == std::string::npos, effect.removesTrace) << effect.flag;
      EXPECT_TRUE(effect.removesTrace || plain.find(effect.trace) == std::string::npos)
          << effect.flag;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Of, MeasuringFlags, testing::Values("measuring", "accept", "ab", "bisect"),
                         [](const auto& command) { return command.param; });

TEST(MeasuringFlagsAbove, AreAllThatSeveralCommandsHave) {
  std::set<std::string> covered = kFlagsWithoutEffect;
  for (const auto& effects : kFlagEffects) {
    for (const FlagEffect& effect : effects) covered.insert(effect.flag);
  }
  std::set<std::string> shared = flagsInHelpOf({});
  shared.erase("record");
  EXPECT_EQ(covered, shared);
}

}  // namespace
}  // namespace clgauge::test
