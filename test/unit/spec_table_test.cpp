#include "tables/spec_table.hpp"

#include <gmock/gmock.h>

#include <random>

#include "common/errors.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

using testing::HasSubstr;

const std::map<std::string, Unit> kMetrics = {
    {"gmem_readbw", units::kGBps},    {"maxspflops", units::kGFlops},
    {"maxintops", units::kGOps},      {"op_add", units::kGOps},
    {"op_cast", units::kGOps},        {"ocl_queue", units::kMicroseconds},
    {"bspeed_download", units::kGBps}};
const std::string kHeader = "metric,type,peak,unit\n";

SpecTable parse(const std::string& text) {
  return parseSpecTable(text, "dir/t.csv", TableKind::Peaks, kMetrics);
}

// -1 where there is no peak.
double peakOf(const SpecTable& table, const std::string& row, const std::string& device = "Card",
              std::optional<double> cyclesPerSecond = 1e9) {
  const RowName name = RowName::parse(row);
  const auto peak = table.peakFor(name, device, kMetrics.at(name.metric), cyclesPerSecond);
  return peak ? peak->value : -1;
}

template <typename Action>
std::string errorOf(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(SpecTable, GivesAUserPeakInTheRowsUnit) {
  const auto table = parse(kHeader + "maxspflops,,5.2,TFLOP/s\n");
  const auto peak = table.peakFor(RowName::parse("maxspflops/width:4"), "Card", units::kGFlops, {});
  ASSERT_TRUE(peak);
  EXPECT_DOUBLE_EQ(peak->value, 5200);
  EXPECT_EQ(peak->kind, PeakKind::User);
  EXPECT_EQ(peak->source, "t.csv");
  EXPECT_EQ(peakOf(table, "gmem_readbw/width:4"), -1);
}

TEST(SpecTable, ReadsEveryFormAsTheCleanOne) {
  for (const char* text : {
           "metric,type,peak,unit\ngmem_readbw,,3.352,TB/s",
           "UNIT;Peak ;Metric\r\nGB/S;3.352,0;GMEM_READBW\r\n;;\r\n",
           "metric\tpeak\tunit\rgmem_readbw\t3\u202F352\tGBytes/sec\r",
           "metric;peak;unit\ngmem_readbw;3\240352;GB/s\n",
           "sep=;\nPeak\n\"open\n;;\nmetric;peak;unit\n;-;\nMemory;;\ngmem_readbw;3'352;gb/s\n",
           "metric,peak,unit\ngmem_readbw,\"3,352\",GB/s\nmaxspflops,5.2,TFLOPS\n",
           "metric;peak;unit\ngmem_readbw;3,352;TB/s\nmaxspflops;5,2;teraFLOPS\n",
           "metric;peak;unit\ngmem_readbw;3.352;GB/s\nmaxspflops;0,520;PFLOP/s\n",
           "metric;peak;unit\ngmem_readbw;3,352E+03;GB/s\n",
           "```\n| **Metric** | Peak |\n|:--|--:|\n| `gmem_readbw` | 3352 GB/s |\n```\n",
           "metric,Peak (GB/s),note\n# a, b\ngmem_readbw, \"6704/2\" ,\"a\nb, \"\"c\"\"\"\n",
           "metric,peak (GB/s),year\nTable 2\nH100 (80 GB)\ngmem_readbw,3352,2024\n",
           "metric,peak (GB/s),page\ngmem_readbw,3352,120\n# or 3 TB/s\n",
           "metric,peak (GB/s),GPU clock,source\ngmem_readbw,3352,1980,NVIDIA\n",
           "metric       type  peak  unit\ngmem_readbw        3352  GB/s  \n",
           "metric,peak,unit\ngmem_readbw,\uFF13\uFF13\uFF15\uFF12,\uFF27B/s.\n",
           "metric,peak,unit\ngmem_readbw,26816,Gbit/s\nmetric,peak,unit\ngmem_readbw,3352,GBps\n",
       }) {
    EXPECT_DOUBLE_EQ(peakOf(parse(text), "gmem_readbw/width:4"), 3352) << text;
  }
}

TEST(SpecTable, ConvertsUnits) {
  const auto peak = [](const std::string& metric, const std::string& cells) {
    return peakOf(parse(kHeader + metric + ",," + cells), metric);
  };
  EXPECT_DOUBLE_EQ(peak("gmem_readbw", "1,GiB/s"), 1.073741824);
  EXPECT_DOUBLE_EQ(peak("gmem_readbw", "500,mb/s"), 0.5);
  EXPECT_DOUBLE_EQ(peak("maxintops", "2,TOPS"), 2000);
  EXPECT_DOUBLE_EQ(peak("ocl_queue", "2,MS"), 2000);
  EXPECT_DOUBLE_EQ(peak("ocl_queue", "7,\u00B5s"), 7);
  EXPECT_DOUBLE_EQ(peak("ocl_queue", "7,\xB5s"), 7);
  EXPECT_DOUBLE_EQ(peak("op_add", "18 2/7,element/cycle"), 128.0 / 7);
  EXPECT_DOUBLE_EQ(peak("op_add", "1 024/7,per cycle"), 1024.0 / 7);
}

TEST(SpecTable, PerCycleNeedsAClockAndCountsAMultiplyAddOnce) {
  auto table = parse(kHeader +
                     "maxspflops,,128,per_cycle\nmaxintops,int,64,per_cycle\n"
                     "op_add,float,128/7,per_cycle\ngmem_readbw,,128,per_cycle\n");
  table.lines.at(1).multiplyAdds = true;
  const double h100 = 132 * 1980e6;
  EXPECT_NEAR(peakOf(table, "maxspflops", "", h100), 66908, 1);
  EXPECT_NEAR(peakOf(table, "maxintops/type:int", "", h100), 33454, 1);
  EXPECT_NEAR(peakOf(table, "gmem_readbw", "", h100), 33454, 1);
  EXPECT_DOUBLE_EQ(peakOf(table, "op_add/type:float", "", 7e9), 128);
  EXPECT_EQ(peakOf(table, "maxspflops", "", std::nullopt), -1);
}

TEST(SpecTable, TheMostSpecificLineWins) {
  const auto table = parse(
      "metric,type,params,device,peak,unit\n"
      "op_cast,,to:half/from:float,,4,GOP/s\nop_cast,,,h100 pcie,3,GOP/s\n"
      "op_cast,,,**H100**.,2,GOP/s\nop_cast,,,,1,GOP/s\nop_add,Float,,,5,GOP/s\n"
      "bspeed_download/pinned:1/manual_time,,bytes = 4 KiB,,6,GB/s\n");
  EXPECT_EQ(peakOf(table, "op_cast/from:int/to:half", "A100"), 1);
  EXPECT_EQ(peakOf(table, "op_cast/from:int/to:half", "NVIDIA H100 80GB"), 2);
  EXPECT_EQ(peakOf(table, "op_cast/from:int/to:half", "NVIDIA H100 PCIe"), 3);
  EXPECT_EQ(peakOf(table, "op_cast/from:float/to:half", "NVIDIA H100 PCIe"), 4);
  EXPECT_EQ(peakOf(table, "op_add/type:float"), 5);
  EXPECT_EQ(peakOf(table, "op_add/type:int"), -1);
  EXPECT_EQ(peakOf(table, "bspeed_download/bytes:4096/pinned:1"), 6);
  EXPECT_EQ(peakOf(table, "bspeed_download/bytes:4096/pinned:0"), -1);
}

TEST(SpecTable, NumbersInQuotesOrAfterABlankAreTwoCells) {
  for (const char* cells : {"\"320\",\"289\"", "320, 289", "320.0,289"}) {
    EXPECT_EQ(
        peakOf(parse(std::string("metric,peak (GB/s),seen\ngmem_readbw,") + cells), "gmem_readbw"),
        320);
  }
}

TEST(SpecTable, MatchesADeviceByWholeWordsUnderAnyUsualHeading) {
  for (const std::string heading : {"device", "GPU", "GPUs", "Card", "GPU model", "Model", "SKU",
                                    "device_name", "Product name", "Accelerator type"}) {
    const auto table =
        parse(heading + ",metric,peak,unit\nH20,op_add,1,GOPS\n" + "A100 SXM4,op_add,2,GOPS\n");
    EXPECT_EQ(peakOf(table, "op_add", "NVIDIA H20"), 1) << heading;
    EXPECT_EQ(peakOf(table, "op_add", "NVIDIA H200"), -1) << heading;
    EXPECT_EQ(peakOf(table, "op_add", "NVIDIA A100-SXM4-80GB"), 2) << heading;
  }
}

TEST(SpecTable, ALineReplacesOnlyOneThatItNarrows) {
  const std::string lines =
      "metric,device,peak,unit\nop_add,,9,GOPS\nop_add,H100,3,GOPS\nop_add,NVIDIA,1,GOPS\n";
  const auto applying = [](const std::string& text) {
    const SpecTable table = parse(text);
    std::vector<double> values;
    for (const SpecLine* line : table.linesFor("NVIDIA H100")) values.push_back(line->value);
    return std::pair(values, peakOf(table, "op_add/type:int", "NVIDIA H100"));
  };
  using testing::ElementsAre;
  using testing::Pair;
  EXPECT_THAT(applying(lines), Pair(ElementsAre(3, 1), 3));
  EXPECT_THAT(applying(lines + "op_add,NVIDIA H100,2,GOPS"), Pair(ElementsAre(2), 2));
  EXPECT_THAT(applying(lines + "op_add/type:int,,2,GOPS"), Pair(ElementsAre(3, 1, 2), 3));
  EXPECT_THAT(applying(lines + "op_add/type:int,H100,2,GOPS"), Pair(ElementsAre(3, 1, 2), 2));
}

TEST(SpecTable, NamesTheFileLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {kHeader + "gmem_readbw,,\"3,352\",GB/s", "line 2: '3,352' is ambiguous"},
      {"metric;peak;unit\ngmem_readbw;3.352;GB/s", "write 3352 or 3.3520"},
      {"metric;peak;unit\nop_add;1,5;GOPS\nop_cast;1.5;GOPS\ngmem_readbw;3,352;GB/s",
       "line 4: '3,352' is ambiguous"},
      {kHeader + "gmem_readbw,,3,352,GB/s", "line 2: a comma splits the number"},
      {"metric,unit,peak,note\ngmem_readbw,GB/s,3,352,", "line 2: a comma splits the number"},
      {"metric,peak (GB/s),notes\ngmem_readbw,3,300", "line 2: '3,300' is ambiguous"},
      {"metric,peak (TB/s),notes\ngmem_readbw,3,3", "line 2: '3,3' is ambiguous"},
      {"metric,peak,notes\ngmem_readbw,3,300.5 GB/s", "is ambiguous"},
      {"metric peak(GB/s) notes\ngmem_readbw 3 300", "line 2: '3 300' is ambiguous"},
      {kHeader + "op_add,,1,GOPS\ngmem_read 3.3 TB/s", "line 3: 'gmem_read 3.3 TB/s' has no peak"},
      {kHeader + "op_add,,1,GOPS\nMemory: 3300GB/s", "line 3: "},
      {kHeader + "op_add,,1,GOPS\nT4 maxspflop 8000", "line 3: "},
      {kHeader + "op_add,,1,GOPS\n,,3300,", "line 3: "},
      {"gmem_read 3.3 TB/s\n" + kHeader + "op_add,,1,GOPS", "line 1: "},
      {"Applies to,metric,peak,unit\nTesla T4,op_add,1,GOPS", "line 2: 'Tesla T4' names a device"},
      {"device,GPU,metric,peak,unit\nNVIDIA,T4,op_add,1,GOPS", "the column 'GPU' appears twice"},
      {"device,metric,peak,unit\nA100-SXM4,op_add,1,GOPS\na100 sxm4,op_add,2,GOPS", "another peak"},
      {kHeader + "gmem_readbw,,3,GB/s,x", "line 2: 'x' is past the header's last column"},
      {kHeader + "\r\ngmem_redbw,,1,GB/s",
       "line 3: unknown metric 'gmem_redbw'; did you mean 'gmem_readbw'?"},
      {kHeader + "#REF!,,1,GB/s", "line 2: unknown metric '#REF!'"},
      {kHeader + ",,1,GB/s", "line 2: the metric is missing"},
      {kHeader + "gmem_readbw,,1,TFLOP/s", "line 2: wrong unit 'TFLOP/s'; gmem_readbw is in GB/s"},
      {kHeader + "op_add,,1,GFLOP/s", "wrong unit"},
      {kHeader + "ocl_queue,,1,per_cycle", "wrong unit"},
      {kHeader + "gmem_readbw,,1,furlongs", "unknown unit 'furlongs'"},
      {kHeader + "gmem_readbw,,1,Gb/s", "bits or bytes"},
      {kHeader + "gmem_readbw,,1,", "the unit is missing"},
      {kHeader + "gmem_readbw,,1 TB/s,GB/s", "two units"},
      {kHeader + "gmem_readbw,,,GB/s", "the peak is missing"},
      {kHeader + "gmem_readbw,,NaN,GB/s", "'NaN' is not a number"},
      {kHeader + "maxspflops,,989*,TFLOPS", "'989*' is not a number"},
      {kHeader + "gmem_readbw,,1/0,GB/s", "is not a number"},
      {kHeader + "gmem_readbw,,1 2,GB/s", "is not a number"},
      {kHeader + "gmem_readbw,,-1,GB/s", "not a number above zero"},
      {kHeader + "gmem_readbw,,1,GB/s\ngmem_readbw,,2,GB/s",
       "line 3: 'gmem_readbw' has another peak on line 2"},
      {kHeader + "op_add,,1,GOPS\ngmem_readbw;;1;GB/s",
       "line 3: 'gmem_readbw;;1;GB/s' has no peak cell"},
      {kHeader + "gmem_readbw,,\"1,GB/s\n", "line 2: a quote is never closed"},
      {kHeader + "op_cast/float,,1,GOPS", "'float' is no parameter"},
      {"gmem_readbw,,1,GB/s\n" + kHeader + "op_add,,1,GOPS",
       "line 1: 'gmem_readbw' stands above the header"},
      {kHeader, "no peak below the header"},
      {"metric,type,limit,unit\n", "line 1: the header has no 'peak' column"},
      {"metric,peak,peak,unit\n", "line 1: the column 'peak' appears twice"},
      {"gmem_readbw,,1,GB/s\n", "no header"},
      {"PK\x03\x04", "save the sheet as CSV"},
      {" \n", "empty"},
  };
  for (const auto& example : cases) {
    EXPECT_THAT(errorOf([&] { parse(example.first); }),
                testing::AllOf(testing::StartsWith("dir/t.csv: "), HasSubstr(example.second)));
  }
}

TEST(SpecTable, RefusesALineThatCoversNoKnownRow) {
  const std::vector<RowName> rows = {RowName::parse("op_add/type:float"),
                                     RowName::parse("op_add/type:int"),
                                     RowName::parse("maxspflops/width:1")};
  const auto verdict = [&](const std::string& line) {
    return errorOf([&] { parse(kHeader + line).requireKnownRows(rows); });
  };
  EXPECT_EQ(verdict("op_add,int,1,GOPS"), "no error");
  EXPECT_THAT(verdict("op_add,fp32,1,GOPS"),
              HasSubstr("line 2: op_add has no type 'fp32'; choose from float, int"));
  EXPECT_THAT(verdict("maxspflops,half,1,GFLOPS"), HasSubstr("maxspflops has no 'type'"));
}

TEST(SpecTable, ReadsUtf16AndRefusesAHugeFile) {
  const TemporaryFolder folder;
  const auto path = std::filesystem::path(folder.path()) / "t.csv";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string("metric\tlimit\tunit\r\nocl_queue\t9\t\xB5s\r\n")) {
    utf16 += {letter, '\0'};
  }
  writeFile(path, utf16);
  EXPECT_EQ(peakOf(readSpecTable(path, TableKind::Limits, kMetrics), "ocl_queue"), 9);
  std::filesystem::resize_file(path, 11'000'000);
  EXPECT_THAT(errorOf([&] { readSpecTable(path, TableKind::Limits, kMetrics); }),
              HasSubstr("10 MiB"));
}

// `tenths` / 10 with one decimal, which settles the file's decimal mark.
std::string spelled(unsigned tenths, char decimalMark, const std::string& thousandsMark) {
  std::string text = std::to_string(tenths / 10);
  for (auto at = text.size(); at > 3; at -= 3) text.insert(at - 3, thousandsMark);
  return text + decimalMark + std::to_string(tenths % 10);
}

TEST(SpecTableProperty, AnyDialectGivesTheSameValue) {
  std::mt19937 random(4);
  const auto oneOf = [&](const Words& choices) { return choices[random() % choices.size()]; };
  for (int round = 0; round < 500; ++round) {
    const unsigned tenths = 1 + random() % (10U << (random() % 24));
    const char decimalMark = random() % 2 == 0 ? '.' : ',';
    const std::string thousands = oneOf({"", " ", "\u00A0", "'", decimalMark == '.' ? "," : "."});
    std::vector<Words> columns = {
        {oneOf({"metric", "METRIC"}), oneOf({"gmem_readbw", "Gmem_ReadBW"})},
        {oneOf({"peak", " Peak "}), spelled(tenths, decimalMark, thousands)},
        {"unit", oneOf({"GB/s", "gb/s", "GB / sec"})},
        {"type", ""},
        {"remarks", "a, b; c"}};
    std::shuffle(columns.begin(), columns.end(), random);
    const std::string separator = oneOf({",", ";", "\t", "|"});
    const std::string lineEnd = oneOf({"\n", "\r\n", "\r", "\n\n"});
    std::string text = oneOf({"", "\uFEFF", "Peak; by metric, 2026" + lineEnd});
    for (const int line : {0, 1}) {
      for (const Words& column : columns) {
        const bool quoted = column[line].find(separator) != std::string::npos || random() % 4 == 0;
        text += (quoted ? '"' + column[line] + '"' : column[line]) + separator;
      }
      text += lineEnd;
    }
    EXPECT_DOUBLE_EQ(peakOf(parse(text), "gmem_readbw"), tenths / 10.0) << text;
  }
}

}  // namespace
}  // namespace clgauge::test
