#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/run.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;

class Compare : public testing::Test {
 protected:
  // A plain Google Benchmark file of one row.
  std::string file(const std::string& name, const std::vector<double>& times,
                   const std::string& row = "sort/8") const {
    nlohmann::json entries;
    for (const double time : times) {
      entries.push_back({{"name", row}, {"real_time", time}, {"time_unit", "us"}});
    }
    writeFile(at(name), nlohmann::json{{"benchmarks", entries}}.dump());
    return at(name);
  }

  std::string at(const std::string& name) const { return folder_.path() / name; }

  static Outcome compare(Words words) {
    words.insert(words.begin(), "compare");
    return runBench(words, {{"POCL_DEVICES", "none"}});
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Compare, ExitsByTheVerdict) {
  const auto fast = file("fast.json", {99, 100, 101});
  const auto slow = file("slow.json", {119, 120, 121});
  const Outcome run = compare({fast, slow, "--format=json"});
  EXPECT_EQ(run.exitCode, 1) << run;
  const auto row = parseStrictJson(run.output).at("rows").at(0);
  EXPECT_EQ(row.at("verdict"), "regressed");
  EXPECT_NEAR(row.at("change"), 0.2, 1e-9);

  EXPECT_EQ(compare({slow, fast}).exitCode, 0);
  EXPECT_EQ(compare({fast, slow, "--threshold=20%"}).exitCode, 4);
  EXPECT_EQ(compare({fast, slow, "--threshold=20", "--fail_on=regressed"}).exitCode, 0);
  EXPECT_EQ(compare({fast, slow, "--threshold=^sort/8$=30", "--threshold=1"}).exitCode, 0);
  EXPECT_EQ(compare({fast, slow, "--threshold=gmem_readbw=30"}).exitCode, 1);
  EXPECT_EQ(compare({fast, slow, "--threshold=20", "--fail_on=inconclusive"}).exitCode, 1);
  EXPECT_EQ(compare({fast, slow, "--threshold=30", "--fail_on=inconclusive"}).exitCode, 0);
  EXPECT_EQ(compare({fast, slow, "--threshold=20", "--fail_on=unpaired, inconclusive"}).exitCode,
            1);
  EXPECT_THAT(compare({fast, slow, "--format=junit"}).output, HasSubstr("<failure"));
}

TEST_F(Compare, JudgesOnlyTheRowsOfTheFilter) {
  file("a/sort.json", {99, 100, 101});
  file("a/scan.json", {99, 100, 101}, "scan");
  const auto onlySort = file("b.json", {99, 100, 101});
  EXPECT_EQ(compare({at("a"), onlySort, "--fail_on=unpaired"}).exitCode, 1);
  for (const std::string filter : {"^sort", "-scan"}) {
    const Outcome run =
        compare({at("a"), onlySort, "--fail_on=unpaired", "--benchmark_filter=" + filter});
    EXPECT_EQ(run.exitCode, 0) << run;
  }
}

// Such a file records no filter. One leaves no trace of a row, and a loss leaves any of three.
TEST_F(Compare, TellsARowThatAReleasedFileLostFromOneThatWasFilteredOut) {
  using nlohmann::json;
  const std::string base = CLGAUGE_SOURCE_DIR "/test/results/release-0.2.0-pocl.json";
  const json whole = json::parse(readFile(base));
  const std::string metric = "ocl_queue";
  json filtered = whole;
  std::erase_if(filtered["benchmarks"].get_ref<json::array_t&>(), [&](const json& entry) {
    return entry.at("name").get<std::string>().starts_with(metric);
  });
  filtered["summary"].erase(metric);
  filtered["metrics"].erase(metric);
  const auto exitOf = [&](const json& result) {
    writeFile(at("new.json"), result.dump());
    return compare({base, at("new.json"), "--threshold=500"}).exitCode;
  };
  EXPECT_EQ(exitOf(filtered), 0);
  for (const char* trace : {"summary", "metrics"}) {
    json lost = filtered;
    lost[trace] = whole[trace];
    EXPECT_EQ(exitOf(lost), 1) << trace;
  }
  json withHole = whole;
  std::erase_if(withHole["benchmarks"].get_ref<json::array_t&>(), [](const json& entry) {
    return entry.at("family_index") == 0 && entry.at("per_family_instance_index") == 0;
  });
  withHole.erase("summary");
  EXPECT_EQ(exitOf(withHole), 1);
}

TEST_F(Compare, TakesEachFileOfAFolderAsAProcess) {
  for (const int time : {100, 140, 180}) {
    file(fmt::format("a/{}.json", time), {1.0 * time, 1.0 * time});
    file(fmt::format("b/{}.json", time), {1.2 * time, 1.2 * time});
  }
  const Outcome apart = compare({at("a"), at("b")});
  EXPECT_EQ(apart.exitCode, 4) << apart;
  EXPECT_THAT(apart.output, testing::Not(HasSubstr("noise is unknown")));
  EXPECT_EQ(compare({at("a"), at("b"), "--paired"}).exitCode, 1);
}

TEST_F(Compare, GivesCopiesOfARunOneVote) {
  for (const int copy : {1, 2, 3, 4, 5}) {
    file(fmt::format("a/{}.json", copy), {80, 100, 120});
    file(fmt::format("b/{}.json", copy), {81, 101, 121});
  }
  const Outcome run = compare({at("a"), at("b"), "--format=json"});
  EXPECT_EQ(run.exitCode, 4) << run;
  EXPECT_EQ(parseStrictJson(run.output).at("new_runs"), 1);
}

TEST_F(Compare, RefusesBadInput) {
  const auto good = file("good.json", {1, 2});
  writeFile(at("cut.json"), readFile(good).substr(0, 30));
  const std::map<std::string, Words> cases = {
      {"cut.json: cut off", {good, at("cut.json")}},
      {"absent.json': No such file", {at("absent.json"), good}},
      {"no rows in common", {good, file("other.json", {1, 2}, "other")}},
      {"--threshold=-1 is not", {good, good, "--threshold=-1"}},
      {"--threshold==5 is not", {good, good, "--threshold==5"}},
      {"--threshold=( is not", {good, good, "--threshold=(=5"}},
      {"did you mean sort?", {good, good, "--threshold=sorrt=1"}},
      {"did you mean unpaired?", {good, good, "--fail_on=inconclusive,unpared"}},
      {"matches no row", {good, good, "--benchmark_filter=nonesuch"}},
      {"regular expression", {good, good, "--benchmark_filter=("}},
      {"needs BASE NEW", {good}}};
  for (const auto& [message, words] : cases) {
    const Outcome run = compare(words);
    EXPECT_EQ(run.exitCode, 2) << run;
    EXPECT_THAT(run.errors, HasSubstr(message));
    EXPECT_EQ(run.output, "");
  }
}

}  // namespace
}  // namespace clgauge::test
