#include "support/posed_result.hpp"

#include <fmt/format.h>

#include "common/timestamp.hpp"
#include "results/row_name.hpp"

namespace clgauge::test {
namespace {

void addHeadline(Result& result, const Row& row, const std::string& shareOf = {}) {
  result.rows.push_back(row);
  result.summary.push_back(
      {RowName::parse(row.name).metric, row.median, row.unit, row.name, row.cv, row.peak, shareOf});
}

}  // namespace

Row posedRow(const std::string& briefName, double median, Unit unit) {
  return {.name = briefName + "/manual_time",
          .label = "1 GiB, plain",
          .unit = unit,
          .samples = {median, 0.99 * median, 1.01 * median},
          .median = median,
          .cv = 0.01,
          .repetitions = 3,
          .realTime = 250};
}

Result posedResult(double speed, const Context& facts) {
  Result result{.context = facts, .complete = true};
  result.context.insert({{"clgauge_format", "1"},
                         {"clgauge_version", "1.2.3"},
                         {"date", "2026-03-01T12:00:00+01:00"},
                         {"host_name", "node1"},
                         {"platform_name", "Acme OpenCL"},
                         {"device_name", "Acme G1"},
                         {"device_type", "GPU"},
                         {"device_selector", "0:0"},
                         {"driver_version", "10.1"},
                         {"timer", "event"}});
  result.rows = {posedRow("read/width:1", 400 * speed, units::kGBps),
                 posedRow("read/width:2", 600 * speed, units::kGBps)};
  Row best = posedRow("read/width:4", 800 * speed, units::kGBps);
  best.peak = {1000, PeakKind::Hardware, "bus width and clock"};
  addHeadline(result, best);
  addHeadline(result, posedRow("strided/stride:1024", 100 * speed, units::kGBps), "read");
  addHeadline(result, posedRow("launch", 4 / speed, units::kMicroseconds));
  for (const int pinned : {0, 1}) {
    for (const std::uint64_t bytes : {kKiB, kMiB, 256 * kMiB}) {
      result.rows.push_back(posedRow(fmt::format("upload/bytes:{}/pinned:{}", bytes, pinned),
                                     (bytes == kKiB ? 0.1 : 20) * (1 + pinned) * speed,
                                     units::kGBps));
    }
  }
  result.omitted = {{"doubles/width:1/manual_time", OmissionStatus::Unsupported, "no fp64"}};
  return result;
}

Result posedResultSaying(const std::string& text) {
  Result result = posedResult(1, {{"warnings", ""}, {"env_" + text, ""}});
  for (auto& [key, value] : result.context) {
    if (key != "date") value = text;
  }
  const auto rename = [&](std::string& name) {
    name.insert(0, text);
    if (name.find(':') != std::string::npos) name += "/note:" + text;
  };
  for (Row& row : result.rows) {
    rename(row.name);
    row.label = row.variant = row.throttled = text;
  }
  for (Headline& headline : result.summary) {
    rename(headline.key);
    rename(headline.row);
    if (!headline.shareOf.empty()) rename(headline.shareOf);
    if (headline.peak) headline.peak->source = text;
  }
  result.warnings = {{.text = text}};
  result.omitted.push_back({text, OmissionStatus::Failed, text});
  return result;
}

Run posedRun(double speed, const Context& facts) {
  const Result result = posedResult(speed, facts);
  return {"run.json", result, parseTimestamp(result.fact("date"))};
}

std::vector<Run> posedHistory() {
  std::vector<Run> runs;
  for (int day = 1; day <= 10; ++day) {
    runs.push_back(
        posedRun(day < 6 ? 1 : 0.8, {{"date", fmt::format("2026-03-{:02}T03:00:00", day)},
                                     {"driver_version", day < 6 ? "10.1" : "11.0"}}));
  }
  return runs;
}

std::vector<Run> posedFleet(int hosts) {
  std::vector<Run> runs;
  runs.reserve(hosts);
  for (int host = 0; host < hosts; ++host) {
    runs.push_back(posedRun(host == 7 ? 0.4 : 1 + 0.001 * (host % 10),
                            {{"host_name", fmt::format("node{}", host)}}));
  }
  return runs;
}

}  // namespace clgauge::test
