#include "analysis/trend/shifts.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "analysis/compare/interval.hpp"
#include "analysis/trend/segments.hpp"
#include "common/median.hpp"

// Noise multiplies, so all of this works on logarithms.
namespace clgauge {
namespace {

using Series = std::vector<double>;

// In standard deviations of the noise.
constexpr double kStrayDeviations = 4;
constexpr double kClearDeviations = 3;

// In variances of the noise: chance gains as much in about one case of twenty.
constexpr double kBendPrice = 4;

constexpr std::size_t kLongestStreak = 4;

// The noise's standard deviation, from the jumps between neighbours, which few shifts disturb.
double roughNoiseOf(const Series& logs) {
  constexpr double kMedianJump = 0.954;  // of normal noise, in standard deviations
  Series jumps;
  for (std::size_t at = 1; at < logs.size(); ++at) {
    jumps.push_back(std::abs(logs[at] - logs[at - 1]));
  }
  return medianOf(jumps) / kMedianJump;
}

// The longest streaks of stray values that are put down to chance.
struct Streaks {
  std::size_t inside = 2;
  std::size_t atEnd = 1;
};

// Each value that is further than `tolerance` from the median around it becomes that median.
Series withoutStrays(Series logs, double tolerance, Streaks streaks) {
  const std::size_t count = logs.size();
  const std::size_t widest = std::min(streaks.inside, (count - 1) / 2);
  const auto tame = [&](std::size_t at) {
    const std::size_t toEnd = std::min(at, count - 1 - at);
    const std::size_t reach = std::min(std::max(toEnd, streaks.atEnd), widest);
    const std::size_t centre = std::clamp(at, reach, count - 1 - reach);
    const auto window = std::span(logs).subspan(centre - reach, 2 * reach + 1);
    const double median = medianOf({window.begin(), window.end()});
    if (std::abs(logs[at] - median) > tolerance) logs[at] = median;
  };
  // The ends come last, so that their narrow windows hold values that are already tamed.
  for (std::size_t at = widest; at < count; ++at) tame(at);
  for (std::size_t at = widest; at-- > 0;) tame(at);
  return logs;
}

double countStrays(const Series& raw, const Series& tamed) {
  double strays = 0;
  for (std::size_t at = 0; at < raw.size(); ++at) strays += tamed[at] == raw[at] ? 0 : 1;
  return strays;
}

// Where bad runs are common, several in a row are chance too.
Streaks streaksOf(const Series& logs, double tolerance, double risk) {
  Streaks streaks;
  const double strays = countStrays(logs, withoutStrays(logs, tolerance, streaks));
  const auto count = static_cast<double>(logs.size());
  const double rate = std::max(0.0, strays - 1) / count;  // one stray run tells no rate
  const auto lengthen = [&](std::size_t& streak, double places) {
    while (streak < kLongestStreak && places * std::pow(rate, streak + 1) > risk) ++streak;
  };
  lengthen(streaks.inside, count);
  lengthen(streaks.atEnd, 2);
  return streaks;
}

struct Fit {
  std::vector<Segment> segments;
  double variance = 0;  // of the values about the segments
  double freedom = 0;
};

// `squares` is the noise that taming took out of `logs`.
Fit fitAt(const Series& logs, double squares, double price) {
  Fit fit{.segments = fitSegments(logs, price), .freedom = static_cast<double>(logs.size())};
  for (const Segment& segment : fit.segments) {
    squares += segment.squares;
    fit.freedom -= segment.slopes ? 2 : 1;
  }
  fit.variance = std::max(0.0, squares) / fit.freedom;
  return fit;
}

// A break is kept if it passes a t test whose risk is shared among the places where it could be.
// The test needs the noise about the fit, so fitting starts leniently and repeats.
Fit significantFit(const Series& logs, double straySquares, double price, double risk) {
  const double riskPerPlace = risk / static_cast<double>(logs.size() - 2);
  while (true) {
    Fit fit = fitAt(logs, straySquares, price);
    const double needed = std::pow(criticalT(riskPerPlace, fit.freedom), 2) * fit.variance;
    const bool level = fit.segments.size() == 1 && !fit.segments.front().slopes;
    if (level || needed <= price) return fit;
    price = needed;
  }
}

// A bad run that was too mild to be tamed can pull an ordinary neighbour into a segment with it.
bool restsOnOneRun(const Segment& segment, double otherLevel, const Series& raw, double variance) {
  if (segment.last - segment.first >= kLongestStreak) return false;
  const double direction = segment.start > otherLevel ? 1 : -1;
  std::size_t clear = 0;
  for (std::size_t at = segment.first; at <= segment.last; ++at) {
    if (direction * (raw[at] - otherLevel) > kClearDeviations * std::sqrt(variance)) ++clear;
  }
  return clear < 2;
}

void dropDoubtfulEnds(Fit& fit, const Series& raw) {
  auto& segments = fit.segments;
  if (segments.size() > 1 &&
      restsOnOneRun(segments.back(), segments[segments.size() - 2].end, raw, fit.variance)) {
    segments.pop_back();
  }
  if (segments.size() > 1 && restsOnOneRun(segments[0], segments[1].start, raw, fit.variance)) {
    segments.erase(segments.begin());
  }
}

bool isPast(double threshold, double from, double to) {
  return std::abs(std::expm1(to - from)) > threshold;
}

Shift stepBetween(const Segment& old, const Segment& next, const Series& logs, double variance) {
  Shift step{next.first, next.first, std::exp(old.end), std::exp(next.start)};
  const auto couldBelongTo = [&](double other, double own, double value) {
    constexpr double kOneInTwenty = 6;  // twice the logarithm of the odds
    return std::pow(value - other, 2) - std::pow(value - own, 2) < kOneInTwenty * variance;
  };
  if (old.first < old.last && couldBelongTo(next.start, old.end, logs[old.last])) {
    step.otherPlaces.push_back(old.last);
  }
  if (next.first < next.last && couldBelongTo(old.end, next.start, logs[next.first])) {
    step.otherPlaces.push_back(next.first + 1);
  }
  return step;
}

// An end of a segment.
struct Corner {
  std::size_t at = 0;
  double level = 0;
};

// Slopes and small steps add up: the widest swing is a drift, and so may be those on either side.
void addDrifts(std::span<const Corner> corners, double threshold, std::vector<Shift>& shifts) {
  const auto [lowest, highest] = std::minmax_element(
      corners.begin(), corners.end(), [](Corner a, Corner b) { return a.level < b.level; });
  auto from = std::min(lowest, highest);
  auto to = std::max(lowest, highest);
  if (!isPast(threshold, from->level, to->level)) return;
  while (std::next(from)->level == from->level) ++from;
  while (std::prev(to)->level == to->level) --to;
  addDrifts({corners.begin(), std::next(from)}, threshold, shifts);
  shifts.push_back({from->at + 1, to->at, std::exp(from->level), std::exp(to->level)});
  addDrifts({to, corners.end()}, threshold, shifts);
}

}  // namespace

Shifts findShifts(const std::vector<double>& figures, double threshold, double risk) {
  Series raw = figures;
  for (double& value : raw) value = std::log(value);
  // Keeps rounding, and wobbles far below the threshold, from counting in a series without noise.
  const double negligible = std::clamp(threshold / 4, 1e-4, 0.02);
  const double roughNoise = roughNoiseOf(raw);
  const double tolerance = std::max(kStrayDeviations * roughNoise, negligible);
  const Series logs = withoutStrays(raw, tolerance, streaksOf(raw, tolerance, risk));
  // The rough noise of a short series may be far too low, and then most strays are ordinary runs.
  const double straySquares = countStrays(raw, logs) * std::pow(kClearDeviations * roughNoise, 2);
  const double lenientPrice = std::pow(std::max(kClearDeviations * roughNoise, negligible), 2);
  Fit fit = significantFit(logs, straySquares, lenientPrice, risk);
  dropDoubtfulEnds(fit, raw);
  const double bendPrice = std::max(kBendPrice * fit.variance, negligible * negligible);
  for (Segment& segment : fit.segments) {
    if (segment.slopes) segment = withLevelEnds(segment, logs, bendPrice);
  }

  Shifts shifts;
  std::vector<Corner> sinceLastStep;
  const Segment* previous = nullptr;
  for (const Segment& segment : fit.segments) {
    if (previous != nullptr && isPast(threshold, previous->end, segment.start)) {
      addDrifts(sinceLastStep, threshold, shifts.lasting);
      sinceLastStep.clear();
      shifts.lasting.push_back(stepBetween(*previous, segment, logs, fit.variance));
    }
    sinceLastStep.push_back({segment.first + segment.levelAtStart, segment.start});
    sinceLastStep.push_back({segment.last - segment.levelAtEnd, segment.end});
    previous = &segment;
  }
  addDrifts(sinceLastStep, threshold, shifts.lasting);

  const double level = fit.segments.back().end;
  if (std::abs(raw.back() - level) > tolerance && isPast(threshold, level, raw.back())) {
    shifts.latestChange = std::expm1(raw.back() - level);
  }
  return shifts;
}

}  // namespace clgauge
