// Holds what release 0.1.0 offered to programs. The files of test/released were written down from
// that release. A later release may add to what they list, and never takes anything away.

#include <gmock/gmock.h>

#include <regex>
#include <set>

#include "common/text.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

using ParsedJson = nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

const std::string kTestFolder = CLGAUGE_SOURCE_DIR "/test/";
const std::string kH100 = kTestFolder + "results/format-1-h100.json";
const std::string kPocl = kTestFolder + "results/format-1-pocl.json";

Words linesOf(const std::string& text) { return split(trimmed(text), '\n'); }

Words releasedLines(const std::string& name) {
  return linesOf(readFile(kTestFolder + "released/" + name));
}

// Each value as its path and its type, such as "/rows[]/name string".
void collectKeys(const ParsedJson& value, const std::string& path, std::set<std::string>& keys) {
  if (!value.is_structured()) {
    keys.insert(path + " " + value.type_name());
    return;
  }
  for (const auto& item : value.items()) {
    collectKeys(item.value(), value.is_array() ? path + "[]" : path + "/" + item.key(), keys);
  }
}

// A line of flags.txt is a command, or "-" for measuring, then a flag and any choices that it has.
TEST(ReleasedInterface, EveryCommandTakesEveryFlagAndChoice) {
  for (const std::string& line : releasedLines("flags.txt")) {
    const Words parts = split(line, ' ');
    const Words flag = split(parts[1], '=');
    // With no device and no such file, each run ends at once, but only after reading its flags.
    const auto errorsFor = [&](const std::string& word) {
      Words words = parts[0] == "-" ? Words{word} : Words{parts[0], word};
      if (parts[0] == "ab") words.emplace_back("--b=UNUSED=1");
      if (parts[0] == "compare") words.emplace_back("/no/such/base");
      if (parts[0] == "compare" || parts[0] == "check" || parts[0] == "export" ||
          parts[0] == "report") {
        words.emplace_back("/no/such/file");
      }
      const TemporaryFolder noDrivers;
      words.insert(words.begin(), {"env", "-C", noDrivers.path(), benchPath()});
      return runProgram(words, onPocl({{"OCL_ICD_VENDORS", noDrivers.path()}})).errors;
    };
    EXPECT_THAT(errorsFor(flag[0] + "=1"), Not(HasSubstr("unknown flag"))) << line;
    EXPECT_THAT(errorsFor(flag[0] + "_x=1"), HasSubstr("unknown flag")) << line;
    if (flag.size() == 1) continue;
    EXPECT_THAT(errorsFor(flag[0] + "=nonsense"), HasSubstr("nonsense")) << line;
    for (const std::string& choice : split(flag[1], '|')) {
      EXPECT_THAT(errorsFor(flag[0] + "=" + choice), Not(HasSubstr(flag[0] + "=" + choice)));
    }
  }
}

TEST(ReleasedInterface, EveryRowKeepsItsNameItsUnitAndItsPlace) {
  Words rows;
  const ParsedJson listing = parseStrictJson(runBench({"metrics", "--json"}).output);
  for (const ParsedJson& metric : listing.at("metrics")) {
    for (const ParsedJson& row : metric.at("rows")) {
      rows.push_back(fmt::format("{} {}{}{}", row.at("name").get<std::string>(),
                                 metric.at("unit").get<std::string>(),
                                 row.at("default") == true ? " default" : "",
                                 row.at("headline") == true ? " headline" : ""));
    }
  }
  const Words listed =
      linesOf(runBench({"--benchmark_list_tests", "--benchmark_filter=all"}).output);
  const Words released = releasedLines("rows.txt");
  ASSERT_EQ(released.size(), 512U);
  Words defaultRun;
  for (const std::string& line : released) {
    const Words parts = split(line, ' ');
    EXPECT_THAT(rows, Contains(line));
    EXPECT_THAT(listed, Contains(parts[0]));
    if (parts.size() > 2 && parts[2] == "default") defaultRun.push_back(parts[0]);
  }
  EXPECT_EQ(linesOf(runBench({"--benchmark_list_tests"}).output), defaultRun);
}

TEST(ReleasedInterface, AFilterByAReleasedMetricSelectsNoNewRow) {
  std::set<std::string> rows;
  std::set<std::string> metrics;
  for (const std::string& line : releasedLines("rows.txt")) {
    rows.insert(line.substr(0, line.find(' ')));
    metrics.insert(line.substr(0, line.find('/')));
  }
  for (const std::string& row :
       linesOf(runBench({"--benchmark_list_tests", "--benchmark_filter=all"}).output)) {
    // Built-ins take OpenCL's own names, and every type that it gives them.
    if (rows.contains(row) || row.starts_with("op_")) continue;
    for (const std::string& metric : metrics) EXPECT_THAT(row, Not(HasSubstr(metric)));
  }
}

TEST(ReleasedInterface, EveryJsonOutputKeepsItsKeysAndTheirTypes) {
  const ParsedJson released = parseStrictJson(readFile(kTestFolder + "released/json-keys.json"));
  for (const auto& [command, wanted] : released.items()) {
    Words words = {"env", "-C", kTestFolder, benchPath()};
    for (const std::string& word : split(command, ' ')) words.push_back(word);
    std::set<std::string> keys;
    collectKeys(parseStrictJson(runProgram(words, onPocl()).output), "", keys);
    for (const std::string key : wanted) EXPECT_TRUE(keys.contains(key)) << command << ": " << key;
  }
}

TEST(ReleasedInterface, ExportsKeepTheirColumnsAndSeries) {
  const Words csv = linesOf(runBench({"export", kH100, "--format=csv"}).output);
  const Words released = releasedLines("h100.csv");
  ASSERT_EQ(csv.size(), released.size());
  for (std::size_t line = 0; line < csv.size(); ++line) {
    EXPECT_THAT(csv[line], testing::StartsWith(released[line]));
  }
  const std::string series = runBench({"export", kH100, "--format=prometheus"}).output;
  const std::regex labelsOfCard(R"(,uuid="[-0-9a-f]{36}"(,pci_address="[^"]+")?)");
  for (const std::string& line : linesOf(series)) {
    EXPECT_TRUE(line.starts_with('#') || std::regex_search(line, labelsOfCard)) << line;
  }
  EXPECT_THAT(linesOf(std::regex_replace(series, labelsOfCard, "")),
              IsSupersetOf(releasedLines("h100.prom")));
  EXPECT_THAT(runBench({"export", kH100, "--format=markdown"}).output,
              HasSubstr("| maxspflops | 66,678 | GFLOP/s |"));
}

TEST(ReleasedInterface, TablesOfThatReleaseGiveTheSameFindings) {
  const Outcome run =
      runBench({"check", kH100, "--format=json", "--spec=" + kTestFolder + "released/peaks.csv",
                "--expect=" + kTestFolder + "released/limits.csv"});
  Words findings;
  const ParsedJson verdict = parseStrictJson(run.output);
  for (const ParsedJson& finding : verdict.at("findings")) {
    findings.push_back(finding.at("kind").get<std::string>() + " " + finding.value("metric", ""));
  }
  EXPECT_THAT(findings, testing::UnorderedElementsAre("below_peak maxspflops", "limit gmem_readbw",
                                                      "limit ocl_queue"));
}

TEST(ReleasedInterface, ExitCodesKeepTheirMeanings) {
  const std::string row = "ocl_queue/span:round_trip";
  EXPECT_EQ(measure(row).exitCode, 0);
  EXPECT_EQ(measure("matrix_flops|" + row).exitCode, 0) << "an unsupported row is no failure";
  EXPECT_EQ(measure("matrix_flops").exitCode, 4) << "nor is it an answer";
  EXPECT_EQ(runBench({"compare", kH100, kH100}).exitCode, 0);

  EXPECT_EQ(measure(row, withFaults({{"ACTION", "skip"}, {"FROM", "1"}})).exitCode, 1);
  EXPECT_EQ(runBench({"compare", kH100, kPocl}).exitCode, 1);
  EXPECT_EQ(runBench({"check", kH100, "--expect=" + kTestFolder + "released/limits.csv"}).exitCode,
            1);

  EXPECT_EQ(measure("no_such_metric").exitCode, 2);
  EXPECT_EQ(measure(row, {}, {"--device=no such device"}).exitCode, 2);
  EXPECT_EQ(measure(row, {}, {"--benchmark_out=/no/such/folder/run.json"}).exitCode, 2);
  EXPECT_EQ(runBench({"compare", kH100, "/no/such/file.json"}).exitCode, 2);

  for (const Words& words : {Words{}, Words{"devices"}, Words{"info"}}) {
    EXPECT_EQ(runBench(words, {{"POCL_DEVICES", "none"}}).exitCode, 3);
  }
}

}  // namespace
}  // namespace clgauge::test
