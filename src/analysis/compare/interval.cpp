#include "analysis/compare/interval.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

#include "common/median.hpp"

namespace clgauge {

Figure figureAmong(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  const auto strays = static_cast<std::size_t>(std::max(0.0, (count - 1) / 2 - std::sqrt(count)));
  return {medianOf(values), values[strays], values[values.size() - 1 - strays]};
}

Figure operator-(const Figure& after, const Figure& before) {
  return {after.value - before.value, after.least - before.most, after.most - before.least};
}

Estimate trimmedMeanOf(std::vector<double> values) {
  constexpr std::size_t kLeastToTrim = 8;  // fewer values have none to spare
  const std::ptrdiff_t strays = values.size() < kLeastToTrim ? 0 : std::ssize(values) / 5;
  std::sort(values.begin(), values.end());
  const auto first = values.begin() + strays;
  const auto end = values.end() - strays;
  const auto kept = static_cast<double>(end - first);
  Estimate mean{.value = std::accumulate(first, end, 0.0) / kept,
                .freedom = kept - 1,
                .trimmed = static_cast<double>(2 * strays)};
  if (kept < 2) return mean;

  std::fill(values.begin(), first, *first);
  std::fill(end, values.end(), end[-1]);
  const double centre =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  for (const double value : values) {
    mean.variance += std::pow(value - centre, 2) / (kept * mean.freedom);
  }
  return mean;
}

double criticalT(double risk, double freedom) {
  // Boost's long doubles overflow under Valgrind, which would end the program as it starts.
  using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, InDoubles> distribution(freedom);
  return quantile(complement(distribution, risk / 2));
}

std::optional<double> marginOf(const Estimate& mean, double risk) {
  if (mean.freedom <= 0) return std::nullopt;
  return criticalT(risk, mean.freedom) * std::sqrt(mean.variance);
}

// Lai's confidence sequence for a normal mean of unknown variance, in the form of Wang and Ramdas,
// "Anytime-valid t-tests and confidence sequences for Gaussian means with unknown variance".
std::optional<double> sequentialMarginOf(const Estimate& mean, double risk) {
  // Any constant keeps the confidence. This one is narrowest around ten values.
  constexpr double kPriorWeight = 0.25;
  const double count = mean.freedom + 1;
  const double weight = count + kPriorWeight;
  const double root = std::pow(risk * risk * kPriorWeight / weight, 1 / count);
  const double evidence = weight * root - kPriorWeight;
  if (mean.freedom <= 0 || evidence <= 0) return std::nullopt;
  return std::sqrt(mean.variance * mean.freedom * weight * (1 - root) / evidence);
}

// Pooling is too sure of itself where the sides' noise differs, and Welch's interval where one side
// has very few values. The wider of the two is used.
std::optional<double> marginBetween(const Estimate& a, const Estimate& b, double risk) {
  const double freedom = a.freedom + b.freedom;
  if (freedom <= 0) return std::nullopt;
  const double countA = a.freedom + 1 + a.trimmed;
  const double countB = b.freedom + 1 + b.trimmed;
  const double squares = a.variance * countA * a.freedom + b.variance * countB * b.freedom;
  const auto pooled = marginOf(
      {.variance = squares / freedom * (1 / countA + 1 / countB), .freedom = freedom}, risk);
  const double variance = a.variance + b.variance;
  if (a.freedom <= 0 || b.freedom <= 0 || variance == 0) return pooled;

  const double shareOfA = a.variance / variance;
  const double welchFreedom =
      1 / (std::pow(shareOfA, 2) / a.freedom + std::pow(1 - shareOfA, 2) / b.freedom);
  // Rounded down, because with few values Welch's estimate errs on the bold side.
  return std::max(
      pooled, marginOf({.variance = variance, .freedom = std::floor(welchFreedom + 1e-9)}, risk));
}

}  // namespace clgauge
