#pragma once

#include <optional>
#include <vector>

// Student's t intervals. `risk` is the chance that an interval misses the true value.
namespace clgauge {

// A figure, and the range in which what it was worked out from puts it.
struct Figure {
  double value = 0;
  double least = 0;
  double most = 0;
};

// The median of at least one value, within two of the values that lie about two of its standard
// errors away.
Figure figureAmong(std::vector<double> values);

Figure operator-(const Figure& after, const Figure& before);

// An estimate, and how far chance may have moved it.
struct Estimate {
  double value = 0;
  double variance = 0;  // of `value`, not of the data
  double freedom = 0;   // 0 where nothing tells the variance
  double trimmed = 0;   // how many more values there were than count towards `freedom`
};

// The mean of at least one value. Of eight or more, a fifth at each end is left out, so that a
// stray one neither moves nor blurs it. The variance is Yuen's.
Estimate trimmedMeanOf(std::vector<double> values);

// The t that chance exceeds, in either direction, with probability `risk`.
double criticalT(double risk, double freedom);

// Each of these is half an interval's width, or nothing where the data cannot give one.
std::optional<double> marginOf(const Estimate& mean, double risk);

// For a mean that is looked at after every value: the intervals of all looks hold at once.
std::optional<double> sequentialMarginOf(const Estimate& mean, double risk);

// For the difference of two means. One of them may be of a single value.
std::optional<double> marginBetween(const Estimate& a, const Estimate& b, double risk);

}  // namespace clgauge
