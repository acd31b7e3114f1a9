#pragma once

#include "render/html/bars.hpp"
#include "render/report/review.hpp"

namespace clgauge {

// Its share of the peak, its range, and the row that it came from.
Html remarkOn(const Measure& measure, const GroupFigure& figure);

// Adds a bar for each set-up, and for each reference that has a figure. `caption` tells the measure
// from the others of its card.
void addBars(const Review& review, const Measure& measure, const Html& caption,
             std::vector<Bar>& bars);

}  // namespace clgauge
