#pragma once

#include <cstddef>
#include <vector>

// Describes a noisy series as a few straight segments, each level or sloping.
namespace clgauge {

struct Segment {
  std::size_t first = 0;  // places in the series
  std::size_t last = 0;
  double start = 0;  // the fitted value at `first`
  double end = 0;    // and at `last`
  bool slopes = false;
  double squares = 0;            // the sum of the squared distances of the values from the segment
  std::size_t levelAtStart = 0;  // so many values pass before its slope begins
  std::size_t levelAtEnd = 0;    // and after it has ended
};

// The segments that make the sum of their `squares` least, where each break between two of them
// adds `price`, and each slope nearly as much. The first and the last hold two values or more, and
// so must `values`. The time grows with the square of their number.
std::vector<Segment> fitSegments(const std::vector<double>& values, double price);

// The sloping `segment`, with a level stretch at either end where that takes `price` off its
// squares. Such a bend seldom pays for a whole break, yet tells when a drift began and ended.
Segment withLevelEnds(const Segment& segment, const std::vector<double>& values, double price);

}  // namespace clgauge
