#pragma once

#include <string>
#include <vector>

#include "render/html/markup.hpp"

namespace clgauge {

struct Section {
  std::string id;
  std::string title;
  std::string introduction;
  Html body;  // a section with none is left out
};

// A whole document that needs no other file and may run no script.
std::string page(const std::string& title, const Html& header, const std::vector<Section>& sections,
                 const Html& footer);

// A titled chart; `hint` stands opposite the title.
Html card(const Html& title, const std::string& hint, const std::string& description,
          const Html& chart);

// Cards in as many columns as fit. Empty for no cards.
Html cardGrid(const Html& cards);

// Hidden on a screen until its summary is opened, and always shown on paper. Empty for no content.
Html fold(const Html& summary, const Html& content);

// The catalogue's descriptions, and some sentences of the console, set code between backticks.
Html withCode(const std::string& text);

// One line of a list: a short lead, and beside it a text with any paragraphs of detail.
Html entry(const Html& lead, const Html& text);

// Past the first few, the entries are folded away. Empty for none.
Html entryList(const std::vector<Html>& entries, std::size_t unfolded = 12);

// Likewise, for parts that need no list around them.
Html folded(const std::vector<Html>& parts, std::size_t unfolded);

}  // namespace clgauge
