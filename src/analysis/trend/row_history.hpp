#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/figures/measures.hpp"

namespace clgauge {

// A run that was, or may have been, asked for a row and has no figure for it.
struct Gap {
  enum class Kind {
    Failed,
    Unsupported,
    Unmeasured,  // the run ended first, or the figure is zero; once may be an accident
    Absent,      // from a file that doesn't say what it was asked for
  };
  std::size_t place = 0;
  Kind kind = Kind::Absent;
  std::string_view reason;
};

// What one timeline says of one row. A place is a run's index in the timeline.
struct RowHistory {
  std::string name;
  Unit unit = units::kNanoseconds;
  std::vector<double> figures;
  std::vector<std::size_t> places;  // of the figures
  std::vector<Gap> gaps;            // since the last figure

  // The index of the gap at which the row could first be called lost; nothing if it can't yet.
  std::optional<std::size_t> lostFrom() const;
  // The latest gap that is more than an absence, or else the first.
  const Gap& tellingGap() const;
};

// In order of first appearance. A row that the device never supported is left out.
std::vector<RowHistory> rowHistoriesOf(const Runs& timeline);

}  // namespace clgauge
