#include "analysis/compare/comparison_ranks.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/interval.hpp"
#include "common/median.hpp"

namespace clgauge {
namespace {

// Each test counts the `candidates` on one side of the truth, and `variance` is that count's. The
// normal curve has heavier tails than the count, so it errs towards wide bounds.
RankBounds boundsAmong(std::vector<Figure> candidates, double variance, double risk) {
  const double middle = static_cast<double>(candidates.size()) / 2;
  const double strays = std::floor(middle - 0.5 - criticalZ(risk) * std::sqrt(variance));
  if (strays < 0) {
    return {std::min_element(candidates.begin(), candidates.end(),
                             [](const Figure& a, const Figure& b) { return a.least < b.least; })
                ->least,
            std::max_element(candidates.begin(), candidates.end(),
                             [](const Figure& a, const Figure& b) { return a.most < b.most; })
                ->most};
  }
  std::sort(candidates.begin(), candidates.end(),
            [](const Figure& a, const Figure& b) { return a.value < b.value; });
  const auto skipped = static_cast<std::size_t>(strays);
  return {candidates[skipped].value, candidates[candidates.size() - 1 - skipped].value, true};
}

}  // namespace

Figure figureAmong(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  const auto count = static_cast<double>(values.size());
  const auto strays = static_cast<std::size_t>(std::max(0.0, (count - 1) / 2 - std::sqrt(count)));
  return {medianOf(values), values[strays], values[values.size() - 1 - strays]};
}

Figure operator-(const Figure& after, const Figure& before) {
  return {after.value - before.value, after.least - before.most, after.most - before.least};
}

RankBounds boundsOfShift(const std::vector<Figure>& before, const std::vector<Figure>& after,
                         double risk) {
  std::vector<Figure> shifts;
  for (const Figure& from : before) {
    for (const Figure& to : after) shifts.push_back(to - from);
  }
  const auto twelveVariances = shifts.size() * (before.size() + after.size() + 1);
  return boundsAmong(std::move(shifts), static_cast<double>(twelveVariances) / 12, risk);
}

RankBounds boundsOfCentre(const std::vector<Figure>& differences, double risk) {
  std::vector<Figure> averages;
  for (auto a = differences.begin(); a != differences.end(); ++a) {
    for (auto b = a; b != differences.end(); ++b) {
      averages.push_back(
          {(a->value + b->value) / 2, (a->least + b->least) / 2, (a->most + b->most) / 2});
    }
  }
  const auto count = static_cast<double>(differences.size());
  return boundsAmong(std::move(averages), count * (count + 1) * (2 * count + 1) / 24, risk);
}

}  // namespace clgauge
