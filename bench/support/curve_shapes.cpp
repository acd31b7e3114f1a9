#include "bench/support/curve_shapes.hpp"

#include <algorithm>
#include <cmath>

namespace clgauge {
namespace {

struct Point {
  double at = 0;
  double value = 0;
  const Row* row = nullptr;
};

std::vector<Point> pointsOf(const Result& result, const std::string& metric,
                            const std::string& parameter,
                            const std::vector<std::uint64_t>& values) {
  std::vector<Point> points;
  for (const Row* row : wholeSweep(result, metric, parameter, values)) {
    if (row->median <= 0) return {};
    points.push_back({static_cast<double>(values[points.size()]), row->median, row});
  }
  return points;
}

Headline figureOf(std::string key, double value, const Unit& unit, const Point& point) {
  return {.key = std::move(key),
          .value = value,
          .unit = unit,
          .row = point.row->name,
          .cv = point.row->cv};
}

bool near(double one, double other) { return std::abs(one / other - 1) < 0.15; }

}  // namespace

std::vector<Headline> ridgeFigures(const Result& result, const std::string& metric,
                                   const std::vector<std::uint64_t>& values) {
  // Points that all lie under one roof would put the ridge at the first or the last of them.
  constexpr double kMargin = 1.25;
  const auto points = pointsOf(result, metric, "flops_per_byte", values);
  if (points.empty()) return {};
  Point fastest = points.front();
  Point widest = points.front();
  for (const Point& point : points) {
    if (point.value > fastest.value) fastest = point;
    if (point.value / point.at > widest.value / widest.at) widest = point;
  }
  const double bandwidth = widest.value / widest.at;
  const double ridge = fastest.value / bandwidth;
  if (ridge < kMargin * points.front().at || kMargin * ridge > points.back().at) return {};
  return {figureOf(metric + "_ridge", ridge, units::kFlopsPerByte, fastest),
          figureOf(metric + "_memory_roof", bandwidth, units::kGBps, widest),
          figureAt(metric + "_compute_roof", *fastest.row)};
}

std::vector<Headline> bankFigures(const Result& result, const std::string& metric,
                                  const std::vector<std::uint64_t>& values) {
  constexpr double kFewestBanks = 4;
  const auto points = pointsOf(result, metric, "stride", values);
  for (const Point& point : points) {
    const bool levelsOff = std::any_of(points.begin(), points.end(), [&](const Point& later) {
      return later.at == 2 * point.at && near(later.value, point.value);
    });
    if (point.at >= kFewestBanks && levelsOff &&
        near(points.front().value / point.value, point.at)) {
      return {figureOf(metric + "_banks", point.at, units::kBanks, point)};
    }
  }
  return {};
}

std::vector<Headline> widthFigures(const Result& result, const std::string& metric,
                                   const std::vector<std::uint64_t>& values) {
  // Halfway, by ratio, between costing the same and costing twice as much.
  const double kRise = std::sqrt(2.0);
  const auto points = pointsOf(result, metric, "ways", values);
  const auto knee = std::ranges::adjacent_find(
      points, [&](const Point& one, const Point& next) { return next.value < kRise * one.value; });
  if (knee == points.end()) return {};
  const bool staysLevel = std::all_of(knee, points.end(), [&](const Point& later) {
    return later.value < kRise * knee->value && knee->value < kRise * later.value;
  });
  if (!staysLevel) return {};
  return {figureOf(metric + "_width", knee->at, units::kItems, *knee)};
}

std::vector<Headline> perItemFigures(const Result& result, const std::string& metric,
                                     const std::vector<std::uint64_t>& values) {
  const auto points = pointsOf(result, metric, "items", values);
  if (points.size() < 3) return {};
  const Point& middle = points[(points.size() - 1) / 2];
  const Point& last = points.back();
  if (last.value < middle.value || near(last.value, middle.value)) return {};
  return {figureOf(metric + "_per_item", (last.value - middle.value) / (last.at - middle.at),
                   last.row->unit, last)};
}

}  // namespace clgauge
