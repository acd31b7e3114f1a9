#include "analysis/trend/segments.hpp"

#include <algorithm>
#include <limits>

namespace clgauge {
namespace {

// A shorter slope can't be told from a step.
constexpr double kLeastSlopeLength = 8;
// A break can choose its place to suit the noise and a slope can't, so a slope is the cheaper.
constexpr double kSlopePriceShare = 0.8;

// Sums over a range of values, from which its least-squares line follows.
struct Sums {
  double count = 0;
  double values = 0;
  double squares = 0;
  double moments = 0;  // of each value times its place in the range

  void prepend(double value) {
    moments += values;
    count += 1;
    values += value;
    squares += value * value;
  }
};

// A line where its slope is worth `slopePrice`, and otherwise the mean.
Segment segmentOf(const Sums& sums, std::size_t first, std::size_t last, double slopePrice) {
  const double mean = sums.values / sums.count;
  const double squares = sums.squares - mean * sums.values;
  if (sums.count >= kLeastSlopeLength) {
    const double middle = (sums.count - 1) / 2;
    const double covariance = sums.moments - middle * sums.values;
    const double slope = 12 * covariance / (sums.count * (sums.count * sums.count - 1));
    const double explained = slope * covariance;
    if (explained > slopePrice) {
      return {first, last, mean - slope * middle, mean + slope * middle, true, squares - explained};
    }
  }
  return {first, last, mean, mean, false, squares};
}

}  // namespace

// Optimal partitioning: the best fit up to each place ends in some segment, which follows the best
// fit of what lies before it.
std::vector<Segment> fitSegments(const std::vector<double>& values, double price) {
  const std::size_t count = values.size();
  const double slopePrice = kSlopePriceShare * price;
  std::vector<double> costBefore(count + 1, std::numeric_limits<double>::infinity());
  std::vector<Segment> endingAt(count);
  costBefore[0] = 0;
  for (std::size_t last = 1; last < count; ++last) {
    Sums sums;
    double& least = costBefore[last + 1];
    for (std::size_t first = last + 1; first-- > 0;) {
      sums.prepend(values[first]);
      if (first == count - 1) continue;
      const Segment segment = segmentOf(sums, first, last, slopePrice);
      const double cost =
          costBefore[first] + price + segment.squares + (segment.slopes ? slopePrice : 0);
      if (cost < least) {
        least = cost;
        endingAt[last] = segment;
      }
    }
  }

  std::vector<Segment> segments;
  for (std::size_t end = count; end > 0; end = segments.back().first) {
    segments.push_back(endingAt[end - 1]);
  }
  std::reverse(segments.begin(), segments.end());
  return segments;
}

// For each place where the slope may begin and end, a least-squares line over `rise`: the number
// of sloping places that a value has behind it.
Segment withLevelEnds(const Segment& segment, const std::vector<double>& values, double price) {
  const std::size_t size = segment.last - segment.first + 1;
  const auto count = static_cast<double>(size);
  std::vector<double> sumFrom(size + 1);
  for (std::size_t at = size; at-- > 0;) sumFrom[at] = sumFrom[at + 1] + values[segment.first + at];
  const double mean = sumFrom[0] / count;

  Segment best = segment;
  double bestGain = 0;
  for (std::size_t begin = 0; begin < size; ++begin) {
    double rises = 0;
    double riseSquares = 0;
    double moments = 0;
    for (std::size_t end = begin + 1; end < size; ++end) {
      // Each value from `end` on rises by one more.
      const auto rising = static_cast<double>(size - end);
      const auto length = static_cast<double>(end - begin);
      rises += rising;
      riseSquares += rising * (2 * length - 1);
      moments += sumFrom[end];
      const double covariance = moments - mean * rises;
      const double slope = covariance / (riseSquares - rises * rises / count);
      const double gain = slope * covariance - (begin > 0 ? price : 0) - (rising > 1 ? price : 0);
      if (gain <= bestGain) continue;
      bestGain = gain;
      best.start = mean - slope * rises / count;
      best.end = best.start + slope * length;
      best.levelAtStart = begin;
      best.levelAtEnd = size - 1 - end;
    }
  }
  return best;
}

}  // namespace clgauge
