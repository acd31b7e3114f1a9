#pragma once

#include <optional>
#include <vector>

// What the shape of a curve tells. Points come by rising x, and both x and y are above zero.
namespace clgauge {

struct CurvePoint {
  double x = 0;
  double y = 0;
};

// Of flop rate against flops per byte: where the best bandwidth would reach the best rate. Nothing
// unless the points show both roofs.
std::optional<CurvePoint> ridgeOf(const std::vector<CurvePoint>& points);

// Of local bandwidth against stride: the stride that equals the number of banks. There the rate is
// that many times below stride 1's, and twice the stride costs no more.
std::optional<CurvePoint> banksOf(const std::vector<CurvePoint>& points);

}  // namespace clgauge
