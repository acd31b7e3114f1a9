#include "references.hpp"

#include <algorithm>
#include <climits>

namespace clgauge::ops::exactly {
namespace {

bool isOdd(Real whole) { return std::fmod(whole, Real{2}) != 0; }
Real sineOfTurns(Real halfTurns) { return std::sin(kPi * halfTurns); }

template <typename Term>
Real sumOver(Exact v, Term term) {
  Real total = 0;
  for (Exact lane : v.vector) total += term(lane);
  return total;
}

}  // namespace

// Taking the whole number away is exact, so no accuracy is lost near the zeros.
Real sinpi(Real x) {
  const Real whole = std::rint(x);
  if (x - whole == 0) return std::copysign(Real{0}, x);
  return (isOdd(whole) ? -1 : 1) * sineOfTurns(x - whole);
}

Real cospi(Real x) {
  const Real whole = std::rint(x);
  const Real toZero = Real{0.5} - std::abs(x - whole);
  return toZero == 0 ? 0 : (isOdd(whole) ? -1 : 1) * sineOfTurns(toZero);
}

Real tanpi(Real x) { return sinpi(x) / cospi(x); }

Real powr(Real x, Real y) {
  const bool isIndeterminate = (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  if (x < 0 || std::isnan(x) || std::isnan(y) || isIndeterminate) return NAN;
  return std::pow(std::abs(x), y);
}

Real rootn(Real x, Real n) {
  if (n == 0 || (x < 0 && !isOdd(n))) return NAN;
  const Real root = std::pow(std::abs(x), 1 / n);
  return isOdd(n) ? std::copysign(root, x) : root;
}

Real maxmag(Real x, Real y) {
  return std::abs(x) > std::abs(y) ? x : std::abs(y) > std::abs(x) ? y : std::fmax(x, y);
}

Real minmag(Real x, Real y) {
  return std::abs(x) < std::abs(y) ? x : std::abs(y) < std::abs(x) ? y : std::fmin(x, y);
}

Real sign(Real x) { return std::isnan(x) ? 0 : x == 0 ? x : std::copysign(Real{1}, x); }

// The standard's lgamma writes to a global variable.
Real lgamma(Real x) {
  int unused = 0;
  return lgammal_r(x, &unused);
}

Real fract(Exact v) {
  if (std::isnan(v.x)) return v.x;
  if (v.x == 0 || std::isinf(v.x)) return std::copysign(Real{0}, v.x);
  return std::min(v.x - std::floor(v.x), 1 - v.type->ulpAt(1));
}

Real frexp(Exact v) {
  int unused = 0;
  return std::frexp(v.x, &unused);
}

Real modf(Exact v) { return std::copysign(std::isinf(v.x) ? 0 : v.x - std::trunc(v.x), v.x); }

Real ilogb(Exact v) { return v.x == 0 ? INT_MIN : std::isfinite(v.x) ? std::logb(v.x) : INT_MAX; }
Real otherIlogb(Exact v) { return v.x == 0 ? -INT_MAX : std::isnan(v.x) ? INT_MIN : ilogb(v); }

// Further out, every type has overflowed or underflowed already.
Real ldexp(Exact v) {
  return std::ldexp(v.x, static_cast<int>(std::clamp<Real>(v.y, -4000, 4000)));
}

Real nextafter(Exact v) {
  if (std::isnan(v.x) || std::isnan(v.y)) return NAN;
  if (v.x == v.y) return v.y;
  if (v.x == 0) return std::copysign(v.type->ulpAt(0), v.y);
  const Bits bits = v.type->bitsOf(v.x);
  return v.type->exact((v.y > v.x) == (v.x > 0) ? bits + 1 : bits - 1);
}

Real smoothstep(Exact v) {
  const Real t = std::clamp<Real>((v.x - v.k) / (v.s - v.k), 0, 1);
  return t * t * (3 - 2 * t);
}

Real frexpExponent(Exact v) { return v.x == 0 || !std::isfinite(v.x) ? 0 : std::logb(v.x) + 1; }

Real gammaSign(Exact v) {
  if (!std::isfinite(v.x)) return NAN;
  if (v.x > 0) return 1;
  return v.x == std::floor(v.x) ? 0 : isOdd(std::floor(v.x)) ? -1 : 1;
}

// The C library promises only three bits, and OpenCL seven.
Real quotientBits(Exact v) {
  if (std::isnan(std::remainder(v.x, v.y)) || std::isinf(v.y)) return 0;
  const Real reduced = std::fmod(v.x, 128 * v.y);
  return std::fmod(std::rint((reduced - std::remainder(reduced, v.y)) / v.y), Real{128});
}

Real cross(Exact v) {
  if (v.lane == 3) return 0;
  Exact next = v.vector[(v.lane + 1) % 3];
  Exact last = v.vector[(v.lane + 2) % 3];
  return next.x * last.y - last.x * next.y;
}

Real dot(Exact v) {
  return sumOver(v, [](Exact lane) { return lane.x * lane.y; });
}

Real distance(Exact v) {
  return std::sqrt(sumOver(v, [](Exact lane) { return (lane.x - lane.y) * (lane.x - lane.y); }));
}

Real length(Exact v) {
  return std::sqrt(sumOver(v, [](Exact lane) { return lane.x * lane.x; }));
}

Real normalize(Exact v) {
  const Real whole = length(v);
  if (whole == 0) return v.x;
  if (!std::isinf(whole)) return v.x / whole;
  const Real infinities = sumOver(v, [](Exact lane) -> Real { return std::isinf(lane.x) ? 1 : 0; });
  return std::copysign(std::isinf(v.x) ? 1 / std::sqrt(infinities) : 0, v.x);
}

}  // namespace clgauge::ops::exactly
