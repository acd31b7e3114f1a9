#pragma once

#include <string>
#include <vector>

#include "render/table.hpp"
#include "results/result.hpp"

namespace clgauge {

// One line for each device of a node: where it sits, its main figures, and its verdict.
class AcceptanceTable {
 public:
  // A title, and the headline that stands under it.
  using Column = std::pair<std::string, std::string>;

  explicit AcceptanceTable(std::vector<Column> columns);

  void add(const Result& result, bool passed);

  std::string asText(const Style& style) const { return table_.text(style); }
  std::string asMarkdown() const { return table_.markdown(); }

 private:
  std::vector<Column> columns_;
  Table table_;
};

}  // namespace clgauge
