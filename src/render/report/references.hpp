#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/figures/measures.hpp"
#include "render/html/markup.hpp"
#include "tables/spec_table.hpp"

namespace clgauge {

// Published figures, to stand beside the measured ones and never among them.
struct ReferenceColumn {
  std::string title;
  std::string source;
  SpecTable table;
  std::string device;  // whose lines to take, where the table names devices

  // A line gives one or the other: the column's device has no clock to convert by.
  std::optional<double> valueOf(const Measure& measure) const;  // in the measure's unit
  std::optional<double> perCycleOf(const Measure& measure) const;
  bool coversAny(const std::vector<Measure>& measures) const;

  Html label() const;  // says that it was not measured
};

// One for each device that the table names, or one in all if it names none.
std::vector<ReferenceColumn> referenceColumnsOf(const SpecTable& table);

}  // namespace clgauge
