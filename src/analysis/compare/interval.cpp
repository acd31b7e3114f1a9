#include "analysis/compare/interval.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numbers>

#include "common/median.hpp"

namespace clgauge {
namespace {

// How much more the median of normal values varies than their mean, at most.
constexpr double kMedianInefficiency = std::numbers::pi / 2;

}  // namespace

Estimate meanOf(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  Estimate mean;
  for (const double value : values) mean.value += value / count;
  if (count < 2) return mean;
  mean.freedom = count - 1;
  for (const double value : values) {
    mean.variance += std::pow(value - mean.value, 2) / (count * mean.freedom);
  }
  return mean;
}

Estimate medianEstimateOf(std::vector<double> values) {
  if (values.size() < 2) return {.value = values.empty() ? 0 : values.front()};
  std::sort(values.begin(), values.end());
  constexpr std::size_t kValuesPerStray = 8;
  const std::size_t strays = values.size() / kValuesPerStray;
  const double least = values[strays];
  const double most = values[values.size() - 1 - strays];
  for (double& value : values) value = std::clamp(value, least, most);

  // Yuen's variance of a trimmed mean, widened to that of a median.
  const auto count = static_cast<double>(values.size());
  const auto kept = static_cast<double>(values.size() - 2 * strays);
  const double variance = meanOf(values).variance * count * (count - 1) / (kept * (kept - 1));
  return {medianOf(values), variance * kMedianInefficiency, kept - 1};
}

Estimate medianEstimateOf(double median, double deviation, std::size_t count) {
  if (count < 2) return {.value = median};
  const auto size = static_cast<double>(count);
  return {median, deviation * deviation / size * kMedianInefficiency, size - 1};
}

double criticalT(double risk, double freedom) {
  return quantile(complement(boost::math::students_t(freedom), risk / 2));
}

double criticalZ(double risk) { return quantile(complement(boost::math::normal(), risk / 2)); }

std::optional<double> marginOf(const Estimate& estimate, double risk) {
  if (estimate.freedom <= 0) return std::nullopt;
  return criticalT(risk, estimate.freedom) * std::sqrt(estimate.variance);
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

std::optional<double> marginOfDifference(const Estimate& a, const Estimate& b, double risk) {
  if (a.freedom <= 0 || b.freedom <= 0) return std::nullopt;
  const double variance = a.variance + b.variance;
  if (variance == 0) return 0;
  const double shareOfA = a.variance / variance;
  const double welchFreedom =
      1 / (std::pow(shareOfA, 2) / a.freedom + std::pow(1 - shareOfA, 2) / b.freedom);
  // Rounded down, because with few values Welch's estimate errs on the bold side.
  return marginOf({.variance = variance, .freedom = std::floor(welchFreedom + 1e-9)}, risk);
}

std::optional<double> marginBetweenMeans(const std::vector<double>& a, const std::vector<double>& b,
                                         double risk) {
  const Estimate meanA = meanOf(a);
  const Estimate meanB = meanOf(b);
  const double freedom = meanA.freedom + meanB.freedom;
  if (freedom <= 0) return std::nullopt;
  const auto countA = static_cast<double>(a.size());
  const auto countB = static_cast<double>(b.size());
  const double squares =
      meanA.variance * countA * meanA.freedom + meanB.variance * countB * meanB.freedom;
  const double pooledVariance = squares / freedom * (1 / countA + 1 / countB);
  // Pooling is too sure of itself where the sides' noise differs, and Welch's interval where one
  // side has very few values. The wider of the two is used.
  return std::max(marginOf({.variance = pooledVariance, .freedom = freedom}, risk),
                  marginOfDifference(meanA, meanB, risk));
}

}  // namespace clgauge
