#pragma once

#include <cstddef>
#include <optional>
#include <vector>

// Finds where a series of figures moved to a new level and stayed there.
namespace clgauge {

// Two figures at the old level and two at the new.
constexpr std::size_t kLeastSeries = 4;

struct Shift {
  std::size_t first = 0;  // the place of the first figure that has left the old level
  std::size_t last = 0;   // of the first at the new level; later than `first` for a drift
  double before = 0;
  double after = 0;
  std::vector<std::size_t> otherPlaces;  // where the noise allows that a step began instead
};

struct Shifts {
  std::vector<Shift> lasting;  // in order
  // Of the latest figure from the level, where that is past the threshold but has not lasted.
  std::optional<double> latestChange;
};

// `figures` are positive, and at least kLeastSeries. A shift counts if its change is past
// `threshold`, a fraction. `risk` is the chance that noise alone gives any.
Shifts findShifts(const std::vector<double>& figures, double threshold, double risk);

}  // namespace clgauge
