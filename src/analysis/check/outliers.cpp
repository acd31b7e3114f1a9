#include "analysis/check/outliers.hpp"

#include <algorithm>
#include <cmath>

#include "common/median.hpp"

namespace clgauge {
namespace {

// Below this, the median absolute deviation is too often near zero by chance to stand alone.
constexpr std::size_t kSmallFleet = 10;

// The least difference that is worth an operator's time, however alike the others are: as a
// difference of logarithms.
double leastDifference(const Unit& unit, Noise noise) {
  // Build and launch times hang on the host's load, and have long tails.
  const bool timedOnHost = unit.quantity == Quantity::Time && unit != units::kNanoseconds;
  if (timedOnHost || noise.hostBound) return std::log(2.5);
  return -std::log(noise.onCpu ? 0.90 : 0.95);
}

// Five standard deviations keep the 13,000 headlines of 1,000 healthy devices quiet. A small fleet
// knows its own spread badly, and needs more.
double deviationsAllowed(std::size_t count) { return 5 + 20 / static_cast<double>(count); }

double logOf(double value) { return std::log(std::max(value, 1e-300)); }

// The standard deviation of the logarithms, from the median absolute deviation.
double spreadOf(const std::vector<FleetFigure>& figures, double median) {
  constexpr double kToStandardDeviation = 1.4826;
  std::vector<double> deviations;
  std::vector<double> withinRuns;
  for (const FleetFigure& figure : figures) {
    deviations.push_back(std::abs(logOf(figure.value) - logOf(median)));
    withinRuns.push_back(figure.cv);
  }
  const double spread = kToStandardDeviation * medianOf(deviations);
  // The median of nine repetitions varies by about this share of their own spread.
  constexpr double kErrorOfMedian = 0.4;
  return figures.size() < kSmallFleet ? std::max(spread, kErrorOfMedian * medianOf(withinRuns))
                                      : spread;
}

}  // namespace

Outliers outliersAmong(const std::vector<FleetFigure>& all, const Unit& unit, Noise noise) {
  std::vector<FleetFigure> figures = all;
  std::erase_if(figures, [](const FleetFigure& figure) { return !figure.setsNorm; });
  if (figures.size() < kSmallestFleet) return {};
  std::vector<double> values;
  values.reserve(figures.size());
  for (const FleetFigure& figure : figures) values.push_back(figure.value);
  Outliers outliers{.peers = figures.size(), .median = medianOf(values)};
  const double tolerance =
      std::max(leastDifference(unit, noise),
               deviationsAllowed(figures.size()) * spreadOf(figures, outliers.median));
  const bool isRate = unit.higherIsBetter();
  outliers.bound = outliers.median * std::exp(isRate ? -tolerance : tolerance);
  for (const FleetFigure& figure : all) {
    const bool isWorse = isRate ? figure.value < outliers.bound : figure.value > outliers.bound;
    if (isWorse && figure.isJudged) outliers.worse.push_back(figure);
  }
  return outliers;
}

}  // namespace clgauge
