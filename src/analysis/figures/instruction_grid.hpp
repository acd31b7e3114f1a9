#pragma once

#include <string>
#include <vector>

#include "results/result.hpp"

namespace clgauge {

// The rows of single instructions, laid out by operation and type.
struct InstructionGrid {
  enum class Kind {
    OneType,
    TwoTypes,  // a line for each `from` and a column for each `to`
    Latency,
  };

  struct Line {
    std::string operation;          // "add", "shift_right unsigned", "cast from half"
    std::vector<std::string> rows;  // a name for each of `types`; empty where there is no such row
  };

  Kind kind = Kind::OneType;
  std::vector<std::string> types;
  std::vector<Line> lines;  // in the order of the rows

  std::string title() const;
  std::string corner() const;  // what stands before the types
  std::string perCycleUnit() const;
};

// Those that have a row. Rows of metrics that declare no operation are passed over.
std::vector<InstructionGrid> instructionGrids(const std::vector<std::string>& rowNames,
                                              const TraitsByMetric& metrics);

// Three significant digits or all whole ones, so that many fit a line: "127", "15.9", "0.031".
std::string gridFigure(double value);

// "99.2% of 128".
std::string shareOfPublished(double figure, double fraction);

}  // namespace clgauge
