#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/row_code.hpp"

namespace clgauge {

// Whether the code of a row differs between two sides, and how.
struct CodeChange {
  std::optional<bool> same;  // nothing where the code can't be had
  RowCode before;
  RowCode after;
  std::vector<std::string> differences;  // each was counted; the most telling come first
  std::vector<std::string> missing;      // why no more is known

  // What to say under the row: a few sentences at most.
  std::vector<std::string> summary() const;
};

CodeChange compareCode(RowCode before, RowCode after);

// Of all its kernels together: the sum of their sizes, and the greatest of their needs.
CodeFigures figuresOf(const RowCode& code);

}  // namespace clgauge
