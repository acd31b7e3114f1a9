#include "results/result_reader.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <zlib.h>

#include "common/errors.hpp"
#include "common/text_file.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view kFile = R"({
"context": {"clgauge_format": "1", "num_cpus": 2, "caches": [{"size": 1}], "device_name": "a\u001bb"},
"benchmarks": [
 {"name": "bw", "run_type": "iteration", "real_time": 30, "time_unit": "ns", "unit": "GB/s",
  "bytes_per_second": 1e9, "label": "L", "variant": "V", "peak": 4, "peak_kind": "hardware"},
 {"name": "wait", "real_time": 2500, "time_unit": "ns", "unit": "us", "cycles": 7},
 {"name": "bw", "run_type": "iteration", "real_time": 10, "time_unit": "ns", "unit": "GB/s",
  "bytes_per_second": 3e9, "throttled": "power"},
 {"name": "bw_cv", "run_name": "bw", "run_type": "aggregate", "aggregate_name": "cv",
  "real_time": 0.7, "time_unit": "ns", "bytes_per_second": 0.7}],
"summary": {"size": {"value": 48, "unit": "KiB", "row": "wait", "derived": true}},
"omitted": [{"name": "dp", "status": "unsupported", "reason": "no fp64"}],
"complete": true})";

auto refuses(const std::string& cause) {
  return ThrowsMessage<InputError>(AllOf(HasSubstr("x.json"), HasSubstr(cause)));
}

TEST(ResultReader, ReadsEveryPartOfAFile) {
  const Result result = parseResult(kFile, "x.json");
  EXPECT_EQ(result.fact("num_cpus"), "2");
  EXPECT_EQ(result.fact("device_name"), "a\uFFFDb");
  ASSERT_EQ(result.rows.size(), 2U);
  const Row& rate = result.rows[0];
  EXPECT_THAT(rate.samples, ElementsAre(DoubleEq(1), DoubleEq(3)));
  EXPECT_DOUBLE_EQ(rate.median, 2);
  EXPECT_NEAR(rate.cv, 0.7071, 1e-4);
  EXPECT_DOUBLE_EQ(rate.realTime, 20);
  EXPECT_EQ(rate.label + rate.variant + rate.throttled, "LVpower");
  EXPECT_EQ(rate.peak.value_or(Peak()).kind, PeakKind::Hardware);
  EXPECT_DOUBLE_EQ(result.rows[1].median, 2.5);
  EXPECT_EQ(result.rows[1].cycles, 7);
  EXPECT_TRUE(result.summary.at(0).derived);
  EXPECT_EQ(result.summary.at(0).unit, units::kKibibytes);
  EXPECT_EQ(result.omitted.at(0).status, OmissionStatus::Unsupported);
  EXPECT_TRUE(result.complete);
}

TEST(ResultReader, ReadsAggregatesOnly) {
  const auto aggregate = [](const char* name, double rate) {
    return nlohmann::json{{"run_name", "maxspflops"}, {"run_type", "aggregate"},
                          {"aggregate_name", name},   {"repetitions", 9},
                          {"real_time", 5},           {"items_per_second", rate}};
  };
  const nlohmann::json file = {
      {"context", {{"clgauge_format", "1"}}},
      {"benchmarks", {aggregate("mean", 4e9), aggregate("median", 5e9), aggregate("stddev", 1e9)}}};
  const Row row = parseResult(file.dump(), "x.json").rows.at(0);
  EXPECT_EQ(row.unit, units::kGFlops);
  EXPECT_DOUBLE_EQ(row.median, 5);
  EXPECT_DOUBLE_EQ(row.cv, 0.25);
  EXPECT_EQ(row.repetitions, 9U);
  EXPECT_TRUE(row.samples.empty());
}

TEST(ResultReader, ReadsAPlainFileByTimeWhateverTheLibraryWrote) {
  const Result result = parseResult(
      R"({"context": {}, "benchmarks": [
      {"name": "a", "real_time": 2, "time_unit": "s", "bytes_per_second": 1, "x": -Infinity,
       "y": NaN, "label": "NaN \")"
      "\x01\xFF"
      R"("},
      {"name": "a_BigO", "run_name": "fit", "run_type": "aggregate", "big_o": "N"},
      {"name": "b", "real_time": 1},
      {"name": "b", "real_time": 0, "error_occurred": true, "error_message": "broke"},
      {"name": "c", "real_time": 0, "skipped": true, "skip_message": "no"}]})",
      "x.json");
  ASSERT_EQ(result.rows.size(), 1U);
  EXPECT_EQ(result.rows[0].unit, units::kMilliseconds);
  EXPECT_DOUBLE_EQ(result.rows[0].median, 2000);
  EXPECT_EQ(result.rows[0].label, "NaN \"\uFFFD\uFFFD");
  ASSERT_EQ(result.omitted.size(), 2U);
  EXPECT_EQ(result.omitted[0].reason, "broke");
  EXPECT_EQ(result.omitted[1].status, OmissionStatus::Unsupported);
  EXPECT_TRUE(result.complete);
}

Result plainFile(const std::string& entries) {
  return parseResult(R"({"context": {}, "benchmarks": [)" + entries + "]}", "x.json");
}

// Entries as the library wrote them until 2018: a name, a time and the iterations.
Result oldFile(const std::vector<std::tuple<std::string, double, int>>& entries) {
  nlohmann::json list;
  for (const auto& [name, time, iterations] : entries) {
    list.push_back({{"name", name}, {"real_time", time}, {"iterations", iterations}});
  }
  return parseResult(nlohmann::json{{"benchmarks", list}}.dump(), "x.json");
}

Words mediansOf(const Result& result) {
  Words rows;
  for (const Row& row : result.rows) rows.push_back(fmt::format("{}={}", row.name, row.median));
  return rows;
}

TEST(ResultReader, KnowsAggregatesThatOnlyTheirNamesMark) {
  EXPECT_THAT(mediansOf(oldFile({{"a", 1, 50},
                                 {"a", 3, 50},
                                 {"a_mean", 2, 50},
                                 {"a_median", 2, 50},
                                 {"a_stddev", 1, 50},
                                 {"a_max", 3, 50},
                                 {"a_wide", 7, 50},
                                 {"a_wide", 7, 50},
                                 {"a_wide_mean", 7, 50},
                                 {"a_wide_stddev", 0, 0}})),
              ElementsAre("a=2", "a_wide=7"));
  const Result aggregatesOnly = oldFile({{"a_mean", 4, 50}, {"a_stddev", 1, 0}});
  EXPECT_THAT(mediansOf(aggregatesOnly), ElementsAre("a=4"));
  EXPECT_DOUBLE_EQ(aggregatesOnly.rows.at(0).cv, 0.25);
  EXPECT_THAT(mediansOf(oldFile({{"BM_mean", 4, 900}, {"BM_stddev", 9, 400}})),
              ElementsAre("BM_mean=4", "BM_stddev=9"));
  EXPECT_THAT(mediansOf(plainFile(R"({"name": "a_mean", "run_type": "aggregate", "real_time": 5},
                                     {"name": "a_stddev", "run_type": "aggregate", "real_time": 1})")),
              ElementsAre("a=5"));
}

TEST(ResultReader, KeepsTwoBenchmarksOfOneNameApart) {
  for (const char* key : {"family_index", "per_family_instance_index"}) {
    nlohmann::json entry = {{"name", "a"}, {"real_time", 1}, {"family_index", 0}};
    const std::string first = entry.dump();
    entry.update({{key, 1}, {"real_time", 9}});
    EXPECT_THAT(mediansOf(plainFile(fmt::format("{0},{1},{0}", first, entry.dump()))),
                ElementsAre("a=1", "a (2)=9"));
  }
  EXPECT_THAT(mediansOf(oldFile({{"a", 1, 5},
                                 {"a", 1, 5},
                                 {"a_mean", 1, 5},
                                 {"a_stddev", 0, 0},
                                 {"a", 9, 5},
                                 {"a", 9, 5},
                                 {"a_mean", 9, 5},
                                 {"a_stddev", 0, 0}})),
              ElementsAre("a=1", "a (2)=9"));
  const Result oneFailed = plainFile(R"({"name": "a", "repetition_index": 0, "real_time": 1},
      {"name": "a", "repetition_index": 0, "error_occurred": true})");
  EXPECT_THAT(mediansOf(oneFailed), ElementsAre("a=1"));
  EXPECT_EQ(oneFailed.omitted.at(0).name, "a (2)");
}

TEST(ResultReader, ReadsWhatOldVersionsWroteThatIsNotJson) {
  const Result result = parseResult(R"json({"context": {"executable": "C:\users\bench.exe"},
      "benchmarks": [{"name": "a", "real_time": 1, "x": inf, "y": -nan, "z": -nan(ind), "n": null}]})json",
                                    "x.json");
  EXPECT_EQ(result.fact("executable"), R"(C:\users\bench.exe)");
  EXPECT_THAT(mediansOf(result), ElementsAre("a=1"));
}

TEST(ResultReader, LeavesOutOnlyTheOddEntries) {
  const Result result = plainFile(R"({"name": "bad", "real_time": -1}, {"real_time": 1},
      {"name": "good", "real_time": 2},
      {"run_name": "tail", "run_type": "aggregate", "aggregate_name": "p99", "real_time": 3})");
  EXPECT_THAT(mediansOf(result), ElementsAre("good=2"));
  Words odd;
  for (const OddEntry& entry : result.oddEntries) odd.push_back(entry.name);
  EXPECT_THAT(odd, ElementsAre("benchmarks", "bad", "tail"));
}

TEST(ResultReader, KeepsCountersForEachRepetitionWhereTheyVary) {
  const Result result = plainFile(R"(
      {"name": "a", "real_time": 1, "iterations": 4, "watts": 300, "clock": 1980, "once": 5},
      {"name": "a", "real_time": 1, "iterations": 4, "watts": 280, "clock": 1980},
      {"run_name": "a", "run_type": "aggregate", "aggregate_name": "cv", "watts": 0.1})");
  const decltype(Row::counters) expected = {
      {"clock", {1980}}, {"once", {5}}, {"watts", {300, 280}}};
  EXPECT_EQ(result.rows.at(0).counters, expected);
}

TEST(ResultReader, NamesTheFileAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {" \r\n", "empty"},
      {"name,time\n", "not JSON"},
      {"{\"benchmarks\": \"\xF0", "cut off"},
      {"[1]", "not a JSON object"},
      {R"({"name": "package"})", "no \"benchmarks\""},
      {"{\n\"benchmarks\": [],\n oops}", "line 3"},
      {R"({"benchmarks": [{}], "context": {"clgauge_format": "2"}})", "newer release"},
      {R"({"benchmarks": [{"name": "a", "real_time": NaN}]})", "'a' has no usable \"real_time\""},
      {R"({"benchmarks": [{"name": "a", "real_time": -1}]})", "real_time"},
      {R"({"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "GB/s"}]})", "time_unit"},
      {R"({"benchmarks": [{"name": "a", "real_time": 99e308}]})", "real_time"},
      {std::string(R"({"benchmarks": []})") + '\0' + "more", "line 1"},
      {R"({"benchmarks": [], "omitted": 3})", "not a list"},
      {R"({"benchmarks": )" + std::string(64, '['), "64 levels"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { parseResult(bad.first, "x.json"); }, refuses(bad.second)) << bad.first;
  }
}

TEST(ResultReader, KnowsAFileCutOffAnywhere) {
  for (std::size_t size = 1; size < kFile.size(); ++size) {
    ASSERT_THAT([&] { parseResult(kFile.substr(0, size), "x.json"); }, refuses("cut off")) << size;
  }
}

TEST(TextFile, DecodesWhatWindowsWrites) {
  const std::string text = "a\u00E9\u20AC\U0001F600";
  const std::string little = "a\0\xE9\0\xAC\x20\x3D\xD8\0\xDE"s;
  const std::string big = "\0a\0\xE9\x20\xAC\xD8\x3D\xDE\0"s;
  for (const auto& bytes :
       {text, "\xEF\xBB\xBF" + text, little, big, "\xFF\xFE" + little, "\xFE\xFF" + big}) {
    EXPECT_EQ(decodeText(bytes), text);
  }
}

TEST(TextFile, RefusesWhatItCannotRead) {
  const TemporaryFolder folder;
  const auto path = folder.path() / "x.json";
  EXPECT_THAT([&] { readResult(path); }, refuses("No such file"));
  writeFile(path, "");
  std::filesystem::resize_file(path, kMostResultBytes + 1);
  EXPECT_THAT([&] { readResult(path); }, refuses("larger than 256 MiB"));
  EXPECT_THAT([&] { readResult(folder.path()); }, ThrowsMessage<InputError>(HasSubstr("folder")));
  EXPECT_THAT([] { readTextFile("/dev/zero", kMiB); },
              ThrowsMessage<InputError>(HasSubstr("larger than 1 MiB")));
}

TEST(ResultReader, FindsTheResultFilesOfAFolder) {
  const TemporaryFolder folder;
  const auto& root = folder.path();
  EXPECT_THROW(resultFilesIn({root}), InputError);
  for (const char* name :
       {"10.json.gz", "2.JSON", ".c.json", "notes.txt", "d.json/e.json.xz", ".git/f.json"}) {
    writeFile(root / name, "");
  }
  std::filesystem::create_directory_symlink(root, root / "loop");
  EXPECT_THAT(resultFilesIn({root, "pipe"}),
              ElementsAre(root / "2.JSON", root / "10.json.gz", root / "d.json/e.json.xz", "pipe"));
}

TEST(ResultReader, UnpacksGzipAndLimitsWhatComesOut) {
  const TemporaryFolder folder;
  const auto path = folder.path() / "x.json.gz";
  gzFile packed = gzopen(path.c_str(), "wb");
  gzputs(packed, (std::string(kFile) + std::string(2 * kMiB, ' ')).c_str());
  gzclose(packed);
  EXPECT_EQ(readResult(path).rows.size(), 2U);
  EXPECT_THROW(readTextFile(path, kMiB), InputError);
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - 4);
  EXPECT_THAT([&] { readResult(path); }, refuses("cut off"));
}

TEST(ResultReader, ReadsCodesAndGivesThemToReleasedSentences) {
  const auto read = [](const std::string& code, const std::string& more) {
    return parseResult(
        fmt::format(
            R"({{"context": {{"clgauge_format": "1", "warnings": "a | an allocation failed (X"}},
                        "benchmarks": [], "complete": true {},
                        "omitted": [{{"name": "r", "reason": "not tried, since it died" {}}}]}})",
            more, code),
        "x.json");
  };
  const Result released = read("", "");
  EXPECT_EQ(released.omitted.at(0).code, ReasonCode::NotTried);
  EXPECT_EQ(released.warnings.at(1).code, WarningCode::RefusedMemory);
  EXPECT_FALSE(released.requested);
  const Result coded =
      read(R"(, "code": "hung")",
           R"(, "warnings": [{"code": "new", "text": "a | b"}], "requested": ["r"])");
  EXPECT_EQ(coded.omitted.at(0).code, ReasonCode::Hung);
  ASSERT_EQ(coded.warnings.size(), 1U);
  EXPECT_EQ(coded.warnings[0].code, WarningCode::Other);
  EXPECT_EQ(coded.requested, Words{"r"});
}

}  // namespace
}  // namespace clgauge::test
