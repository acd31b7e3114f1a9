#pragma once

#include <vector>

// Bounds on a change that rest on the order of the figures alone. A t interval widens around a run
// that is far worse than the rest, and so can hide the regression of which that run is the best
// evidence. These bounds never fall when a figure of the new side rises, or one of the base falls.
namespace clgauge {

// One process's figure, and the range in which its own repetitions put it.
struct Figure {
  double value = 0;
  double least = 0;
  double most = 0;
};

// The median of at least one value, within two of the values that lie about two of its standard
// errors away.
Figure figureAmong(std::vector<double> values);

Figure operator-(const Figure& after, const Figure& before);

struct RankBounds {
  double low = 0;
  double high = 0;
  // False where there are too few figures for any order of them to be rare enough. The bounds
  // are then the extremes of the figures' ranges.
  bool confident = false;
};

// On the shift from one sample to the other, by the Mann-Whitney test.
RankBounds boundsOfShift(const std::vector<Figure>& before, const std::vector<Figure>& after,
                         double risk);

// On the centre of paired differences, by Wilcoxon's signed-rank test.
RankBounds boundsOfCentre(const std::vector<Figure>& differences, double risk);

}  // namespace clgauge
