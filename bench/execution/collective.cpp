#include "bench/execution/collective.hpp"

#include <numeric>

namespace clgauge {
namespace {

using Lanes = std::vector<std::uint32_t>;

// Of two polynomials, as far as their length.
Lanes productOf(const Lanes& one, const Lanes& other) {
  Lanes product(one.size());
  for (std::size_t power = 0; power < one.size(); ++power) {
    for (std::size_t part = 0; part <= power; ++part)
      product[power] += one[part] * other[power - part];
  }
  return product;
}

// A scan multiplies by the polynomial whose coefficients are all 1.
Lanes afterScans(Lanes lanes, std::uint32_t links) {
  for (Lanes scans(lanes.size(), 1); links != 0; links /= 2, scans = productOf(scans, scans)) {
    if (links % 2 != 0) lanes = productOf(lanes, scans);
  }
  return lanes;
}

// A link adds the sum to every lane, and so multiplies the sum by one more than their number.
std::uint32_t addedByReductions(const Lanes& lanes, std::uint32_t links) {
  std::uint32_t sum = std::accumulate(lanes.begin(), lanes.end(), 0U);
  std::uint32_t added = 0;
  // What 1, 2, 4, ... links do: the factor of the sum, and the multiple of it that a lane gains.
  std::uint32_t factor = lanes.size() + 1;
  for (std::uint32_t gain = 1; links != 0; links /= 2, gain *= factor + 1, factor *= factor) {
    if (links % 2 == 0) continue;
    added += gain * sum;
    sum *= factor;
  }
  return added;
}

}  // namespace

Lanes afterCollectives(Collective operation, Lanes lanes, std::uint32_t source,
                       std::uint32_t links) {
  if (operation == Collective::Scan) return afterScans(std::move(lanes), links);
  const std::uint32_t added =
      operation == Collective::Reduce ? addedByReductions(lanes, links) : links * lanes.at(source);
  for (std::uint32_t& lane : lanes) lane += added;
  return lanes;
}

}  // namespace clgauge
