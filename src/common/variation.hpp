#pragma once

#include <cmath>
#include <vector>

namespace clgauge {

// The standard deviation as a share of the mean. 0 for fewer than two values, or a mean of 0.
inline double variationOf(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / count;
  if (count < 2 || mean == 0) return 0;
  double squares = 0;
  for (const double value : values) squares += std::pow(value / mean - 1, 2);
  return std::sqrt(squares / (count - 1));
}

}  // namespace clgauge
