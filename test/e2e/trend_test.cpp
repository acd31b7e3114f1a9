#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/run.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;

// Twelve nights of a plain Google Benchmark program, in files whose names run against their dates.
// On the tenth, library 2 makes one of its two rows a quarter slower.
class TrendCommand : public testing::Test {
 protected:
  TrendCommand() {
    for (int day = 1; day <= 12; ++day) {
      writeFile(
          at(fmt::format("night{}.json", 40 - day)),
          fmt::format(R"({{"context": {{"date": "2026-03-{:02}T03:00:00+00:00", "library": "{}"}},
                  "benchmarks": [{{"name": "BM_sort", "real_time": {}}},
                                 {{"name": "BM_copy", "real_time": 7}}]}})",
                      day, day < 10 ? 1 : 2, day < 10 ? 100 : 125));
    }
  }

  std::string at(const std::string& name) const { return folder_.path() / name; }

  Outcome trend(Words flags = {}) const {
    flags.insert(flags.begin(), {"trend", folder_.path()});
    return runBench(flags);
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(TrendCommand, NamesTheStepItsFileAndItsCauseInEveryFormat) {
  const Outcome run = trend({"--format=json"});
  EXPECT_EQ(run.exitCode, 1) << run;
  const auto steps = parseStrictJson(run.output).at("steps");
  ASSERT_EQ(steps.size(), 1U);
  EXPECT_EQ(steps[0].at("name"), "BM_sort");
  EXPECT_NEAR(steps[0].at("change").get<double>(), 0.25, 1e-9);
  EXPECT_EQ(steps[0].at("file"), at("night30.json"));
  EXPECT_EQ(steps[0].at("context"), parseStrictJson(R"([{"key":"library","base":"1","new":"2"}])"));

  for (const char* format : {"--format=text", "--format=markdown"}) {
    EXPECT_THAT(trend({format}).output, testing::ContainsRegex("BM.*sort.*from 100.0 to 125.0 ns"));
  }
  EXPECT_THAT(trend({"--format=junit"}).output, HasSubstr(R"(tests="2" failures="1")"));
}

TEST_F(TrendCommand, FlagsChooseWhatFails) {
  for (const char* flag :
       {"--recent=1", "--threshold=30%", "--threshold=sort=30", "--benchmark_filter=-sort"}) {
    EXPECT_EQ(trend({flag}).exitCode, 0) << flag;
  }
  for (const char* bad : {"--recent=-1", "--threshold=x", "--threshold=nonesuch=9",
                          "--benchmark_filter=(", "--benchmark_filter=nonesuch", "nonesuch.json"}) {
    const Outcome run = trend({bad});
    EXPECT_EQ(run.exitCode, 2) << bad;
    EXPECT_THAT(run.errors, HasSubstr(bad));
  }
}

TEST_F(TrendCommand, ADamagedFileHasNoKnownAgeWhereverItSorts) {
  writeFile(at("night00.json"), "");
  const Outcome run = trend({"--recent=1"});
  EXPECT_EQ(run.exitCode, 2) << run;
  EXPECT_THAT(run.errors, HasSubstr("night00.json"));
  EXPECT_THAT(run.output, HasSubstr("BM_sort"));
  EXPECT_EQ(trend().exitCode, 1);
}

TEST_F(TrendCommand, OneRunGivesNoAnswer) {
  EXPECT_EQ(runBench({"trend", at("night30.json")}).exitCode, 4);
}

}  // namespace
}  // namespace clgauge::test
