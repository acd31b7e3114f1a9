#include <gmock/gmock.h>
#include <unistd.h>

#include <set>

#include "support/run.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;

class CheckCommand : public testing::Test {
 protected:
  std::string path(const std::string& name) const { return folder_.path() / name; }

  std::string write(const std::string& name, const std::string& content) const {
    writeFile(path(name), content);
    return path(name);
  }

  std::string writeResult(const std::string& host, double gbps) const {
    const nlohmann::json headline = {
        {"value", gbps}, {"unit", "GB/s"}, {"peak", 3352}, {"peak_kind", "hardware"}};
    const nlohmann::json result = {
        {"context", {{"clgauge_format", "1"}, {"host_name", host}, {"device_name", "Card"}}},
        {"benchmarks", nlohmann::json::array()},
        {"summary", {{"gmem_readbw", headline}}},
        {"complete", true}};
    return write(host + ".json", result.dump());
  }

  // No driver is within reach, as on a cluster's login node.
  Outcome check(Words words) const {
    words.insert(words.begin(), "check");
    return runBench(words, {{"OCL_ICD_VENDORS", path("none")}});
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(CheckCommand, NamesTheOutlierOfAFolderAndCountsEachFileOnce) {
  const std::string healthy = writeResult("a", 3190);
  writeResult("b", 3195);
  EXPECT_EQ(check({path("")}).exitCode, 0);
  std::filesystem::create_directory(path("rack2"));
  std::filesystem::rename(writeResult("c", 2800), path("rack2/c.json"));
  const Outcome run = check({path(""), healthy, "--format=json"});
  ASSERT_EQ(run.exitCode, 1) << run;
  const auto verdict = parseStrictJson(run.output);
  EXPECT_EQ(verdict["results"], 3);
  ASSERT_EQ(verdict["findings"].size(), 1U);
  EXPECT_EQ(verdict["findings"][0]["kind"], "outlier");
  EXPECT_EQ(verdict["findings"][0]["host"], "c");
}

TEST_F(CheckCommand, AppliesBothTables) {
  const Outcome run =
      check({writeResult("a", 3190), "--format=markdown",
             "--spec=" + write("spec.csv", "metric;peak;unit\ngmem_readbw;4,8;TB/s\n"),
             "--expect=" + write("limits.csv", "metric,limit,unit\nocl_queue,9,us\n")});
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_THAT(run.output, HasSubstr("4,800"));
  EXPECT_THAT(run.output, HasSubstr("has a limit and no measurement"));
}

TEST_F(CheckCommand, GivesNoVerdictOnBadFlags) {
  const std::string good = writeResult("a", 3190);
  const std::string typo = write("t.csv", "metric,params,limit,unit\ngmem_readbw,width:5,1,GB/s\n");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"--expect=" + typo, "t.csv: line 2: gmem_readbw has no width '5'"},
      {"--expect=", "is not a file's name"},
      {"--expect_devices=0", "--expect_devices"},
      {"--max_age=", "--max_age"}};
  for (const auto& [word, cause] : cases) {
    const Outcome run = check({good, word});
    EXPECT_EQ(run.exitCode, 2) << run;
    EXPECT_EQ(run.output, "");
    EXPECT_THAT(run.errors, HasSubstr(cause));
  }
}

TEST_F(CheckCommand, AnUnreadableFileHidesNoOtherFinding) {
  const std::string slow = writeResult("slow", 300);
  std::filesystem::create_directory(path("empty"));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {write("cut.json", readFile(slow).substr(0, 40)), "cut.json: cut off"},
      {write("plain.json", R"({"benchmarks": []})"), "plain.json: not a result of clgauge"},
      {path("empty"), "holds no .json file"}};
  for (const auto& [file, cause] : cases) {
    const Outcome run = check({file, slow, "--format=json"});
    EXPECT_EQ(run.exitCode, 2) << run;
    EXPECT_THAT(run.errors, HasSubstr(cause));
    const auto findings = parseStrictJson(run.output).at("findings");
    ASSERT_EQ(findings.size(), 2U);
    EXPECT_EQ(findings[0]["kind"], "unreadable");
    EXPECT_EQ(findings[1]["host"], "slow");
  }
}

TEST_F(CheckCommand, TakesTheCountOfDevicesAndTheAge) {
  const Outcome run =
      check({writeResult("a", 3190), "--expect_devices=2", "--max_age=1d", "--format=junit"});
  EXPECT_EQ(run.exitCode, 1) << run;
  EXPECT_THAT(run.output, HasSubstr("type=\"stale\""));
  EXPECT_THAT(run.output, HasSubstr("type=\"missing_device\""));
}

const Words kSmallRun = {"--benchmark_filter=ocl_queue", "--max_memory=32M",
                         "--benchmark_repetitions=3"};

Words joined(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

TEST_F(CheckCommand, PassesARealRunAndFailsItOnALimitOutOfReach) {
  const Outcome run = runBench(joined(kSmallRun, {"--benchmark_out=" + path("run.json")}));
  ASSERT_EQ(run.exitCode, 0) << run;
  const auto withCeiling = [&](const std::string& ceiling) {
    return check({path("run.json"),
                  "--expect=" + write("limits.csv", "metric,limit\nocl_queue," + ceiling)});
  };
  const Outcome met = withCeiling("100 s");
  EXPECT_EQ(met.exitCode, 0) << met;
  EXPECT_EQ(check({path("run.json")}).exitCode, 1) << "without the limit, nothing is judged";
  const Outcome missed = withCeiling("1 ps");
  EXPECT_EQ(missed.exitCode, 1) << missed;
  EXPECT_THAT(missed.output, HasSubstr("above the limit"));
}

TEST_F(CheckCommand, PassesWhatMpirunLeavesOfTwoDevices) {
  try {
    runProgram({"mpirun", "--version"});
  } catch (const std::system_error&) {
    GTEST_SKIP() << "needs Open MPI's mpirun (openmpi-bin)";
  }
  Words launch = {"mpirun", "-np", "2", "--oversubscribe", "--bind-to", "none"};
  if (geteuid() == 0) launch.emplace_back("--allow-run-as-root");
  const Words bench = {benchPath(), "--device=rank", "--benchmark_out=" + path("%h_%d_%r.json")};
  // With one host nothing is started remotely, and the machine may have no ssh.
  const Outcome run =
      runProgram(joined(launch, joined(bench, kSmallRun)),
                 onPocl({{"POCL_DEVICES", "pthread pthread"}, {"OMPI_MCA_plm", "isolated"}}));
  ASSERT_EQ(run.exitCode, 0) << run;

  std::set<std::string> ranksAndDevices;
  for (const auto& file : std::filesystem::directory_iterator(path(""))) {
    const auto context = parseStrictJson(readFile(file.path())).at("context");
    const std::string rank = context.at("rank");
    ranksAndDevices.insert(rank + " " + context.at("device_selector").get<std::string>());
    EXPECT_THAT(file.path().filename().string(),
                testing::StartsWith(context.at("host_name").get<std::string>()));
    EXPECT_THAT(file.path().string(), testing::EndsWith("_" + rank + ".json"));
  }
  EXPECT_THAT(ranksAndDevices, testing::ElementsAre("0 0:0", "1 0:1"));
  const Outcome verdict =
      check({path(""), "--expect_devices=2",
             "--expect=" + write("limits.csv", "metric,limit\nocl_queue,100 s")});
  EXPECT_EQ(verdict.exitCode, 0) << verdict;
}

}  // namespace
}  // namespace clgauge::test
