#include "analysis/check/check.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "common/text.hpp"
#include "common/timestamp.hpp"
#include "metric/headlines.hpp"
#include "render/check_output.hpp"
#include "support/run.hpp"

namespace clgauge::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

struct Figure {
  std::string key;
  double value;
  Unit unit = units::kGBps;
  double peak = 0;
};

Result resultOf(const std::vector<Figure>& figures, PeakKind kind = PeakKind::Hardware) {
  Result result{.context = {{"host_name", "node"},
                            {"device_name", "NVIDIA H100"},
                            {"device_type", "GPU"},
                            {"driver_version", "580"}},
                .complete = true};
  for (const Figure& figure : figures) {
    const std::string row = figure.key + "/width:4/manual_time";
    result.rows.push_back({.name = row, .unit = figure.unit, .median = figure.value});
    result.summary.push_back({figure.key, figure.value, figure.unit, row});
    if (figure.peak > 0) result.summary.back().peak = Peak{figure.peak, kind, "NVML"};
  }
  for (const Metric& metric : catalogue()) {
    if (result.findHeadline(metric.name) != nullptr) result.metrics[metric.name] = metric.traits;
  }
  return result;
}

const std::vector<Figure> kH100 = {{"gmem_readbw", 3190, units::kGBps, 3352},
                                   {"gmem_writebw", 3250, units::kGBps, 3352},
                                   {"tex_readbw", 3020, units::kGBps, 3352},
                                   {"lmem_readbw", 33100, units::kGBps, 33454},
                                   {"lmem_writebw", 33150, units::kGBps, 33454},
                                   {"bspeed_download", 55, units::kGBps, 63},
                                   {"bspeed_readback", 55, units::kGBps, 63},
                                   {"maxspflops", 66650, units::kGFlops, 66908},
                                   {"maxdpflops", 33400, units::kGFlops, 33454},
                                   {"gmem_readbw_strided", 1010, units::kGBps, 3352},
                                   {"gmem_writebw_strided", 132, units::kGBps, 3352},
                                   {"ocl_kernel", 53, units::kMilliseconds},
                                   {"ocl_queue", 5, units::kMicroseconds}};
constexpr std::size_t kH100Peaks = 9;

SpecTable tableOf(const std::string& text, TableKind kind) {
  std::map<std::string, Unit> metrics = {{"op_add", units::kGOps}};
  for (const Figure& figure : kH100) metrics.emplace(figure.key, figure.unit);
  return parseSpecTable(text, "t.csv", kind, metrics);
}

// Each result is of another card, unless it says which.
CheckReport checked(std::vector<Result> results, CheckRules rules = {}) {
  Check check(std::move(rules));
  for (Result& result : results) {
    result.context.emplace("device_uuid", fmt::format("card {}", &result - results.data()));
    check.add(result, result.fact("host_name") + ".json");
  }
  return check.report();
}

Words findingsOf(const CheckReport& report) {
  Words findings;
  for (const Finding& finding : report.findings) {
    findings.push_back(fmt::format("{} {} {}", nameOf(finding.kind),
                                   report.origins[finding.origin].host, finding.metric));
  }
  return findings;
}

Words limitMessages(const Result& result, const std::string& lines) {
  const auto table = tableOf("metric,params,device,limit,unit\n" + lines, TableKind::Limits);
  Words messages;
  for (const Finding& finding :
       checked({result},
               {.limits = table, .metricsWithHeadline = {"gmem_readbw", "maxdpflops", "ocl_queue"}})
           .findings) {
    messages.push_back(finding.message);
  }
  return messages;
}

TEST(Check, PassesAHealthyH100AndFailsEachHeadlineAtHalf) {
  const CheckReport healthy = checked({resultOf(kH100)});
  EXPECT_THAT(findingsOf(healthy), IsEmpty());
  EXPECT_THAT(healthy.notes, IsEmpty());
  EXPECT_EQ(healthy.judged.againstPeaks, kH100Peaks);
  for (std::size_t i = 0; i < kH100Peaks; ++i) {
    auto figures = kH100;
    figures[i].value /= 2;
    EXPECT_THAT(findingsOf(checked({resultOf(figures)})),
                ElementsAre("below_peak node " + figures[i].key));
  }
}

TEST(Check, PassesACardWhoseTwoDirectionsTakeTurns) {
  for (const PeakKind kind : {PeakKind::Hardware, PeakKind::Estimated}) {
    const auto findingsAt = [&](double rate) {
      return findingsOf(checked({resultOf({{"bspeed_duplex", rate, units::kGBps, 126}}, kind)}));
    };
    EXPECT_THAT(findingsAt(49), IsEmpty());
    EXPECT_THAT(findingsAt(25), ElementsAre("below_peak node bspeed_duplex"));
  }
}

TEST(Check, ASpecOverridesTheFilesPeaks) {
  const auto firePro = resultOf({{"maxspflops", 5000, units::kGFlops, 66908},
                                 {"gmem_readbw", 289},
                                 {"gmem_readbw_strided", 78}});
  const auto spec = [](const std::string& lines) {
    return CheckRules{
        .peaks = tableOf("metric,peak,unit\nmaxspflops,5.2,TFLOP/s\n" + lines, TableKind::Peaks)};
  };
  EXPECT_THAT(
      findingsOf(checked({firePro}, spec("gmem_readbw,320,GB/s\ngmem_readbw_strided,320,GB/s"))),
      IsEmpty());
  EXPECT_THAT(findingsOf(checked({firePro}, spec("gmem_readbw,640,GB/s"))),
              ElementsAre("below_peak node gmem_readbw"));
  const CheckReport past = checked({firePro}, spec("gmem_readbw,200,GB/s"));
  EXPECT_TRUE(past.passed());
  EXPECT_THAT(past.notes, ElementsAre(HasSubstr("gmem_readbw is more than 3% past its user peak")));
}

TEST(Check, AllowsForASharedCpu) {
  const auto passes = [](double gflops) {
    Result result = resultOf({{"maxspflops", gflops, units::kGFlops, 200}}, PeakKind::Estimated);
    result.context["device_type"] = "CPU";
    return checked({result}).passed();
  };
  EXPECT_TRUE(passes(50));
  EXPECT_FALSE(passes(11));
}

TEST(Check, SaysWhatItCouldNotJudge) {
  Result result =
      resultOf({{"gmem_readbw", 9000}, {"tex_readbw", 1}, {"unknown", 1, units::kGBps, 100}});
  result.rows[0].mayFitCache = true;
  const CheckReport report = checked({result});
  EXPECT_THAT(findingsOf(report), ElementsAre("unchecked node "));
  EXPECT_THAT(report.notes, ElementsAre(HasSubstr("proves nothing: gmem_readbw"),
                                        HasSubstr("no pass mark is declared for unknown"),
                                        HasSubstr("no peak is known for tex_readbw")));
}

TEST(Check, SaysOnceHowToGiveACpusMemoryAPeakAndNeverJudgesByIt) {
  Result result = resultOf({{"gmem_readbw", 20}, {"gmem_writebw", 20}, {"bspeed_download", 9}});
  result.context["device_type"] = "CPU";
  result.context["clgauge_format"] = "1";
  result.context["no_memory_peak_because"] = "it is hidden";
  completeFromCatalogue(catalogue(), result);
  EXPECT_THAT(
      checked({result}).notes,
      testing::Contains(testing::AllOf(HasSubstr("gmem_readbw, gmem_writebw, because it is hidden"),
                                       HasSubstr("global_memory,N,GB/s"))));
  EXPECT_THAT(checked({result}).notes, testing::Each(testing::Not(HasSubstr("bspeed"))));
  for (Row& row : result.rows) row.peak = Peak{400, PeakKind::Estimated, "SMBIOS", 0};
  for (Headline& headline : result.summary) headline.peak = result.rows[0].peak;
  EXPECT_THAT(findingsOf(checked({result})), testing::Each(testing::Not(HasSubstr("below_peak"))));
  EXPECT_EQ(checked({result}).judged.againstPeaks, 0U);
}

TEST(Check, FailsALowFigureThoughItMayComeFromCache) {
  Result slow = resultOf({{"gmem_readbw", 300, units::kGBps, 3352}});
  slow.rows[0].mayFitCache = true;
  EXPECT_THAT(findingsOf(checked({slow})), ElementsAre("below_peak node gmem_readbw"));
  slow.summary[0].peak.reset();
  const Result healthy = resultOf({{"gmem_readbw", 3190}});
  EXPECT_THAT(findingsOf(checked({slow, healthy, healthy, healthy})),
              ElementsAre("outlier node gmem_readbw"));
}

TEST(Check, APeaksOwnPassMarkOverridesTheMetrics) {
  Result result = resultOf({{"maxspflops", 55, units::kGFlops, 100}});
  EXPECT_FALSE(checked({result}).passed());
  result.summary[0].peak = Peak{100, PeakKind::Hardware, "", 0.5};
  EXPECT_TRUE(checked({result}).passed());
}

// A filtered run: rows at these shares of their peak, and no headline.
Result rowsAt(const std::map<std::string, double>& shares) {
  Result result = resultOf({});
  result.context["clgauge_format"] = "1";
  for (const auto& [name, share] : shares) {
    result.rows.push_back({.name = name + "/manual_time",
                           .unit = units::kGBps,
                           .median = share,
                           .peak = Peak{1, PeakKind::Hardware}});
  }
  completeFromCatalogue(catalogue(), result);
  return result;
}

TEST(Check, JudgesEachRowWhereThereIsNoHeadline) {
  const auto findingsAt = [](const std::map<std::string, double>& shares) {
    return findingsOf(checked({rowsAt(shares)}));
  };
  EXPECT_THAT(findingsAt({{"maxspflops/width:1", 0.1}}), ElementsAre("below_peak node maxspflops"));
  EXPECT_THAT(findingsAt({{"maxspflops/width:1", 0.1}, {"maxspflops/width:4", 0.9}}),
              ElementsAre("below_peak node maxspflops"));
  EXPECT_THAT(findingsAt({{"op_add/type:int", 0.1}}),
              ElementsAre("below_peak node op_add/type:int"));
  // What a healthy H100 reaches.
  EXPECT_THAT(findingsAt({{"gmem_writebw/width:16", 0.4},
                          {"lmem_conflict/stride:32", 0.03},
                          {"roofline/flops_per_byte:1", 0.05}}),
              IsEmpty());
  EXPECT_THAT(findingsAt({{"gmem_writebw/width:16", 0.04}}), testing::SizeIs(1));
  const CheckReport small = checked({rowsAt({{"bspeed_download/bytes:1024/pinned:1", 0.02}})});
  EXPECT_THAT(findingsOf(small), ElementsAre("unchecked node "));
  EXPECT_THAT(small.notes, ElementsAre(HasSubstr("no row of bspeed_download")));
}

TEST(Check, HoldsARowWithoutHeadlineAgainstItsPeers) {
  std::vector<Result> fleet(4, resultOf({{"cmem_readbw", 3190}}));
  fleet[0].summary.clear();
  EXPECT_TRUE(checked(fleet).passed());
  fleet[0].rows[0].median = 1000;
  EXPECT_THAT(findingsOf(checked(fleet)), ElementsAre("outlier node cmem_readbw"));
}

TEST(Check, FailsARunThatLostMemoryOrADriver) {
  Result result = resultOf(kH100);
  result.omitted = {{"a/bytes:9", OmissionStatus::Unsupported, "", ReasonCode::Lacking}};
  EXPECT_TRUE(checked({result}).passed());
  result.omitted[0].code = ReasonCode::RefusedMemory;
  result.context["broken_drivers"] = "libacme.so";
  EXPECT_THAT(findingsOf(checked({result})), ElementsAre("failed node ", "unchecked node a"));
  Result shrunk = resultOf(kH100);
  shrunk.warnings = {{WarningCode::Drift}, {WarningCode::RefusedMemory}};
  EXPECT_THAT(findingsOf(checked({shrunk})), ElementsAre("unchecked node "));
}

TEST(Check, FailsADeviceThatASpecDoesNotCoverIfNothingElseJudgesIt) {
  const CheckRules rules{
      .peaks = tableOf("metric,device,peak,unit\ngmem_readbw,A100,2,TB/s", TableKind::Peaks)};
  EXPECT_TRUE(checked({resultOf(kH100)}, rules).passed());
  EXPECT_THAT(findingsOf(checked({resultOf({{"gmem_readbw", 22}})}, rules)),
              ElementsAre("unchecked node "));
}

Result cardOf(const std::string& host, const std::string& uuid, const Context& facts = {}) {
  Result result = resultOf(kH100);
  result.context["host_name"] = host;
  result.context["device_uuid"] = uuid;
  for (const auto& [key, value] : facts) result.context[key] = value;
  return result;
}

TEST(CheckHosts, CountDevicesAndNotFiles) {
  std::vector<Result> results = {cardOf("a", "1"), cardOf("a", "2"), cardOf("b", "3")};
  EXPECT_TRUE(checked(results).passed());
  EXPECT_THAT(checked(results).notes, ElementsAre(HasSubstr("1 on b, against 2 on a")));
  results.push_back(cardOf("b", "3", {{"device_selector", "2:0"}}));
  results.push_back(cardOf("b", "4", {{"device_type", "CPU"}}));
  const CheckReport report = checked(results, {.devicesOnEachHost = 2});
  EXPECT_THAT(findingsOf(report), ElementsAre("missing_device b "));
  EXPECT_EQ(parseStrictJson(checkAsJson(report))["findings"][0]["device_uuid"], "");
  results.push_back(cardOf("b", "5"));
  EXPECT_TRUE(checked(results, {.devicesOnEachHost = 2}).passed());
}

TEST(CheckAge, FailsAResultThatIsOldOrOfUnknownAge) {
  const CheckRules rules{.maxAgeSeconds = 3600,
                         .now = parseTimestamp("2026-03-01T12:00:00+00:00").value_or(0)};
  const Result fresh = cardOf("a", "1", {{"date", "2026-03-01T06:30:00-05:00"}});
  EXPECT_TRUE(checked({fresh}, rules).passed());
  for (const char* date : {"2026-03-01T11:30:00+01:00", "2026-04-01T12:00:00+00:00", "soon"}) {
    EXPECT_THAT(findingsOf(checked({cardOf("b", "2", {{"date", date}})}, rules)),
                ElementsAre("stale b "))
        << date;
  }
  const Result old = cardOf("b", "2", {{"date", "2026-02-01T12:00:00+00:00"}});
  EXPECT_THAT(checked({fresh, old}).notes, testing::Contains(HasSubstr("newest result: b;")));
}

TEST(Check, FailsAFailedRowAndAnUnfinishedOrEmptyRun) {
  Result result = resultOf({});
  result.omitted = {{"maxdpflops/width:1/manual_time", OmissionStatus::Unsupported, "no fp64"}};
  EXPECT_THAT(findingsOf(checked({result})), ElementsAre("incomplete node "));
  result.summary = resultOf(kH100).summary;
  result.metrics = resultOf(kH100).metrics;
  EXPECT_TRUE(checked({result}).passed());
  result.omitted.push_back({"tex_readbw/width:4/manual_time", OmissionStatus::Failed, "bad sum"});
  result.complete = false;
  EXPECT_THAT(findingsOf(checked({result})),
              ElementsAre("failed node tex_readbw", "incomplete node "));
}

TEST(CheckLimits, AreFloorsForRatesAndCeilingsForTimes) {
  const Result result = resultOf(kH100);
  EXPECT_THAT(limitMessages(result, "gmem_readbw,,,3.19,TB/s\nocl_queue,,,5000,ns"), IsEmpty());
  EXPECT_THAT(limitMessages(result, "gmem_readbw,,,3.2,TB/s\nocl_queue,,,4,us"),
              ElementsAre("gmem_readbw is 3,190 GB/s, below the limit of 3,200 GB/s",
                          "ocl_queue is 5.000 us, above the limit of 4.000 us"));
}

TEST(CheckLimits, FollowTheDeviceAndTheRows) {
  Result result = resultOf(kH100);
  result.rows.push_back(
      {.name = "gmem_readbw/width:1/manual_time", .unit = units::kGBps, .median = 2000});
  EXPECT_THAT(
      limitMessages(result,
                    "gmem_readbw,,h100,3000,GB/s\ngmem_readbw,,,4000,GB/s\nocl_queue,,A100,1,us"),
      IsEmpty());
  EXPECT_THAT(limitMessages(result, "gmem_readbw,width:1,,3000,GB/s"),
              ElementsAre(HasSubstr("gmem_readbw/width:1 is 2,000")));
  const auto others = tableOf("metric,device,limit,unit\nocl_queue,A100,1,us", TableKind::Limits);
  const CheckReport report = checked({result}, {.limits = others});
  EXPECT_THAT(findingsOf(report), ElementsAre("unchecked node "));
  EXPECT_THAT(report.notes, ElementsAre("t.csv: line 2: no result is of a device named 'a100'"));
}

TEST(CheckLimits, FailWithoutAMeasurement) {
  Result result = resultOf({{"gmem_readbw", 3190}});
  result.omitted = {{"maxdpflops/width:1/manual_time", OmissionStatus::Unsupported, "no fp64"}};
  EXPECT_THAT(limitMessages(result, "maxdpflops,,,1,GFLOP/s\nocl_queue,,,9,us"),
              ElementsAre(HasSubstr("unsupported (no fp64)"), HasSubstr("did not include it")));
  result.summary.clear();
  EXPECT_THAT(limitMessages(result, "gmem_readbw,,,1,GB/s"), ElementsAre(HasSubstr("headline")));
}

TEST(CheckLimits, PerCycleUsesTheMeasuredClock) {
  Result result = resultOf({});
  result.rows = {{.name = "op_add/type:float/manual_time", .unit = units::kGOps, .median = 250}};
  EXPECT_THAT(limitMessages(result, "op_add,,,120,per_cycle"), ElementsAre(HasSubstr("no clock")));
  result.context.insert({{"measured_clock_mhz", "1000"}, {"compute_units", "2"}});
  EXPECT_THAT(limitMessages(result, "op_add,,,120,per_cycle"), IsEmpty());
  EXPECT_THAT(limitMessages(result, "op_add,,,128,per_cycle"),
              ElementsAre(HasSubstr("limit of 256.0")));

  // The clock had fallen by the time of this row.
  result.rows[0].perCycle = 130;
  EXPECT_THAT(limitMessages(result, "op_add,,,128,per_cycle"), IsEmpty());
  EXPECT_THAT(limitMessages(result, "op_add,,,131,per_cycle"), testing::SizeIs(1));
}

// Healthy devices. Rates vary by `noise`; host latencies by 25%, and one in fifty is half as long
// again.
std::vector<Result> fleetOf(std::size_t count, double noise, std::mt19937& random) {
  std::normal_distribution<double> normal;
  std::vector<Result> fleet;
  for (std::size_t i = 0; i < count; ++i) {
    auto figures = kH100;
    for (Figure& figure : figures) {
      figure.peak = 0;
      const bool isRate = figure.unit.isRate();
      figure.value *= std::exp(normal(random) * (isRate ? noise : 0.25));
      if (!isRate && random() % 50 == 0) figure.value *= 1.5;
    }
    fleet.push_back(resultOf(figures));
    fleet.back().context["host_name"] = fmt::format("n{}", i);
  }
  return fleet;
}

TEST(CheckFleet, FindsOnlyTheSlowCardsAmongAThousand) {
  std::mt19937 random(1);
  for (const double noise : {0.003, 0.03}) {
    auto fleet = fleetOf(1000, noise, random);
    EXPECT_THAT(findingsOf(checked(fleet)), IsEmpty()) << noise;
    fleet[7].summary[0].value *= 0.93 - 7 * noise;
    fleet[8].summary[0].value *= 2;
    fleet[9].summary.back().value *= 20;
    EXPECT_THAT(findingsOf(checked(fleet)),
                ElementsAre("outlier n7 gmem_readbw", "outlier n9 ocl_queue"));
  }
}

TEST(CheckFleet, SmallHealthyFleetsRarelyRaiseAnAlarm) {
  std::mt19937 random(2);
  int alarms = 0;
  for (const std::size_t count : {3, 4, 5, 8, 16}) {
    for (int round = 0; round < 40; ++round) {
      alarms += checked(fleetOf(count, 0.01, random)).passed() ? 0 : 1;
    }
  }
  EXPECT_LE(alarms, 4);
}

TEST(CheckFleet, NoSpreadDoesNotMakeATrifleAnOutlier) {
  std::vector<Result> fleet(3, resultOf(kH100));
  fleet[0].summary[0].value *= 0.97;
  fleet[0].summary.back().value *= 2.2;
  EXPECT_TRUE(checked(fleet).passed());
  fleet[0].summary[0].value *= 0.93;
  EXPECT_THAT(findingsOf(checked(fleet)), ElementsAre("outlier node gmem_readbw"));
  fleet.pop_back();
  EXPECT_TRUE(checked(fleet).passed());
  EXPECT_THAT(checked(fleet).notes, ElementsAre(HasSubstr("takes 3 devices")));
}

TEST(CheckFleet, ManySlowCardsDoNotHideEachOther) {
  std::mt19937 random(3);
  auto fleet = fleetOf(20, 0.003, random);
  for (std::size_t i = 0; i < 8; ++i) fleet[i].summary[0].value *= 0.8;
  EXPECT_EQ(checked(fleet).findings.size(), 8U);
}

TEST(CheckFleet, ComparesOnlyLikeWithLike) {
  std::vector<Result> fleet(6, resultOf({{"gmem_readbw", 3190}}));
  for (const int i : {0, 1, 2}) fleet[i].summary[0].value = 100;
  fleet[0].context["device_name"] = "Another card";
  fleet[1].rows[0].mayFitCache = true;
  fleet[1].summary[0].value = 9000;
  fleet[2].summary[0].derived = true;
  fleet[3].context["driver_version"] = "575";
  fleet[3].context["host_name"] = "old";
  const CheckReport report = checked(fleet);
  EXPECT_FALSE(report.has(FindingKind::Outlier));
  EXPECT_EQ(report.judged.againstPeers, 3U);
  EXPECT_THAT(report.notes,
              testing::Contains("NVIDIA H100: driver versions differ: 575 (old); 580 (node)"));
}

TEST(CheckOutput, GivesEachFindingInEveryFormat) {
  Result result = resultOf({{"gmem_readbw", 1000, units::kGBps, 3352}});
  result.context["host_name"] = "a|<b>";
  result.rows[0].throttled = "power cap";
  const CheckReport report = checked({result});

  const auto finding = parseStrictJson(checkAsJson(report)).at("findings").at(0);
  EXPECT_EQ(finding["kind"], "below_peak");
  EXPECT_EQ(finding["host"], "a|<b>");
  EXPECT_EQ(finding["device"], "NVIDIA H100");
  EXPECT_EQ(finding["metric"], "gmem_readbw");
  EXPECT_EQ(finding["message"],
            "gmem_readbw is 1,000 GB/s, 29.8% of the peak of 3,352 GB/s (NVML); it needs 75%; "
            "throttled: power cap");

  const std::string text = checkAsText(report, {});
  EXPECT_THAT(text, HasSubstr("  below_peak  gmem_readbw is 1,000 GB/s"));
  EXPECT_THAT(text, testing::EndsWith(report.verdict().line() + '\n'));
  for (const auto& line : split(text, '\n')) EXPECT_LE(columnsOf(line), kConsoleColumns);
  EXPECT_THAT(checkAsJunit(report), testing::ContainsRegex("<failure [^>]*type=\"below_peak\""));
  EXPECT_THAT(checkAsMarkdown(report), HasSubstr("| `below_peak` |"));
  EXPECT_THAT(checkAsMarkdown(report), Not(HasSubstr("a|<b>")));
}

}  // namespace
}  // namespace clgauge::test
