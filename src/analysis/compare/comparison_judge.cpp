#include "analysis/compare/comparison_judge.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/compare/interval.hpp"
#include "results/turn_counter.hpp"

namespace clgauge {
namespace {

// Noise multiplies, so all statistics work on logarithms.
double logOf(double figure) {
  constexpr double kLeastFigure = 1e-150;  // stands in for 0, which is then the lowest there is
  return std::log(std::max(figure, kLeastFigure));
}

double changeOf(double logRatio) {
  constexpr double kLargestLog = 700;  // keeps the result finite
  return std::expm1(std::min(logRatio, kLargestLog));
}

double medianIn(const Unit& unit, const Row& row) {
  return row.unit.quantity == unit.quantity ? row.median * (row.unit.scale / unit.scale)
                                            : row.realTime;
}

// A row that is judged in another quantity than its own is a rate that is judged by its time.
std::vector<double> logSamples(const Row& row, const Unit& unit) {
  const double direction = row.unit.higherIsBetter() == unit.higherIsBetter() ? 1 : -1;
  const double centre = logOf(medianIn(unit, row));
  std::vector<double> logs;
  logs.reserve(row.samples.size());
  for (const double sample : row.samples) {
    logs.push_back(centre + direction * (logOf(sample) - logOf(row.median)));
  }
  return logs;
}

// The row's median, and how far its repetitions let it stray.
Estimate withinProcess(const Row& row, const Unit& unit) {
  // How much more the median of normal values varies than their mean, at most.
  constexpr double kMedianInefficiency = std::numbers::pi / 2;
  const double count = std::max(1.0, static_cast<double>(row.repetitions));
  const Estimate mean = row.samples.empty()
                            ? Estimate{.variance = row.cv * row.cv / count, .freedom = count - 1}
                            : trimmedMeanOf(logSamples(row, unit));
  return {logOf(medianIn(unit, row)), mean.variance * kMedianInefficiency, mean.freedom};
}

Figure figureOf(const Row& row, const Unit& unit) {
  const Estimate median = withinProcess(row, unit);
  const double margin = 2 * std::sqrt(median.variance);
  if (row.samples.empty()) return {median.value, median.value - margin, median.value + margin};
  const Figure range = figureAmong(logSamples(row, unit));
  return {median.value, range.least, range.most};
}

// The two launches of one turn met the same neighbours, so their ratio is free of most noise.
Figure differenceOf(const Row& before, const Row& after, const Unit& unit) {
  const bool tookTurns = before.counters.contains(kTurnCounter) &&
                         after.counters.contains(kTurnCounter) && !before.samples.empty() &&
                         before.samples.size() == after.samples.size();
  if (!tookTurns) return figureOf(after, unit) - figureOf(before, unit);
  std::vector<double> ratios = logSamples(after, unit);
  const std::vector<double> base = logSamples(before, unit);
  for (std::size_t turn = 0; turn < ratios.size(); ++turn) ratios[turn] -= base[turn];
  return figureAmong(std::move(ratios));
}

// The figures of several processes taken together.
struct Sample {
  Estimate mean;
  Figure extent;  // the mean, within the extremes of all their ranges
};

Sample sampleOf(const std::vector<Figure>& figures) {
  std::vector<double> values;
  values.reserve(figures.size());
  for (const Figure& figure : figures) values.push_back(figure.value);
  const Estimate mean = trimmedMeanOf(std::move(values));
  return {mean,
          {mean.value, std::ranges::min(figures, {}, &Figure::least).least,
           std::ranges::max(figures, {}, &Figure::most).most}};
}

Sample sampleOf(const Measurements& side, const Unit& unit) {
  std::vector<Figure> figures;
  for (const Row* row : side) figures.push_back(figureOf(*row, unit));
  return sampleOf(figures);
}

// What the runs say of the logarithm of new / base.
struct LogRatio {
  Figure extent;
  std::optional<double> margin;
};

LogRatio ofPairs(const Measurements& before, const Measurements& after, const Unit& unit,
                 const Sampling& sampling) {
  std::vector<Figure> differences;
  for (std::size_t pair = 0; pair < before.size(); ++pair) {
    differences.push_back(differenceOf(*before[pair], *after[pair], unit));
  }
  const auto [mean, extent] = sampleOf(differences);
  return {extent, (sampling.sequential ? sequentialMarginOf : marginOf)(mean, sampling.risk)};
}

LogRatio ofSeparateRuns(const Measurements& before, const Measurements& after, const Unit& unit,
                        double risk) {
  const Sample from = sampleOf(before, unit);
  const Sample to = sampleOf(after, unit);
  const Figure extent = to.extent - from.extent;
  if (before.size() > 1 || after.size() > 1)
    return {extent, marginBetween(from.mean, to.mean, risk)};

  const Estimate base = withinProcess(*before.front(), unit);
  const Estimate other = withinProcess(*after.front(), unit);
  if (base.freedom == 0 || other.freedom == 0) return {extent};
  // Repetitions know nothing of the noise between processes, so their whole range is allowed for.
  return {extent,
          std::max(marginBetween(base, other, risk).value_or(0), (extent.most - extent.least) / 2)};
}

// Over twice as slow, or as fast.
bool isGross(double logRatio) { return std::abs(logRatio) > std::numbers::ln2 + 1e-12; }

RowVerdict verdictOn(const Interval& change, const RowComparison& row) {
  const bool fell = change.high < -row.threshold;
  if (fell || change.low > row.threshold) {
    return fell == row.unit.higherIsBetter() ? RowVerdict::Regressed : RowVerdict::Improved;
  }
  const bool within = change.low >= -row.threshold && change.high <= row.threshold;
  return within ? RowVerdict::Unchanged : RowVerdict::Inconclusive;
}

// A run that is far worse than the rest widens the interval, and must not hide the regression of
// which it is the best evidence. To cut further than the threshold would cost the stated
// confidence.
void cutBackToTheRuns(RowComparison& row, Interval interval, const Figure& extent) {
  const double justPast = std::nextafter(row.threshold, HUGE_VAL);
  if (changeOf(extent.least) > row.threshold) interval.low = justPast;
  if (changeOf(extent.most) < -row.threshold) interval.high = -justPast;
  row.interval = interval;
  row.verdict = verdictOn(interval, row);
  if (row.verdict == RowVerdict::Inconclusive) return;
  row.notes.emplace_back(
      "every run is past the threshold, but they are too few and too scattered for the stated "
      "confidence");
}

bool hasZero(const Measurements& side, const Unit& unit) {
  return std::ranges::any_of(side, [&](const Row* row) { return medianIn(unit, *row) == 0; });
}

}  // namespace

double centreOf(const Measurements& side, const Unit& unit) {
  return hasZero(side, unit) ? 0 : std::exp(sampleOf(side, unit).mean.value);
}

void judge(RowComparison& row, const Measurements& before, const Measurements& after,
           const Sampling& sampling) {
  const auto [extent, margin] = sampling.paired
                                    ? ofPairs(before, after, row.unit, sampling)
                                    : ofSeparateRuns(before, after, row.unit, sampling.risk);
  const double change = changeOf(extent.value);
  const bool looksWorse = verdictOn({change, change}, row) == RowVerdict::Regressed;
  row.verdict = RowVerdict::Inconclusive;
  row.settled = false;
  if (margin) {
    const Interval interval{changeOf(extent.value - *margin), changeOf(extent.value + *margin)};
    row.interval = interval;
    row.verdict = verdictOn(interval, row);
    row.settled = row.verdict != RowVerdict::Inconclusive;
    // Chance alone puts two or three pairs on one side too often.
    const bool tooFew = sampling.live && before.size() < 4;
    if (!row.settled && (!tooFew || (isGross(extent.least) && isGross(extent.most)))) {
      cutBackToTheRuns(row, interval, extent);
    }
  } else {
    row.notes.emplace_back(sampling.paired ? "too few pairs for an interval"
                                           : "one repetition gives no interval");
    if (looksWorse && isGross(extent.value)) {
      row.verdict = RowVerdict::Regressed;
      row.notes.back() += ", but it is over twice as slow";
    }
  }

  const double base = centreOf(before, row.unit);
  row.before = base;
  if (hasZero(before, row.unit) || hasZero(after, row.unit)) {
    if (row.verdict != RowVerdict::Regressed) row.verdict = RowVerdict::Inconclusive;
    row.after = centreOf(after, row.unit);
    row.interval.reset();
    row.notes.emplace_back("a figure is 0, which gives no ratio");
  } else {
    row.change = change;
    row.after = std::exp(std::log(base) + extent.value);
  }
  row.open = row.verdict == RowVerdict::Inconclusive && looksWorse;
}

}  // namespace clgauge
