#include "render/export.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/figures/measures.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "render/export_prometheus.hpp"
#include "render/export_tables.hpp"
#include "render/junit.hpp"

namespace clgauge {
namespace {

// The action prints values in full, in its charts and its comments.
double rounded(double value) { return parseNumber(fmt::format("{:.6g}", value)).value_or(value); }

// The driver is here because the action's history knows only commits.
std::string tooltipOf(const Row& row, const Result& result) {
  const std::string driver = result.fact("driver_version");
  std::string lines;
  for (const std::string& line :
       {result.fact("device_name"), driver.empty() ? "" : "driver " + driver, row.label,
        row.throttled.empty() ? "" : "throttled: " + row.throttled}) {
    if (!line.empty()) lines.append(lines.empty() ? "" : "\n").append(printable(line));
  }
  return lines;
}

std::string githubEntries(const Result& result, bool higherIsBetter) {
  Json entries = Json::array();
  for (const Row& row : result.rows) {
    if (row.unit.higherIsBetter() != higherIsBetter) continue;
    entries.push_back({{"name", printable(row.name)},
                       {"unit", row.unit.name},
                       {"value", rounded(row.median)},
                       {"range", fmt::format("± {:.3g}", row.cv * row.median)},
                       {"extra", tooltipOf(row, result)}});
  }
  return entries.dump(2) + '\n';
}

// A measure of Bencher's has one unit for the whole project; its own `latency` is in ns.
std::pair<const char*, Unit> bencherMeasureOf(Quantity quantity) {
  if (quantity == Quantity::ByteRate) return {"gigabytes-per-second", units::kGBps};
  if (quantity == Quantity::FlopRate) return {"gigaflops", units::kGFlops};
  if (quantity == Quantity::OperationRate) return {"gigaops", units::kGOps};
  return {"latency", units::kNanoseconds};
}

std::string bencherEntries(const Result& result) {
  Json entries = Json::object();
  for (const Row& row : result.rows) {
    const auto [measure, unit] = bencherMeasureOf(row.unit.quantity);
    const double factor = row.unit.scale / unit.scale;
    const GroupFigure figure = groupFigureOf(row);
    entries[printable(row.name)][measure] = {{"value", rounded(figure.value * factor)},
                                             {"lower_value", rounded(figure.low * factor)},
                                             {"upper_value", rounded(figure.high * factor)}};
  }
  return entries.dump(2) + '\n';
}

std::string junitCases(const Result& result) {
  using Outcome = JunitCase::Outcome;
  const std::string device = result.fact("device_name");
  JunitSuite suite{device.empty() ? "benchmarks" : device};
  for (const Row& row : result.rows) {
    suite.cases.push_back({.name = row.name,
                           .message = fmt::format("{} {}", formatFigure(row.median), row.unit.name),
                           .details = split(tooltipOf(row, result), '\n')});
  }
  for (const auto& [name, status, reason, code] : result.omitted) {
    const bool failed = status == OmissionStatus::Failed;
    suite.cases.push_back(
        {name, failed ? Outcome::Failed : Outcome::Skipped, reason, std::string(nameOf(status))});
  }
  for (const auto& [name, fault] : result.oddEntries) {
    suite.cases.push_back({name, Outcome::Error, fault, "unreadable"});
  }
  if (!result.complete)
    suite.cases.push_back({"run", Outcome::Error, "the run did not finish", "incomplete"});
  return junitXml({suite});
}

}  // namespace

const std::vector<ExportFormat>& exportFormats() {
  static const std::vector<ExportFormat> formats = {
      {"csv", csvTable},
      {"markdown", markdownTables},
      {"github-rates", [](const Result& result) { return githubEntries(result, true); }},
      {"github-times", [](const Result& result) { return githubEntries(result, false); }},
      {"bencher", bencherEntries},
      {"prometheus", prometheusText},
      {"junit", junitCases},
  };
  return formats;
}

}  // namespace clgauge
