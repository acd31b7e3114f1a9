#include "render/export_prometheus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/timestamp.hpp"
#include "render/escape.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

std::string label(std::string_view name, std::string_view value) {
  return fmt::format(",{}=\"{}\"", name, escapePrometheus(value));
}

// The format wants each gauge's samples together, under one description.
class Gauges {
 public:
  // The driver is not among these labels, so a series carries on across an upgrade.
  explicit Gauges(const Result& result)
      : device_(label("host", result.fact("host_name")).substr(1) +
                label("device", result.fact("device_name")) +
                label("selector", result.fact("device_selector"))) {
    // A selector changes with the drivers, and a launcher may show every card as device 0.
    for (const auto& [name, key] :
         {std::pair("uuid", "device_uuid"), {"pci_address", "pci_address"}}) {
      if (const std::string value = result.fact(key); !value.empty()) device_ += label(name, value);
    }
  }

  void add(const std::string& name, std::string_view help, const std::string& labels,
           double value) {
    std::string& lines = families_[name];
    if (lines.empty()) {
      lines = fmt::format("# HELP clgauge_{0} {1}\n# TYPE clgauge_{0} gauge\n", name, help);
    }
    lines += fmt::format("clgauge_{}{{{}{}}} {:.12g}\n", name, device_, labels, value);
  }

  std::string text() const {
    std::string all;
    for (const auto& family : families_) all += family.second;
    return all;
  }

 private:
  std::string device_;
  std::map<std::string, std::string> families_;
};

std::string baseUnitOf(const Unit& unit) {
  switch (unit.quantity) {
    case Quantity::ByteRate:
      return "bytes_per_second";
    case Quantity::FlopRate:
      return "flops_per_second";
    case Quantity::OperationRate:
      return "operations_per_second";
    case Quantity::Bytes:
      return "bytes";
    case Quantity::Number:
      return "number";
    case Quantity::Time:
      break;
  }
  return "seconds";
}

std::string labelsOfRow(const std::string& name) {
  return label("metric", RowName::parse(name).metric) + label("row", name);
}

void addRow(Gauges& gauges, const Row& row) {
  const std::string labels = labelsOfRow(row.name);
  gauges.add("row_" + baseUnitOf(row.unit), "A row's median over its repetitions.", labels,
             row.median * row.unit.scale);
  gauges.add("row_variation_ratio",
             "The standard deviation of a row's repetitions over their mean.", labels, row.cv);
  if (row.peak) {
    gauges.add("row_peak_ratio", "A row's median over its theoretical peak.", labels,
               row.median / row.peak->value);
  }
}

void addHeadline(Gauges& gauges, const Headline& headline) {
  const std::string labels = label("metric", headline.key);
  gauges.add("headline_" + baseUnitOf(headline.unit), "A metric's headline.", labels,
             headline.value * headline.unit.scale);
  if (headline.peak) {
    gauges.add("headline_peak_ratio", "A metric's headline over its theoretical peak.", labels,
               headline.value / headline.peak->value);
  }
}

void addRun(Gauges& gauges, const Result& result) {
  gauges.add("run_info", "What ran; always 1.",
             label("platform", result.fact("platform_name")) +
                 label("driver", result.fact("driver_version")) +
                 label("version", result.fact("clgauge_version")),
             1);
  gauges.add("run_complete", "1 if the run finished.", "", result.complete ? 1 : 0);
  if (const auto time = parseTimestamp(result.fact("date"))) {
    gauges.add("run_timestamp_seconds", "When the run began.", "", *time);
  }
  const auto addCount = [&](std::string_view status, std::size_t rows) {
    gauges.add("run_rows", "How many rows ended each way.", label("status", status),
               static_cast<double>(rows));
  };
  addCount("measured", result.rows.size());
  for (const auto status : {OmissionStatus::Unsupported, OmissionStatus::Failed}) {
    addCount(nameOf(status), std::count_if(result.omitted.begin(), result.omitted.end(),
                                           [&](const auto& row) { return row.status == status; }));
  }
  gauges.add("run_throttled_rows", "How many measured rows ran with the clock held down.", "",
             static_cast<double>(std::count_if(result.rows.begin(), result.rows.end(),
                                               [](auto& row) { return !row.throttled.empty(); })));
}

}  // namespace

std::string prometheusText(const Result& result) {
  Gauges gauges(result);
  addRun(gauges, result);
  for (const Headline& headline : result.summary) addHeadline(gauges, headline);
  for (const Row& row : result.rows) addRow(gauges, row);
  for (const Omission& omission : result.omitted) {
    gauges.add("row_omitted", "1 for a row that was unsupported or failed.",
               labelsOfRow(omission.name) + label("status", nameOf(omission.status)), 1);
  }
  return gauges.text();
}

}  // namespace clgauge
