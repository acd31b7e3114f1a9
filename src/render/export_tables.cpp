#include "render/export_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "render/escape.hpp"
#include "render/instruction_text.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// Scripts count on this order: add new columns at the end.
constexpr std::array<std::string_view, 22> kCsvColumns = {
    "name",      "status",        "value",        "unit",          "cv",     "min",
    "max",       "repetitions",   "real_time_ns", "per_cycle",     "cycles", "peak",
    "peak_kind", "may_fit_cache", "throttled",    "variant",       "label",  "reason",
    "date",      "host_name",     "device_name",  "driver_version"};

using CellsByColumn = std::map<std::string_view, std::string>;

std::string number(double value) { return fmt::format("{:.9g}", value); }

CellsByColumn cellsOf(const Row& row) {
  CellsByColumn cells = {{"name", escapeCsv(row.name)},
                         {"status", "measured"},
                         {"value", number(row.median)},
                         {"unit", std::string(row.unit.name)},
                         {"cv", fmt::format("{:.3g}", row.cv)},
                         {"repetitions", std::to_string(row.repetitions)},
                         {"real_time_ns", number(row.realTime)},
                         {"may_fit_cache", row.mayFitCache ? "true" : "false"},
                         {"throttled", escapeCsv(row.throttled)},
                         {"variant", escapeCsv(row.variant)},
                         {"label", escapeCsv(row.label)}};
  if (!row.samples.empty()) {
    const auto [least, most] = std::minmax_element(row.samples.begin(), row.samples.end());
    cells["min"] = number(*least);
    cells["max"] = number(*most);
  }
  if (row.perCycle) cells["per_cycle"] = number(*row.perCycle);
  if (row.cycles) cells["cycles"] = number(*row.cycles);
  if (row.peak) {
    cells["peak"] = number(row.peak->value);
    cells["peak_kind"] = nameOf(row.peak->kind);
  }
  return cells;
}

std::string csvLine(CellsByColumn cells, const Result& result) {
  for (const char* key : {"date", "host_name", "device_name", "driver_version"}) {
    cells[key] = escapeCsv(result.fact(key));
  }
  std::string line;
  for (const std::string_view column : kCsvColumns) line += cells[column] + ',';
  line.back() = '\n';
  return line;
}

std::string markdownHeading(const Result& result) {
  const std::string device = result.fact("device_name");
  std::vector<std::string> facts;
  for (const auto& [prefix, key] : {std::pair{"", "platform_name"},
                                    {"driver ", "driver_version"},
                                    {"host ", "host_name"},
                                    {"", "date"},
                                    {"clgauge ", "clgauge_version"}}) {
    if (!result.fact(key).empty()) facts.push_back(prefix + escapeMarkdown(result.fact(key)));
  }
  std::string text = fmt::format("## {}\n", device.empty() ? "Results" : escapeMarkdown(device));
  if (!facts.empty()) text += fmt::format("\nRun: {}\n", fmt::join(facts, ", "));
  if (!result.complete) text += "\n**The run did not finish.**\n";
  return text;
}

std::string markdownFigures(double value, const Unit& unit, std::optional<double> cv,
                            const std::optional<Peak>& peak) {
  return fmt::format("{} | {} | {} | {}", formatFigure(value), unit.name,
                     cv ? fmt::format("±{:.1f}%", 100 * *cv) : "",
                     peak ? fmt::format("{:.1f}%", 100 * value / peak->value) : "");
}

std::string markdownTableHead(std::string_view first, std::string_view last) {
  return fmt::format("\n| {} | Median | Unit | Spread | Of peak | {} |\n{}", first, last,
                     "|---|--:|---|--:|--:|---|\n");
}

std::optional<double> knownCv(const Row* row) {
  return row != nullptr && row->repetitions > 1 ? std::optional(row->cv) : std::nullopt;
}

std::string warningsOn(const Row* row) {
  std::string text;
  if (row == nullptr) return text;
  if (!row->throttled.empty()) text += "**Throttled:** " + escapeMarkdown(row->throttled) + ". ";
  if (row->mayFitCache) text += "**May fit in cache.** ";
  return text;
}

}  // namespace

std::string csvTable(const Result& result) {
  std::string text = fmt::format("{}\n", fmt::join(kCsvColumns, ","));
  for (const Row& row : result.rows) text += csvLine(cellsOf(row), result);
  for (const Omission& omission : result.omitted) {
    text += csvLine({{"name", escapeCsv(omission.name)},
                     {"status", std::string(nameOf(omission.status))},
                     {"reason", escapeCsv(omission.reason)}},
                    result);
  }
  return text;
}

std::string markdownTables(const Result& result) {
  std::string text = markdownHeading(result);
  if (!result.summary.empty()) text += markdownTableHead("Headline", "From");
  for (const Headline& headline : result.summary) {
    const Row* row = headline.derived ? nullptr : result.findRow(headline.row);
    text += fmt::format("| {} | {} | {}{} |\n", escapeMarkdown(headline.key),
                        markdownFigures(headline.value, headline.unit, knownCv(row), headline.peak),
                        warningsOn(row), escapeMarkdown(briefName(headline.row)));
  }
  text += instructionsAsMarkdown(result);
  text += result.rows.empty() ? "\nNo row was measured.\n" : markdownTableHead("Row", "Notes");
  for (const Row& row : result.rows) {
    text += fmt::format("| {} | {} | {}{} |\n", escapeMarkdown(briefName(row.name)),
                        markdownFigures(row.median, row.unit, knownCv(&row), row.peak),
                        warningsOn(&row), escapeMarkdown(row.label));
  }
  if (!result.omitted.empty()) text += "\n| Omitted | Status | Reason |\n|---|---|---|\n";
  for (const Omission& omission : result.omitted) {
    text += fmt::format("| {} | {} | {} |\n", escapeMarkdown(briefName(omission.name)),
                        omission.status == OmissionStatus::Failed ? "**failed**" : "unsupported",
                        escapeMarkdown(omission.reason));
  }
  return text;
}

}  // namespace clgauge
