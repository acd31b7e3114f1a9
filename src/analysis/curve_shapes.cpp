#include "analysis/curve_shapes.hpp"

#include <algorithm>
#include <cmath>

namespace clgauge {

std::optional<CurvePoint> ridgeOf(const std::vector<CurvePoint>& points) {
  // Points that all lie under one roof would put the ridge at the first or the last of them.
  constexpr double kMargin = 1.25;
  if (points.empty()) return std::nullopt;
  double rate = 0;
  double bandwidth = 0;
  for (const auto& [intensity, flops] : points) {
    rate = std::max(rate, flops);
    bandwidth = std::max(bandwidth, flops / intensity);
  }
  const double ridge = rate / bandwidth;
  if (ridge < kMargin * points.front().x || kMargin * ridge > points.back().x) return std::nullopt;
  return CurvePoint{ridge, rate};
}

std::optional<CurvePoint> banksOf(const std::vector<CurvePoint>& points) {
  constexpr double kFewestBanks = 4;
  const auto near = [](double one, double other) { return std::abs(one / other - 1) < 0.15; };
  if (points.empty() || points.front().x != 1) return std::nullopt;
  for (const CurvePoint& point : points) {
    const bool levelsOff = std::any_of(points.begin(), points.end(), [&](const CurvePoint& later) {
      return later.x == 2 * point.x && near(later.y, point.y);
    });
    if (point.x >= kFewestBanks && levelsOff && near(points.front().y / point.y, point.x)) {
      return point;
    }
  }
  return std::nullopt;
}

}  // namespace clgauge
