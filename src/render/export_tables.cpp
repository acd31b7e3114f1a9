#include "render/export_tables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "render/escape.hpp"
#include "render/instruction_text.hpp"
#include "render/table.hpp"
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
  CellsByColumn cells = {{"name", row.name},
                         {"status", "measured"},
                         {"value", number(row.median)},
                         {"unit", std::string(row.unit.name)},
                         {"cv", fmt::format("{:.3g}", row.cv)},
                         {"repetitions", std::to_string(row.repetitions)},
                         {"real_time_ns", number(row.realTime)},
                         {"may_fit_cache", row.mayFitCache ? "true" : "false"},
                         {"throttled", row.throttled},
                         {"variant", row.variant},
                         {"label", row.label}};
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

void addCsvLine(CellsByColumn cells, const Result& result, Table& table) {
  for (const char* key : {"date", "host_name", "device_name", "driver_version"}) {
    cells[key] = result.fact(key);
  }
  std::vector<Table::Cell> line;
  line.reserve(kCsvColumns.size());
  for (const std::string_view column : kCsvColumns) line.emplace_back(cells[column]);
  table.add(std::move(line));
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

Table tableOfFigures(const char* first, const char* last) {
  using enum Table::Align;
  return {{{first}, {"Median", Right}, {"Unit"}, {"Spread", Right}, {"Of peak", Right}, {last}}};
}

// `row` is the one whose median it is, if any.
void addFigure(const Headline& figure, const Row* row, std::string_view remark, Table& table) {
  std::string warnings;
  if (row != nullptr && !row->throttled.empty()) {
    warnings += fmt::format("**Throttled:** {}. ", escapeMarkdown(row->throttled));
  }
  if (row != nullptr && row->mayFitCache) warnings += "**May fit in cache.** ";
  table.add({briefName(figure.key), formatFigure(figure.value), figure.unit.name,
             row != nullptr && row->repetitions > 1 ? fmt::format("±{:.1f}%", 100 * row->cv) : "",
             figure.peak ? fmt::format("{:.1f}%", 100 * figure.value / figure.peak->value) : "",
             Table::Cell::markdown(warnings + escapeMarkdown(remark))});
}

}  // namespace

std::string csvTable(const Result& result) {
  Table table;
  for (const std::string_view column : kCsvColumns) table.columns.push_back({std::string(column)});
  for (const Row& row : result.rows) addCsvLine(cellsOf(row), result, table);
  for (const Omission& omission : result.omitted) {
    addCsvLine({{"name", omission.name},
                {"status", std::string(nameOf(omission.status))},
                {"reason", omission.reason}},
               result, table);
  }
  return table.csv();
}

std::string markdownTables(const Result& result) {
  Table headlines = tableOfFigures("Headline", "From");
  for (const Headline& headline : result.summary) {
    const Row* row = headline.derived ? nullptr : result.findRow(headline.row);
    addFigure(headline, row, briefName(headline.row), headlines);
  }
  Table rows = tableOfFigures("Row", "Notes");
  for (const Row& row : result.rows) {
    addFigure({.key = row.name, .value = row.median, .unit = row.unit, .peak = row.peak}, &row,
              row.label, rows);
  }
  Table omissions{{{"Omitted"}, {"Status"}, {"Reason"}}};
  for (const Omission& omission : result.omitted) {
    const Tone tone = omission.status == OmissionStatus::Failed ? Tone::Bad : Tone::Plain;
    omissions.add(
        {briefName(omission.name), {std::string(nameOf(omission.status)), tone}, omission.reason});
  }
  return markdownHeading(result) + headlines.markdown() + instructionsAsMarkdown(result) +
         (result.rows.empty() ? "\nNo row was measured.\n" : rows.markdown()) +
         omissions.markdown();
}

}  // namespace clgauge
