#pragma once

#include <string>
#include <string_view>

// Names, labels and reasons come from files and drivers. Each function here gives text that its
// format shows as it is: valid UTF-8 on one line, with nothing that could act as markup.
namespace clgauge {

// For element content and quoted attributes, in HTML and SVG.
std::string escapeHtml(std::string_view text);

// For a table cell or running text. On GitHub it also mentions nobody and makes no link.
std::string escapeMarkdown(std::string_view text);

// A whole cell, quoted where it must be. Text that a spreadsheet would take for a formula gets a
// leading apostrophe, so write numbers without this.
std::string escapeCsv(std::string_view text);

// For the inside of a label value's quotes.
std::string escapePrometheus(std::string_view text);

}  // namespace clgauge
