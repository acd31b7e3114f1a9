#include "render/instruction_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/figures/instruction_grid.hpp"
#include "analysis/figures/measures.hpp"
#include "render/escape.hpp"
#include "render/table.hpp"

namespace clgauge {
namespace {

struct GridTable {
  std::string title;
  Table table;
  std::string legend;
};

std::optional<double> perCycleOf(const Row& row) { return groupFigureOf(row).perCycle; }

std::vector<const Row*> measuredRows(const InstructionGrid& grid, const Result& result) {
  std::vector<const Row*> rows;
  for (const InstructionGrid::Line& line : grid.lines) {
    for (const std::string& name : line.rows) {
      if (const Row* row = name.empty() ? nullptr : result.findRow(name)) rows.push_back(row);
    }
  }
  return rows;
}

// Its share of the published rate stands under a figure.
Table::Cell gridCellOf(const Row& row, bool perCycle) {
  const double figure = perCycle ? perCycleOf(row).value_or(0) : row.median;
  Table::Cell cell = gridFigure(figure) + (row.throttled.empty() ? "" : "!");
  if (row.peak && row.median > 0) {
    cell.details = {shareOfPublished(figure, row.median / row.peak->value)};
  }
  return cell;
}

std::string legendOf(const std::vector<const Row*>& rows, bool anyUnsupported) {
  std::set<std::string> sources;
  for (const Row* row : rows) {
    if (row->peak) sources.insert(row->peak->source);
  }
  std::vector<std::string> notes;
  if (!sources.empty()) {
    notes = {fmt::format("Percentages are of published rates ({}).", fmt::join(sources, "; "))};
  }
  if (anyUnsupported) notes.emplace_back("n/a: unsupported.");
  if (std::ranges::any_of(rows, [](const Row* row) { return !row->throttled.empty(); })) {
    notes.emplace_back("!: throttled.");
  }
  return fmt::to_string(fmt::join(notes, " "));
}

GridTable gridTableOf(const InstructionGrid& grid, const Result& result,
                      const std::vector<const Row*>& rows) {
  const bool perCycle =
      std::ranges::all_of(rows, [](const Row* row) { return perCycleOf(*row).has_value(); });
  const std::string unit =
      perCycle ? grid.perCycleUnit()
               : fmt::format("{} (the run has no figures per cycle)", rows.front()->unit.name);
  Table table{{{grid.corner()}}};
  for (const std::string& type : grid.types) table.columns.push_back({type, Table::Align::Right});
  bool anyUnsupported = false;
  for (const InstructionGrid::Line& line : grid.lines) {
    std::vector<Table::Cell> cells = {line.operation};
    for (const std::string& name : line.rows) {
      if (name.empty()) {
        cells.emplace_back();
      } else if (const Row* row = result.findRow(name)) {
        cells.push_back(gridCellOf(*row, perCycle));
      } else if (hasFailed(result, name)) {
        cells.emplace_back("FAILED", Tone::Bad);
      } else {
        cells.emplace_back("n/a");
        anyUnsupported = true;
      }
    }
    table.add(std::move(cells));
  }
  return {fmt::format("{}, in {}", grid.title(), unit), table, legendOf(rows, anyUnsupported)};
}

std::vector<GridTable> gridTablesOf(const Result& result) {
  std::vector<std::string> names;
  for (const Row& row : result.rows) names.push_back(row.name);
  for (const Omission& omission : result.omitted) names.push_back(omission.name);
  std::vector<GridTable> tables;
  for (const InstructionGrid& grid : instructionGrids(names, result.metrics)) {
    const auto rows = measuredRows(grid, result);
    if (!rows.empty()) tables.push_back(gridTableOf(grid, result, rows));
  }
  return tables;
}

}  // namespace

std::string instructionsForConsole(const Result& result, const Style& style) {
  std::string text;
  for (const auto& [title, table, legend] : gridTablesOf(result)) {
    text += fmt::format("\n{}\n{}{}", style.bold(title), table.text(style, 2),
                        style.dim(style.paragraph(legend, 2)));
  }
  return text;
}

std::string instructionsAsMarkdown(const Result& result) {
  std::string text;
  for (const auto& [title, table, legend] : gridTablesOf(result)) {
    text += fmt::format("\n**{}**\n{}", title, table.markdown());
    if (!legend.empty()) text += fmt::format("\n{}\n", escapeMarkdown(legend));
  }
  return text;
}

}  // namespace clgauge
