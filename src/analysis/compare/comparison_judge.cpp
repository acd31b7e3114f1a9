#include "analysis/compare/comparison_judge.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/compare/comparison_ranks.hpp"
#include "analysis/compare/interval.hpp"
#include "results/turn_counter.hpp"

namespace clgauge {
namespace {

// Stands in for a figure of 0, which is then simply the lowest there is.
constexpr double kLeastFigure = 1e-150;

// Noise multiplies, so all statistics work on logarithms.
double logOf(double figure) { return std::log(std::max(figure, kLeastFigure)); }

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

Estimate withinProcess(const Row& row, const Unit& unit) {
  if (!row.samples.empty()) return medianEstimateOf(logSamples(row, unit));
  return medianEstimateOf(logOf(medianIn(unit, row)), row.cv, row.repetitions);
}

Figure figureOf(const Row& row, const Unit& unit) {
  const double value = logOf(medianIn(unit, row));
  if (row.samples.empty()) {
    const double margin = 2 * std::sqrt(withinProcess(row, unit).variance);
    return {value, value - margin, value + margin};
  }
  const Figure range = figureAmong(logSamples(row, unit));
  return {value, range.least, range.most};
}

std::vector<Figure> figuresOf(const Measurements& side, const Unit& unit) {
  std::vector<Figure> figures;
  for (const Row* row : side) figures.push_back(figureOf(*row, unit));
  return figures;
}

std::vector<double> valuesOf(const std::vector<Figure>& figures) {
  std::vector<double> values;
  values.reserve(figures.size());
  for (const Figure& figure : figures) values.push_back(figure.value);
  return values;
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

// What the runs say of the logarithm of new / base.
struct Evidence {
  double centre = 0;
  std::optional<double> margin;  // of the t interval
  RankBounds ranks;
  bool tooThin = false;  // for the ranks to overrule the t interval, unless the change is gross
};

Evidence ofPairs(const Measurements& before, const Measurements& after, const Unit& unit,
                 const Standard& standard) {
  std::vector<Figure> differences;
  for (std::size_t pair = 0; pair < before.size(); ++pair) {
    differences.push_back(differenceOf(*before[pair], *after[pair], unit));
  }
  const Estimate mean = meanOf(valuesOf(differences));
  if (!standard.sequential) {
    // Chance alone puts two or three pairs on one side too often.
    return {mean.value, marginOf(mean, standard.risk), boundsOfCentre(differences, standard.risk),
            standard.live && differences.size() < 4};
  }
  // These shares of the risk, one for each number of pairs, add up to less than 1.
  const double share = 1 / std::pow(mean.freedom + 2, 2);
  return {mean.value, sequentialMarginOf(mean, standard.risk),
          boundsOfCentre(differences, share * standard.risk)};
}

Evidence ofSeparateRuns(const Measurements& before, const Measurements& after, const Unit& unit,
                        double risk) {
  const auto from = figuresOf(before, unit);
  const auto to = figuresOf(after, unit);
  const bool oneASide = before.size() == 1 && after.size() == 1;
  return {meanOf(valuesOf(to)).value - meanOf(valuesOf(from)).value,
          oneASide ? marginOfDifference(withinProcess(*before.front(), unit),
                                        withinProcess(*after.front(), unit), risk)
                   : marginBetweenMeans(valuesOf(from), valuesOf(to), risk),
          boundsOfShift(from, to, risk)};
}

// Over twice as slow, or as fast.
bool isGross(double logRatio) { return std::abs(logRatio) > std::numbers::ln2 + 1e-12; }

RowVerdict verdictOfMove(bool fell, const Unit& unit) {
  return fell == unit.higherIsBetter() ? RowVerdict::Regressed : RowVerdict::Improved;
}

RowVerdict verdictOf(const Interval& change, const Unit& unit, double threshold) {
  const bool fell = change.high < -threshold;
  if (fell || change.low > threshold) return verdictOfMove(fell, unit);
  const bool within = change.low >= -threshold && change.high <= threshold;
  return within ? RowVerdict::Unchanged : RowVerdict::Inconclusive;
}

// Whether a change is past the threshold is for the ranks to say. Where the t interval says
// otherwise, its end is replaced by theirs.
void judgeByInterval(RowComparison& row, const Evidence& evidence, double margin,
                     double threshold) {
  const Interval byT{changeOf(evidence.centre - margin), changeOf(evidence.centre + margin)};
  const Interval byRanks{changeOf(std::min(evidence.ranks.low, evidence.centre)),
                         changeOf(std::max(evidence.ranks.high, evidence.centre))};
  Interval change = byT;
  if ((byT.low > threshold) != (byRanks.low > threshold)) change.low = byRanks.low;
  if ((byT.high < -threshold) != (byRanks.high < -threshold)) change.high = byRanks.high;
  const bool gross = isGross(evidence.ranks.low) && isGross(evidence.ranks.high);
  if (evidence.tooThin && !gross) {
    change = {std::min(change.low, byT.low), std::max(change.high, byT.high)};
  }
  row.interval = change;
  row.verdict = verdictOf(change, row.unit, threshold);
  const bool agreed = row.verdict == verdictOf(byT, row.unit, threshold);
  row.settled = row.verdict != RowVerdict::Inconclusive && (agreed || evidence.ranks.confident);
  if (row.verdict != RowVerdict::Inconclusive && !row.settled) {
    row.notes.emplace_back(
        "every run is past the threshold, but they are too few and too scattered for the stated "
        "confidence");
  }
}

void judgeWithoutInterval(RowComparison& row, double logRatio, const Standard& standard) {
  row.notes.emplace_back(standard.sequential ? "too few pairs for an interval"
                         : standard.paired   ? "one round gives no interval"
                                             : "one repetition gives no interval");
  const double change = changeOf(logRatio);
  if (isGross(logRatio) &&
      verdictOf({change, change}, row.unit, standard.threshold) == RowVerdict::Regressed) {
    row.verdict = RowVerdict::Regressed;
    row.notes.back() += ", but it is over twice as slow";
  }
}

bool hasZero(const Measurements& side, const Unit& unit) {
  return std::any_of(side.begin(), side.end(),
                     [&](const Row* row) { return medianIn(unit, *row) == 0; });
}

}  // namespace

double centreOf(const Measurements& side, const Unit& unit) {
  return hasZero(side, unit) ? 0 : std::exp(meanOf(valuesOf(figuresOf(side, unit))).value);
}

void judge(RowComparison& row, const Measurements& before, const Measurements& after,
           const Standard& standard) {
  const Evidence evidence = standard.paired
                                ? ofPairs(before, after, row.unit, standard)
                                : ofSeparateRuns(before, after, row.unit, standard.risk);
  row.verdict = RowVerdict::Inconclusive;
  row.settled = false;
  if (evidence.margin) {
    judgeByInterval(row, evidence, *evidence.margin, standard.threshold);
  } else {
    judgeWithoutInterval(row, evidence.centre, standard);
  }

  const double base = centreOf(before, row.unit);
  row.before = base;
  if (hasZero(before, row.unit) || hasZero(after, row.unit)) {
    if (row.verdict != RowVerdict::Regressed) row.verdict = RowVerdict::Inconclusive;
    row.after = centreOf(after, row.unit);
    row.interval.reset();
    row.notes.emplace_back("a figure is 0, which gives no ratio");
    return;
  }
  row.change = changeOf(evidence.centre);
  row.after = std::exp(std::log(base) + evidence.centre);
}

}  // namespace clgauge
