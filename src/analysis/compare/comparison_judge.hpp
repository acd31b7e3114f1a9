#pragma once

#include <vector>

#include "analysis/compare/comparison.hpp"

// The statistics of one row of a comparison. Its interval is Student's t for the trimmed mean of
// the runs' logarithms, and never reaches back over a threshold that every run has passed.
namespace clgauge {

// One row as each process of a side measured it.
using Measurements = std::vector<const Row*>;

struct Sampling {
  double risk = 0;  // that this row's interval misses the truth
  bool paired = false;
  bool sequential = false;
  bool live = false;  // the runs are those of `ab`, where more are to be had for the asking
};

// The trimmed geometric mean of a side's figures, of which there is at least one.
double centreOf(const Measurements& side, const Unit& unit);

// Gives `row`, which has its unit and threshold, its figures, interval and verdict. Neither side is
// empty, and paired sides are equally long.
void judge(RowComparison& row, const Measurements& before, const Measurements& after,
           const Sampling& sampling);

}  // namespace clgauge
