// Lays a table out within the console's width.
#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "render/table.hpp"

namespace clgauge {
namespace {

class ConsoleLayout {
 public:
  ConsoleLayout(const Table& table, const Style& style, std::size_t indent)
      : table_(table), style_(style), indent_(indent) {
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
      titles_.cells.emplace_back(table.columns[at].title, Tone::Quiet);
      if (const std::size_t width = widthOf(at); width > 0) slots_.push_back({at, width});
    }
    if (excessOf(slots_) > 0) gap_ = 1;
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
      if (table.columns[at].fit != Table::Fit::Optional) continue;
      if (excessOf(narrowed(Table::Fit::Wrapped)) == 0) break;
      std::erase_if(slots_, [&](const Slot& slot) { return slot.column == at; });
    }
    slots_ = narrowed(Table::Fit::Wrapped);
    slots_ = narrowed(Table::Fit::Above);
  }

  std::string text() const {
    std::string text;
    Slots block;
    for (const Slot& slot : slots_) {
      block.push_back(slot);
      if (block.size() <= 2 || excessOf(block) == 0) continue;
      block.pop_back();
      text += textOf(block, false) + '\n';
      block = {slots_.front(), slot};
    }
    return text + textOf(block, true);
  }

 private:
  struct Slot {
    std::size_t column = 0;
    std::size_t width = 0;
  };
  using Slots = std::vector<Slot>;

  std::size_t widthOf(std::size_t column) const {
    std::size_t width = columnsOf(table_.columns[column].title);
    for (const Table::Line& line : table_.lines) {
      const Table::Cell& cell = line.cells[column];
      width = std::max(width, columnsOf(cell.text));
      for (const std::string& detail : cell.details) width = std::max(width, columnsOf(detail));
    }
    return width;
  }

  std::size_t excessOf(const Slots& slots) const {
    std::size_t end = indent_;
    for (const Slot& slot : slots) end += slot.width + gap_;
    return end - std::min(end, style_.columns + gap_);
  }

  Slots narrowed(Table::Fit fit) const {
    constexpr std::size_t kNarrowestProse = 17;
    const std::size_t narrowest = fit == Table::Fit::Wrapped ? kNarrowestProse : 0;
    Slots slots = slots_;
    for (Slot& slot : slots) {
      if (table_.columns[slot.column].fit != fit || slot.width <= narrowest) continue;
      slot.width -= std::min(excessOf(slots), slot.width - narrowest);
    }
    return slots;
  }

  std::string textOf(const Slots& block, bool withNotes) const {
    std::string text = textOf(titles_, block);
    for (const Table::Line& line : table_.lines) {
      text += textOf(line, block);
      if (!withNotes) continue;
      for (const std::string& note : line.notes) text += style_.paragraph(note, indent_ + 4);
    }
    return text;
  }

  std::vector<std::string> piecesOf(const Table::Cell& cell, std::size_t width) const {
    std::vector<std::string> pieces = wrapped(printable(cell.text), width);
    for (const std::string& detail : cell.details) {
      for (const std::string& piece : wrapped(printable(detail), width)) pieces.push_back(piece);
    }
    return pieces;
  }

  std::string textOf(const Table::Line& line, const Slots& block) const {
    std::string text;
    std::vector<std::string> rows;  // of the screen
    std::vector<std::size_t> ends;  // the column at which each ends so far
    std::size_t start = indent_;
    for (const auto& [at, width] : block) {
      const Table::Column& column = table_.columns[at];
      const Table::Cell& cell = line.cells[at];
      if (column.fit == Table::Fit::Above && columnsOf(cell.text) > width) {
        text += style_.in(cell.tone, style_.paragraph(cell.text, indent_));
      } else {
        const auto pieces = piecesOf(cell, width);
        rows.resize(std::max(rows.size(), pieces.size()));
        ends.resize(rows.size());
        for (std::size_t row = 0; row < pieces.size(); ++row) {
          const std::size_t length = columnsOf(pieces[row]);
          const std::size_t from =
              start + (column.align == Table::Align::Right ? width - length : 0);
          rows[row] += std::string(from - ends[row], ' ') + style_.in(cell.tone, pieces[row]);
          ends[row] = from + length;
        }
      }
      start += width + gap_;
    }
    for (const std::string& row : rows) text += row + '\n';
    return text;
  }

  const Table& table_;
  Style style_;
  std::size_t indent_;
  std::size_t gap_ = 2;
  Table::Line titles_;
  Slots slots_;
};

}  // namespace

std::string Table::text(const Style& style, std::size_t indent) const {
  return lines.empty() ? "" : ConsoleLayout(*this, style, indent).text();
}

}  // namespace clgauge
