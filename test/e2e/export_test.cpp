#include "render/export.hpp"

#include <gmock/gmock.h>

#include "common/text.hpp"
#include "support/posed_result.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using ParsedJson = nlohmann::json;

std::string exported(const Result& result, std::string_view name) {
  for (const ExportFormat& format : exportFormats()) {
    if (format.name == name) return format.write(result);
  }
  throw std::logic_error("no such format");
}

TEST(Export, CsvHasALineForEveryRow) {
  const auto lines = split(trimmed(exported(posedResult(), "csv")), '\n');
  ASSERT_EQ(lines.size(), 1 + posedResult().rows.size() + 1);
  EXPECT_EQ(lines[0],
            "name,status,value,unit,cv,min,max,repetitions,real_time_ns,per_cycle,cycles,peak,"
            "peak_kind,may_fit_cache,throttled,variant,label,reason,date,host_name,device_name,"
            "driver_version");
  const std::string run = "2026-03-01T12:00:00+01:00,node1,Acme G1,10.1";
  EXPECT_EQ(lines[3],
            "read/width:4/manual_time,measured,800,GB/s,0.01,792,808,3,250,,,1000,hardware,false,,,"
            "\"1 GiB, plain\",," +
                run);
  EXPECT_EQ(lines.back(), "doubles/width:1/manual_time,unsupported,,,,,,,,,,,,,,,,no fp64," + run);
}

TEST(Export, CsvStartsNoCellWithAFormula) {
  const std::string text = exported(posedResultSaying("=A1"), "csv");
  EXPECT_THAT(text, HasSubstr(",'=A1,"));
  EXPECT_THAT(text, Not(testing::ContainsRegex("[,\n\"]=")));
}

TEST(Export, MarkdownHasHeadlinesRowsAndOmissions) {
  Result result = posedResult();
  result.complete = false;
  result.rows[0].throttled = "power cap";
  const std::string text = exported(result, "markdown");
  EXPECT_THAT(text, HasSubstr("| read | 800.0 | GB/s | ±1.0% | 80.0% | read/width:4 |\n"));
  EXPECT_THAT(text, HasSubstr("| read/width:1 | 400.0 | GB/s | ±1.0% |  | **Throttled:** power"));
  EXPECT_THAT(text, HasSubstr("| doubles/width:1 | unsupported | no fp64 |\n"));
  EXPECT_THAT(text, HasSubstr("did not finish"));
}

TEST(Export, MarkdownEscapesEveryText) {
  const std::string text = exported(posedResultSaying("<b|"), "markdown");
  EXPECT_THAT(text, HasSubstr("\\<b\\|"));
  EXPECT_THAT(text, Not(HasSubstr("<b|")));
}

TEST(Export, GithubFilesSplitTheRowsByDirection) {
  const ParsedJson rates = parseStrictJson(exported(posedResult(), "github-rates"));
  const ParsedJson times = parseStrictJson(exported(posedResult(), "github-times"));
  EXPECT_EQ(rates.size() + times.size(), posedResult().rows.size());
  EXPECT_EQ(rates[2]["name"], "read/width:4/manual_time");
  EXPECT_EQ(rates[2]["value"], 800);
  EXPECT_EQ(times, ParsedJson::parse(R"([{"name": "launch/manual_time", "unit": "us", "value": 4,
      "range": "± 0.04", "extra": "Acme G1\ndriver 10.1\n1 GiB, plain"}])"));
}

TEST(Export, BencherGetsOneUnitAMeasure) {
  const ParsedJson entries = parseStrictJson(exported(posedResult(), "bencher"));
  EXPECT_EQ(entries.size(), posedResult().rows.size());
  EXPECT_EQ(entries["launch/manual_time"],
            ParsedJson::parse(
                R"({"latency": {"value": 4000, "lower_value": 3960, "upper_value": 4040}})"));
  EXPECT_EQ(entries["read/width:4/manual_time"]["gigabytes-per-second"]["value"], 800);
}

TEST(Export, JsonKeepsAnyName) {
  const Result result = posedResultSaying(kMarkupText);
  EXPECT_EQ(parseStrictJson(exported(result, "github-rates"))[0]["name"], result.rows[0].name);
  EXPECT_TRUE(parseStrictJson(exported(result, "bencher")).contains(result.rows[0].name));
}

TEST(Export, PrometheusGetsBaseUnits) {
  const std::string text = exported(posedResult(), "prometheus");
  const auto expectSample = [&](const std::string& gauge, const std::string& rest) {
    EXPECT_THAT(text, HasSubstr("\nclgauge_" + gauge +
                                R"({host="node1",device="Acme G1",selector="0:0")" + rest + '\n'));
  };
  expectSample("row_bytes_per_second",
               R"(,metric="read",row="read/width:4/manual_time"} 800000000000)");
  expectSample("headline_seconds", R"(,metric="launch"} 4e-06)");
  expectSample("headline_peak_ratio", R"(,metric="read"} 0.8)");
  expectSample("run_rows", R"(,status="failed"} 0)");
  expectSample("run_rows", R"(,status="unsupported"} 1)");
  expectSample("run_timestamp_seconds", "} 1772362800");
}

class ExportCommand : public testing::Test {
 protected:
  Outcome run(const std::string& content, const Words& flags) {
    writeFile(file_, content);
    Words words = {"export", file_};
    words.insert(words.end(), flags.begin(), flags.end());
    return runBench(words, {{"OCL_ICD_VENDORS", folder_.path()}});
  }

  const TemporaryFolder folder_;
  const std::string file_ = folder_.path() / "run.json";
  const std::string plain_ =
      R"({"benchmarks": [{"name": "BM_sort/8", "real_time": 2.5, "time_unit": "us"}]})";
};

TEST_F(ExportCommand, NeedsNoDevice) {
  const Outcome done = run(plain_, {"--format=bencher"});
  ASSERT_EQ(done.exitCode, 0) << done;
  EXPECT_EQ(parseStrictJson(done.output)["BM_sort/8"]["latency"]["value"], 2500);
  EXPECT_EQ(done.errors, "");
}

TEST_F(ExportCommand, WarnsOfWhatADashboardWouldNotShow) {
  EXPECT_THAT(run(plain_, {"--format=github-rates"}).errors, HasSubstr("no measured row"));
  const Outcome cut = run(R"({"benchmarks": [], "complete": false,
                              "omitted": [{"name": "a", "status": "failed"}]})",
                          {"--format=csv"});
  EXPECT_EQ(cut.exitCode, 0);
  EXPECT_THAT(split(trimmed(cut.errors), '\n'),
              ElementsAre(HasSubstr("did not finish"), HasSubstr("failed"), HasSubstr("no meas")));
}

TEST_F(ExportCommand, RejectsBadInputBeforePrinting) {
  for (const auto& [outcome, cause] : {std::pair{run(plain_, {}), "--format=csv|markdown"},
                                       {run(plain_, {"--format=cvs"}), "did you mean csv"},
                                       {run(plain_.substr(0, 30), {"--format=csv"}), "run.json"}}) {
    EXPECT_EQ(outcome.exitCode, 2) << outcome;
    EXPECT_EQ(outcome.output, "");
    EXPECT_THAT(outcome.errors, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace clgauge::test
