#pragma once

#include <optional>
#include <vector>

// Student's t intervals. `risk` is the chance that an interval misses the true value.
namespace clgauge {

// An estimate, and how far chance may have moved it.
struct Estimate {
  double value = 0;
  double variance = 0;  // of `value`, not of the data
  double freedom = 0;   // 0 where nothing tells the variance
};

Estimate meanOf(const std::vector<double>& values);

// Its variance comes from winsorised values, so one stray repetition in nine doesn't blur it.
Estimate medianEstimateOf(std::vector<double> values);

// Where only the values' standard deviation is known.
Estimate medianEstimateOf(double median, double deviation, std::size_t count);

// The t that chance exceeds, in either direction, with probability `risk`.
double criticalT(double risk, double freedom);
double criticalZ(double risk);  // the same for a normal variable

// Each of these is half an interval's width, or nothing where the data cannot give one.
std::optional<double> marginOf(const Estimate& estimate, double risk);
std::optional<double> marginOfDifference(const Estimate& a, const Estimate& b, double risk);

// For a mean that is looked at after every value: the intervals of all looks hold at once.
std::optional<double> sequentialMarginOf(const Estimate& mean, double risk);

// For the difference of two samples' means. One of them may be a single value.
std::optional<double> marginBetweenMeans(const std::vector<double>& a, const std::vector<double>& b,
                                         double risk);

}  // namespace clgauge
