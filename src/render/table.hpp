#pragma once

#include <string>
#include <vector>

#include "render/html/markup.hpp"
#include "render/style.hpp"

namespace clgauge {

// What a table says, apart from how any format shows it. Its text may come from anywhere: each
// format escapes it.
struct Table {
  enum class Align { Left, Right };

  // What gives way on a console that is too narrow, in this order. Columns that still don't fit go
  // on in a second block, beside the first column again.
  enum class Fit {
    Whole,
    Wrapped,   // its cells take several lines
    Optional,  // the column is left out
    Above,     // a cell that is too long gets a line of its own; for a first column of names
  };

  struct Column {
    std::string title;
    Align align = Align::Left;
    Fit fit = Fit::Whole;
    bool isMarkup = false;  // as for a cell
    Html heading;           // stands for the title on a page, where it is given
    std::string htmlClass;
    bool staysWithPrevious = false;  // on a page, where the block has room for both
  };

  struct Cell {
    Cell(const char* content = "") : text(content) {}
    Cell(std::string_view content) : text(content) {}
    Cell(std::string content, Tone emphasis = Tone::Plain, std::vector<std::string> below = {})
        : text(std::move(content)), tone(emphasis), details(std::move(below)) {}
    Cell(Html content) : text(std::move(content.markup)), isMarkup(true) {}
    // Markdown that the program itself wrote.
    static Cell markdown(std::string content) { return Html{std::move(content)}; }

    std::string text;
    Tone tone = Tone::Plain;
    std::vector<std::string> details;  // further lines of the cell
    bool isMarkup = false;             // `text` is already in the format that will be asked for
  };

  struct Line {
    std::vector<Cell> cells;         // one for each column
    std::vector<std::string> notes;  // below it on the console, and elsewhere in a last column
  };

  std::vector<Column> columns;
  std::vector<Line> lines;

  void add(std::vector<Cell> cells, std::vector<std::string> notes = {});

  // All but CSV give nothing for a table without lines.
  std::string text(const Style& style, std::size_t indent = 0) const;
  std::string markdown() const;  // starts with the empty line that a table needs before it
  // So that paper can hold it, columns past `mostBeside` go on in a second block, beside the first
  // column again. On a phone, a line's cells stand below its first, each under its column's title.
  Html html(std::size_t mostBeside = 5) const;
  std::string csv() const;
};

}  // namespace clgauge
