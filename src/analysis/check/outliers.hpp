#pragma once

#include <cstddef>
#include <vector>

#include "common/units.hpp"

namespace clgauge {

// With fewer, nothing says which side is the odd one.
constexpr std::size_t kSmallestFleet = 3;

// One device's headline or row.
struct FleetFigure {
  std::size_t origin = 0;
  double value = 0;
  double cv = 0;         // among the repetitions of its run
  bool setsNorm = true;  // not if it may come from cache, or a later run of its device has the vote
  bool isJudged = true;
};

// What makes a figure vary between healthy devices.
struct Noise {
  bool onCpu = false;
  bool hostBound = false;
};

struct Outliers {
  std::size_t peers = 0;  // the figures that set the norm; 0 if they are too few
  double median = 0;
  double bound = 0;                // the worst value that is still in line
  std::vector<FleetFigure> worse;  // those past it
};

// Those of one model's figures for one headline or row that are worse than the rest. The median and
// the median absolute deviation decide, so up to just under half of them may be bad.
Outliers outliersAmong(const std::vector<FleetFigure>& figures, const Unit& unit, Noise noise);

}  // namespace clgauge
