#include "render/table.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"
#include "render/escape.hpp"

namespace clgauge {
namespace {

Table withNotesAsColumn(Table table) {
  if (std::ranges::all_of(table.lines, [](const auto& line) { return line.notes.empty(); })) {
    return table;
  }
  table.columns.push_back({"notes"});
  for (Table::Line& line : table.lines) {
    line.cells.emplace_back(fmt::to_string(fmt::join(line.notes, "; ")));
  }
  return table;
}

std::string markdownOf(const Table::Cell& cell) {
  // Within a cell, the signs and brackets of figures are no markup.
  const bool isFigures = cell.text.find_first_not_of("0123456789+-.,%[] ") == std::string::npos;
  std::string text = cell.isMarkup || isFigures
                         ? fmt::to_string(fmt::join(split(cell.text, '|'), "\\|"))
                         : escapeMarkdown(cell.text);
  if (cell.tone == Tone::Bad && !text.empty()) text = fmt::format("**{}**", text);
  for (const std::string& detail : cell.details) text += "<br>" + escapeMarkdown(detail);
  return text;
}

Html htmlOf(const Table::Cell& cell) {
  Html content = cell.isMarkup ? Html{cell.text} : html("{}", cell.text);
  if (cell.tone == Tone::Bad) content = html("<strong>{}</strong>", content);
  for (const std::string& detail : cell.details) content += html("<br><small>{}</small>", detail);
  return content;
}

// The stylesheet sets cells as figures unless they are called prose.
Html classOf(const Table::Column& column) {
  const bool isProse = column.align == Table::Align::Left;
  const std::string names(trimmed(column.htmlClass + (isProse ? " prose" : "")));
  return names.empty() ? Html() : html(R"( class="{}")", names);
}

// The first column, and those from `first` up to `end`. A line with nothing in them is left out.
Html blockOf(const Table& table, std::size_t first, std::size_t end) {
  Html head;
  for (std::size_t at = 0; at < end; at = at == 0 ? first : at + 1) {
    const Table::Column& column = table.columns[at];
    head += html("<th{}>{}</th>", classOf(column),
                 column.heading.empty() ? html("{}", column.title) : column.heading);
  }
  const bool stacks = table.columns.size() > 2;
  Html body;
  for (const Table::Line& line : table.lines) {
    Html cells;
    bool isBlank = end - first + 1 < table.columns.size();
    for (std::size_t at = first; at < end; ++at) {
      const Table::Column& column = table.columns[at];
      const Html content = htmlOf(line.cells[at]);
      isBlank = isBlank && content.empty();
      cells += html("<td{}{}>{}</td>", classOf(column),
                    stacks && !content.empty() ? html(R"( data-head="{}")", column.title) : Html(),
                    content);
    }
    if (isBlank) continue;
    body += html("<tr><th scope=\"row\">{}</th>{}</tr>\n", htmlOf(line.cells.front()), cells);
  }
  return html(R"(<div class="panel"><table{}><thead><tr>{}</tr></thead><tbody>{}</tbody></table>)"
              "</div>",
              stacks ? html(R"( class="stacks")") : Html(), head, body);
}

}  // namespace

void Table::add(std::vector<Cell> cells, std::vector<std::string> notes) {
  cells.resize(columns.size());
  lines.push_back({std::move(cells), std::move(notes)});
}

std::string Table::markdown() const {
  if (lines.empty()) return "";
  const Table table = withNotesAsColumn(*this);
  std::string text = "\n|";
  std::string rule = "\n|";
  for (const Column& column : table.columns) {
    text += fmt::format(" {} |", column.isMarkup ? column.title : escapeMarkdown(column.title));
    rule += column.align == Align::Right ? "--:|" : "---|";
  }
  text += rule;
  for (const Line& line : table.lines) {
    text += "\n|";
    for (const Cell& cell : line.cells) text += fmt::format(" {} |", markdownOf(cell));
  }
  return text + '\n';
}

Html Table::html(std::size_t mostBeside) const {
  if (lines.empty()) return {};
  const Table table = withNotesAsColumn(*this);
  const std::size_t count = table.columns.size();
  Html blocks;
  for (std::size_t first = 1, end = 0; first < count; first = end) {
    const std::size_t left = count - first;
    const std::size_t blocksLeft = (left + mostBeside - 1) / mostBeside;
    end = first + (left + blocksLeft - 1) / blocksLeft;
    while (end < count && end < first + mostBeside && table.columns[end].staysWithPrevious) ++end;
    blocks += blockOf(table, first, end);
  }
  return blocks;
}

std::string Table::csv() const {
  const Table table = withNotesAsColumn(*this);
  std::string text;
  for (const Column& column : table.columns) text += escapeCsv(column.title) + ',';
  text.back() = '\n';
  for (const Line& line : table.lines) {
    for (const Cell& cell : line.cells) text += escapeCsv(cell.text) + ',';
    text.back() = '\n';
  }
  return text;
}

}  // namespace clgauge
