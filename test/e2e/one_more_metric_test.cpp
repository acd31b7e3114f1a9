#include <fmt/format.h>
#include <gmock/gmock.h>

#include <regex>

#include "common/text.hpp"
#include "metric/metric.hpp"
#include "support/run.hpp"

// A metric owns everything about itself: test/one_more_metric/ adds one in a single file.
namespace clgauge::test {
namespace {

using testing::HasSubstr;

Outcome runWithNegate(Words words) {
  words.insert(words.begin(), CLGAUGE_BUILD_DIR "/test/one_more_metric/one_more_metric");
  return runProgram(words, onPocl());
}

TEST(OneMoreMetric, IsListedMeasuredCheckedComparedExportedAndCharted) {
  const TemporaryFolder folder;
  const auto path = [&](const char* name) { return (folder.path() / name).string(); };
  EXPECT_THAT(runWithNegate({"metrics", "all"}).output, HasSubstr("Words written inside out."));
  const Outcome run =
      runWithNegate({"--benchmark_filter=^negate", "--benchmark_repetitions=3",
                     "--benchmark_min_time=0.001", "--benchmark_out=" + path("run.json")});
  ASSERT_EQ(run.exitCode, 0) << run;

  // From here on the plain program reads the file, and can know only what the file says.
  auto file = parseStrictJson(readFile(path("run.json")));
  auto& headline = file.at("summary").at("negate");
  for (const auto& [share, exitCode] : {std::pair(0.38, 0), {0.36, 1}}) {
    headline.update({{"peak", headline.at("value").get<double>() / share}, {"peak_kind", "user"}});
    writeFile(path("peak.json"), file.dump());
    const Outcome verdict = runBench({"check", path("peak.json")});
    EXPECT_EQ(verdict.exitCode, exitCode) << verdict;
    EXPECT_THAT(verdict.output, HasSubstr("1 figure against peaks"));
  }
  EXPECT_THAT(runBench({"compare", path("run.json"), path("run.json"), "--format=json"}).output,
              HasSubstr("negate/bytes:4096"));
  EXPECT_THAT(runBench({"export", path("run.json"), "--format=csv"}).output,
              HasSubstr("negate/bytes:4096/manual_time,measured,"));
  const std::string page = runBench({"report", path("run.json"), "--out=-"}).output;
  EXPECT_THAT(page, HasSubstr("negate against bytes"));
  EXPECT_THAT(page, HasSubstr("<dt>Latency, pinned</dt>"));
}

// The string literals of a source file, but for those in the examples of a command's help.
Words literalsOf(const std::string& source) {
  static const std::regex kLiteral(R"("([^"\\]|\\.)*")");
  Words literals;
  bool inExamples = false;
  for (const std::string& line : split(source, '\n')) {
    if (trimmed(line).starts_with('.')) inExamples = trimmed(line).starts_with(".examples");
    if (inExamples || trimmed(line).starts_with("//") || line.starts_with("#include")) continue;
    if (line.find('"') == std::string::npos) continue;
    for (std::sregex_iterator match(line.begin(), line.end(), kLiteral), end; match != end;
         ++match) {
      literals.push_back(match->str());
    }
  }
  return literals;
}

// A literal that is the start of a name, up to an underscore, would pick out a family.
bool names(const std::string& literal, const std::string& metric) {
  if (literal.size() > 4 && literal.ends_with("_\"")) {
    if (metric.starts_with(literal.substr(1, literal.size() - 2))) return true;
  }
  // These words are also a flag, an instruction and a kind of chart.
  const bool isPlainWord = metric == "soak" || metric == "barrier" || metric == "divergence";
  const auto at = literal.find(isPlainWord ? metric + '/' : metric);
  // A literal starts with its quote. After a letter, the name is a part of another word.
  return at != std::string::npos && std::isalpha(static_cast<unsigned char>(literal[at - 1])) == 0;
}

TEST(Sources, NameNoMetric) {
  const std::filesystem::path root = CLGAUGE_SOURCE_DIR "/src";
  std::size_t literals = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator(root)) {
    // The vendors' published tables are data about rows.
    if (file.is_directory() || file.path().parent_path() == root / "vendors") continue;
    for (const std::string& literal : literalsOf(readFile(file.path()))) {
      ++literals;
      for (const Metric& metric : catalogue()) {
        EXPECT_FALSE(names(literal, metric.name)) << file.path() << " has " << literal;
      }
    }
  }
  EXPECT_GT(literals, 1000U);
}

TEST(Catalogue, EveryMetricWithAPeakDeclaresItsPassMark) {
  for (const Metric& metric : catalogue()) {
    const bool hasPeak =
        metric.limitedBy != Resource::None ||
        std::any_of(metric.rows.begin(), metric.rows.end(),
                    [](const RowSpec& row) { return row.limitedBy != Resource::None; });
    EXPECT_TRUE(!hasPeak || metric.traits.passMark)
        << metric.name << " needs PassMark or NoPassMark";
  }
}

}  // namespace
}  // namespace clgauge::test
