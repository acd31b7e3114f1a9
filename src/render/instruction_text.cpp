#include "render/instruction_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/figures/instruction_grid.hpp"
#include "analysis/figures/readouts.hpp"
#include "common/text.hpp"
#include "render/escape.hpp"

namespace clgauge {
namespace {

struct Cell {
  std::string figure;
  std::string share;  // of the published rate
};

struct Table {
  std::string title;
  std::vector<std::vector<Cell>> lines;  // the headings first; each starts with its operation
  std::vector<std::string> notes;
};

std::optional<double> perCycleOf(const Row& row) { return readoutOf(row).perCycle; }

std::vector<const Row*> measuredRows(const InstructionGrid& grid, const Result& result) {
  std::vector<const Row*> rows;
  for (const InstructionGrid::Line& line : grid.lines) {
    for (const std::string& name : line.rows) {
      if (const Row* row = name.empty() ? nullptr : result.findRow(name)) rows.push_back(row);
    }
  }
  return rows;
}

Cell cellOf(const std::string& name, const Result& result, bool perCycle) {
  if (name.empty()) return {};
  const Row* row = result.findRow(name);
  if (row == nullptr) return {hasFailed(result, name) ? "FAILED" : "n/a"};
  const double figure = perCycle ? perCycleOf(*row).value_or(0) : row->median;
  const bool hasShare = row->peak && row->median > 0;
  return {gridFigure(figure) + (row->throttled.empty() ? "" : "!"),
          hasShare ? shareOfPublished(figure, row->median / row->peak->value) : ""};
}

std::vector<std::string> notesOn(const Table& table, const std::vector<const Row*>& rows) {
  std::set<std::string> sources;
  std::set<std::string> marks;
  for (const Row* row : rows) {
    if (row->peak) sources.insert(row->peak->source);
    if (!row->throttled.empty()) marks.insert("!: throttled.");
  }
  for (const auto& line : table.lines) {
    for (const Cell& cell : line) {
      if (cell.figure == "n/a") marks.insert("n/a: unsupported.");
    }
  }
  std::vector<std::string> notes(marks.rbegin(), marks.rend());
  if (!sources.empty()) {
    notes.insert(notes.begin(),
                 fmt::format("Percentages are of published rates ({}).", fmt::join(sources, "; ")));
  }
  return notes;
}

Table tableOf(const InstructionGrid& grid, const Result& result,
              const std::vector<const Row*>& rows) {
  const bool perCycle =
      std::all_of(rows.begin(), rows.end(), [](const Row* row) { return perCycleOf(*row); });
  const std::string unit =
      perCycle ? grid.perCycleUnit()
               : fmt::format("{} (the run has no figures per cycle)", rows.front()->unit.name);
  Table table{fmt::format("{}, in {}", grid.title(), unit), {{Cell{grid.corner()}}}};
  for (const std::string& type : grid.types) table.lines.front().push_back({printable(type)});
  for (const InstructionGrid::Line& line : grid.lines) {
    auto& cells = table.lines.emplace_back(1, Cell{printable(line.operation)});
    for (const std::string& name : line.rows) cells.push_back(cellOf(name, result, perCycle));
  }
  table.notes = notesOn(table, rows);
  return table;
}

std::vector<Table> tablesOf(const Result& result) {
  std::vector<std::string> names;
  for (const Row& row : result.rows) names.push_back(row.name);
  for (const Omission& omission : result.omitted) names.push_back(omission.name);
  std::vector<Table> tables;
  for (const InstructionGrid& grid : instructionGrids(names, result.metrics)) {
    const auto rows = measuredRows(grid, result);
    if (!rows.empty()) tables.push_back(tableOf(grid, result, rows));
  }
  return tables;
}

constexpr std::size_t kGap = 2;

// Each with the gap before it.
std::vector<std::size_t> widthsOf(const Table& table) {
  std::vector<std::size_t> widths(table.lines.front().size());
  for (const auto& line : table.lines) {
    for (std::size_t column = 0; column < line.size(); ++column) {
      widths[column] = std::max({widths[column], kGap + columnsOf(line[column].figure),
                                 kGap + columnsOf(line[column].share)});
    }
  }
  return widths;
}

// Columns `first` to `end`. A share stands under its figure.
std::string blockOf(const Table& table, const std::vector<std::size_t>& widths, std::size_t first,
                    std::size_t end, const Style& style) {
  std::string text;
  for (const auto& line : table.lines) {
    for (const auto part : {&Cell::figure, &Cell::share}) {
      std::string cells;
      for (std::size_t column = first; column < end; ++column) {
        cells += fmt::format("{:>{}}", line[column].*part, widths[column]);
      }
      cells.erase(cells.find_last_not_of(' ') + 1);
      if (cells.empty()) continue;
      const bool quiet = part == &Cell::share || &line == &table.lines.front();
      text += fmt::format("{:{}}{:<{}}{}\n", "", kGap, line.front().*part, widths.front() - kGap,
                          quiet ? style.dim(cells) : cells);
    }
  }
  return text;
}

// Columns that don't fit the console go on in a second block.
std::string consoleTable(const Table& table, const Style& style) {
  const auto widths = widthsOf(table);
  std::string text;
  for (std::size_t first = 1, end = 1; first < widths.size(); first = end) {
    std::size_t used = widths.front() + widths[end++];
    while (end < widths.size() && used + widths[end] <= style.columns) used += widths[end++];
    if (first > 1) text += '\n';
    text += blockOf(table, widths, first, end, style);
  }
  return text;
}

}  // namespace

std::string instructionsForConsole(const Result& result, const Style& style) {
  std::string text;
  for (const Table& table : tablesOf(result)) {
    text += fmt::format("\n{}\n{}", style.bold(table.title), consoleTable(table, style));
    if (table.notes.empty()) continue;
    text += style.dim(style.paragraph(fmt::format("{}", fmt::join(table.notes, " ")), kGap));
  }
  return text;
}

std::string instructionsAsMarkdown(const Result& result) {
  std::string text;
  for (const Table& table : tablesOf(result)) {
    text += fmt::format("\n**{}**\n\n", table.title);
    for (const auto& line : table.lines) {
      for (const auto& [figure, share] : line) {
        text += fmt::format("| {}{} ", escapeMarkdown(figure),
                            share.empty() ? "" : fmt::format(" ({})", share));
      }
      text += "|\n";
      if (&line != &table.lines.front()) continue;
      text += fmt::format("|---|{}\n",
                          fmt::join(std::vector<std::string>(line.size() - 1, "--:|"), ""));
    }
    if (table.notes.empty()) continue;
    text += fmt::format("\n{}\n", escapeMarkdown(fmt::format("{}", fmt::join(table.notes, " "))));
  }
  return text;
}

}  // namespace clgauge
