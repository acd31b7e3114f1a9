#include <algorithm>

#include "references.hpp"
#include "tables.hpp"

// OpenCL C's functions of reals. The bounds are those of its specification's section "Relative
// Error as ULPs", in the order half, float, double, embedded half and embedded float.
namespace clgauge::ops {
namespace {

constexpr Rules kEitherZero{.prescribes = nullptr};

Traits library(const Rules& rules, double x, std::optional<double> y = {}) {
  return restored(Cost::LongCall, rules, x, y);
}

Traits brief(const Rules& rules, double x = 1.7) { return restored(Cost::Sequence, rules, x); }

Traits toWhole() { return {.cost = Cost::Several, .rules = {kRounded}, .x = eitherSign(1, 1000)}; }

Traits typed(Traits traits, Signature (*signature)(const Element&)) {
  traits.signature = signature;
  return traits;
}

Signature intY(const Element& type) { return {{type, kInt, type, type}, type, type}; }
Signature givesInt(const Element& type) { return {{type, type, type, type}, kInt, type}; }
Signature storesInt(const Element& type) { return {{type, type, type, type}, type, kInt}; }
Signature givesMask(const Element& type) {
  return {{type, type, type, type}, type.asSigned(), type};
}

// Where the specification names fewer edge cases than usual, or more.
constexpr Rules onlyZeros(Ulps ulps) {
  return {.ulps = ulps, .prescribes = [](Exact) { return false; }};
}
constexpr Rules kErfc{.ulps = {4, 16, 16}, .prescribes = [](Exact v) { return std::isinf(v.x); }};
constexpr Ulps kPowerUlps{4, 16, 16, 5};
constexpr Rules kPower{.ulps = kPowerUlps,
                       .prescribes = [](Exact v) { return v.x == 1 || hasSpecialOperand(v); }};

// A compiler may know nan's result, and would then drop the loop.
Traits notANumber() {
  Traits traits = brief({});
  traits.helper = "a copysign and an xor";
  return traits;
}

constexpr Rules kHalfPrecise{.ulps = {.ofFloat = 8192}, .mayFlush = true};
constexpr Rules kHalfExp10{
    .ulps = kHalfPrecise.ulps, .prescribes = [](Exact) { return false; }, .mayFlush = true};
constexpr Rules kHalfAngle{.ulps = kHalfPrecise.ulps,
                           .domain = [](Exact v) { return std::abs(v.x) <= 0x1p16; },
                           .mayFlush = true};
constexpr Rules kNative{.ulps = kUnbounded, .isNative = true};
constexpr Rules kNativeAngle{
    .ulps = kUnbounded, .domain = [](Exact v) { return std::abs(v.x) <= kPi; }, .isNative = true};

Traits approximate(Traits traits) { return withCost(Cost::Several, std::move(traits)); }

Traits ramp() {
  const auto domain = [](Exact v) {
    const Real most = v.type->highest() / 2;
    return v.k < v.s && std::abs(v.x) <= most && std::abs(v.k) <= most && std::abs(v.s) <= most &&
           !v.type->isSubnormal(v.s - v.k) && !v.type->isSubnormal(v.x - v.k);
  };
  return {.cost = Cost::Call,
          .rules = {.ulps = {kNoBound, 1e-5 * 0x1p23, kNoBound, kNoBound, kNoBound},
                    .domain = domain,
                    .scale = [](Exact) { return Real{1}; },
                    .prescribes = nullptr},
          .x = between(0.7, 1.5),
          .k = between(-1, -1),
          .s = between(2, 2),
          .remark = "between constant edges"};
}

Traits geometric(Cost cost, Rules rules, std::optional<double> y = {}) {
  rules.ulps.ofEmbeddedHalf = rules.ulps.ofEmbeddedFloat = kNoBound;
  rules.prescribes = nullptr;
  Traits traits = restored(cost, rules, 1.7, y);
  traits.helper += " in each lane";
  traits.lanes = kComponents;
  traits.acrossLanes = true;
  return traits;
}

// The bound is absolute. For a double too, the specification states it in a float's epsilon.
Traits products(double epsilons) {
  const auto scale = [](Exact v) {
    Real most = 0;
    for (Exact lane : v.vector) most = std::max({most, std::abs(lane.x), std::abs(lane.y)});
    return most * most;
  };
  const auto domain = [](Exact v) {
    return isFinite(v) && std::max(v.x * v.x, v.y * v.y) <= v.type->highest() / 8;
  };
  return geometric(Cost::Sequence, {{epsilons, epsilons, epsilons * 0x1p29}, domain, scale});
}

bool hasNormalDifference(Exact v) { return isFinite(v) && !v.type->isSubnormal(v.x - v.y); }

// The fast forms need squares that neither overflow nor underflow.
bool squaresSafely(Real value) {
  return value == 0 || (std::abs(value) >= 0x1p-62 && std::abs(value) <= 0x1p62);
}
bool hasSafeSquare(Exact v) { return squaresSafely(v.x); }
bool hasSafeDifference(Exact v) { return squaresSafely(v.x - v.y); }

Operation relation(const char* name, const char* summary, const char* operands,
                   bool (*holds)(Exact)) {
  Operation line{name, summary, allReals(), std::string("MASK(") + name + operands + ")"};
  line.reference.exact = [holds](Exact v) -> Real { return holds(v) ? -1 : 0; };
  line.traits = typed(restored(Cost::Several, {}, 1.7), givesMask);
  return line;
}

Traits ofSignBits() {
  Traits traits = geometric(Cost::Sequence, {});
  traits.helper = "a negation, and an xor in each lane";
  return traits;
}

Real countOfNegatives(Exact v) {
  return static_cast<Real>(std::ranges::count_if(v.vector, [](Exact lane) { return lane.x < 0; }));
}

}  // namespace

// clang-format off
const Table& mathTable() {
  static const Table table = {
    {"acos", "Arc cosine", allReals(), "acos(x)", ofX(acosl), library({{2, 4, 4, 3}}, 0.7)},
    {"acosh", "Inverse hyperbolic cosine", allReals(), "acosh(x)",
     ofX(acoshl), library({{2, 4, 4, 3}}, 1.7)},
    {"acospi", "Arc cosine, divided by pi", allReals(), "acospi(x)",
     real([](Exact v) { return std::acos(v.x) / kPi; }), library(onlyZeros({2, 5, 5, 3}), 0.7)},
    {"asin", "Arc sine", allReals(), "asin(x)", ofX(asinl), library({{2, 4, 4, 3}}, 0.7)},
    {"asinh", "Inverse hyperbolic sine", allReals(), "asinh(x)",
     ofX(asinhl), library({{2, 4, 4, 3}}, 1.7)},
    {"asinpi", "Arc sine, divided by pi", allReals(), "asinpi(x)",
     real([](Exact v) { return std::asin(v.x) / kPi; }), library({{2, 5, 5, 3}}, 0.7)},
    {"atan", "Arc tangent", allReals(), "atan(x)", ofX(atanl), library({{2, 5, 5, 3}}, 1.7)},
    {"atan2", "Arc tangent of a quotient", allReals(), "atan2(x, y)",
     ofXY(atan2l), library({{2, 6, 6, 3}}, 1.7, 2.3)},
    {"atanh", "Inverse hyperbolic tangent", allReals(), "atanh(x)",
     ofX(atanhl), library({{2, 5, 5, 3}}, 0.7)},
    {"atanpi", "Arc tangent, divided by pi", allReals(), "atanpi(x)",
     real([](Exact v) { return std::atan(v.x) / kPi; }), library({{2, 5, 5, 3}}, 1.7)},
    {"atan2pi", "Arc tangent of a quotient, divided by pi", allReals(), "atan2pi(x, y)",
     real([](Exact v) { return std::atan2(v.x, v.y) / kPi; }), library({{2, 6, 6, 3}}, 1.7, 2.3)},
    {"cbrt", "Cube root", allReals(), "cbrt(x)", ofX(cbrtl), library({{2, 2, 2, 2, 4}}, 1.7)},
    {"ceil", "Rounding up to a whole number", allReals(), "ceil(y)",
     real([](Exact v) { return std::ceil(v.y); }), toWhole()},
    {"copysign", "One value with the sign of another", allReals(), "copysign(x, y)", ofXY(copysignl)},
    {"cos", "Cosine", allReals(), "cos(x)", ofX(cosl), library({{2, 4, 4}}, 2.3)},
    {"cosh", "Hyperbolic cosine", allReals(), "cosh(x)", ofX(coshl), library({{2, 4, 4, 3}}, 1.7)},
    {"cospi", "Cosine of pi times a value", allReals(), "cospi(x)",
     ofX(exactly::cospi), library({{2, 4, 4}}, 1.7)},
    {"erf", "The error function", allReals(), "erf(x)", ofX(erfl), library({{4, 16, 16}}, 1.7)},
    {"erfc", "The complementary error function", allReals(), "erfc(x)",
     ofX(erfcl), library(kErfc, 1.7)},
    {"exp2", "Power of two", allReals(), "exp2(x)", ofX(exp2l), library({{2, 3, 3, 3, 4}}, 1.7)},
    {"exp10", "Power of ten", allReals(), "exp10(x)",
     real([](Exact v) { return std::pow(Real{10}, v.x); }), library(onlyZeros({2, 3, 3, 3, 4}), 1.7)},
    {"expm1", "Exponential, less one", allReals(), "expm1(x)",
     ofX(expm1l), library({{2, 3, 3, 3, 4}}, 0.7)},
    {"fabs", "Absolute value of a real", allReals(), "fabs(y)",
     reals([](auto v) { return std::abs(v.y); }), {.cost = Cost::Quickest, .emulatesHalf = true}},
    {"fdim", "The positive difference", allReals(), "fdim(x, y)", ofXY(fdiml), brief({kRounded})},
    {"floor", "Rounding down to a whole number", allReals(), "floor(y)",
     real([](Exact v) { return std::floor(v.y); }), toWhole()},
    {"fmax", "The greater of two reals, which ignores a NaN", allReals(), "fmax(x, y)",
     ofXY(fmaxl), {.rules = kEitherZero}},
    {"fmin", "The lesser of two reals, which ignores a NaN", allReals(), "fmin(x, y)",
     ofXY(fminl), {.rules = kEitherZero}},
    {"fmod", "The remainder of a truncated quotient", allReals(), "fmod(x, y)",
     ofXY(fmodl), library({}, 17.3, 2.3)},
    {"fract", "The fraction above the floor, and the floor", allReals(), "fract(x, second)",
     real(exactly::fract, [](Exact v) { return std::floor(v.x); }), brief({kRounded})},
    {"frexp", "The mantissa and the exponent", allReals(), "frexp(x, second)",
     real(exactly::frexp, exactly::frexpExponent), typed(brief({}), storesInt)},
    {"hypot", "The root of the sum of two squares", allReals(), "hypot(x, y)",
     ofXY(hypotl), library({{2, 4, 4, 3}}, 1.7, 2.3)},
    {"ilogb", "The exponent, as an integer", allReals(), "ilogb(x)",
     real(exactly::ilogb), typed(brief({.alternative = exactly::otherIlogb}, 17.3), givesInt)},
    {"ldexp", "Scaling by a power of two", allReals(), "ldexp(x, y)",
     real(exactly::ldexp), typed(restored(Cost::Sequence, {kRounded}, 1.7, 5), intY)},
    {"lgamma", "Logarithm of the gamma function", allReals(), "lgamma(x)",
     ofX(exactly::lgamma), library({kUnbounded}, 4.7)},
    {"lgamma_r", "Logarithm of the gamma function, and its sign", allReals(), "lgamma_r(x, second)",
     real([](Exact v) { return exactly::lgamma(v.x); }, exactly::gammaSign),
     typed(library({kUnbounded}, 4.7), storesInt)},
    {"log2", "Binary logarithm", allReals(), "log2(x)", ofX(log2l), library({{2, 3, 3, 3, 4}}, 1.7)},
    {"log10", "Decimal logarithm", allReals(), "log10(x)",
     ofX(log10l), library({{2, 3, 3, 3, 4}}, 1.7)},
    {"log1p", "Natural logarithm of one more than a value", allReals(), "log1p(x)",
     ofX(log1pl), library({{2, 2, 2, 3, 4}}, 0.7)},
    {"logb", "The exponent, as a real", allReals(), "logb(x)", ofX(logbl), brief({}, 17.3)},
    {"maxmag", "The value of greater magnitude", allReals(), "maxmag(x, y)",
     ofXY(exactly::maxmag), {.cost = Cost::Sequence, .rules = kEitherZero}},
    {"minmag", "The value of lesser magnitude", allReals(), "minmag(x, y)",
     ofXY(exactly::minmag), {.cost = Cost::Sequence, .rules = kEitherZero}},
    {"modf", "The fraction and the whole part", allReals(), "modf(x, second)",
     real(exactly::modf, [](Exact v) { return std::trunc(v.x); }), brief({})},
    {"nan", "Making a quiet NaN", allReals(), "copysign(nan(AS(UNSIGNED, x)), y)",
     real([](Exact) -> Real { return NAN; }), notANumber()},
    {"nextafter", "The next value in a direction", allReals(), "nextafter(x, y)",
     real(exactly::nextafter), restored(Cost::Sequence, {}, 1.7, 2.3)},
    {"pow", "Power", allReals(), "pow(x, y)", ofXY(powl), library(kPower, 1.7, 2.3)},
    {"pown", "Power with an integer exponent", allReals(), "pown(x, y)",
     ofXY(powl), typed(library({kPowerUlps}, 1.7, 5), intY)},
    {"powr", "Power of a base that is not negative", allReals(), "powr(x, y)",
     ofXY(exactly::powr), library(kPower, 1.7, 2.3)},
    {"remainder", "The remainder of the nearest quotient", allReals(), "remainder(x, y)",
     ofXY(remainderl), library({}, 17.3, 2.3)},
    {"remquo", "The remainder, and the quotient's low bits", allReals(), "remquo(x, y, second)",
     real([](Exact v) { return std::remainder(v.x, v.y); }, exactly::quotientBits),
     typed(library({.secondModulo = 128}, 17.3, 2.3), storesInt)},
    {"rint", "Rounding to a whole number", allReals(), "rint(y)",
     real([](Exact v) { return std::rint(v.y); }), toWhole()},
    {"rootn", "Root of an integer degree", allReals(), "rootn(x, y)",
     ofXY(exactly::rootn), typed(library({kPowerUlps}, 1.7, 5), intY)},
    {"round", "Rounding to a whole number, with ties away from zero", allReals(), "round(y)",
     real([](Exact v) { return std::round(v.y); }), withCost(Cost::Sequence, toWhole())},
    {"sincos", "Sine and cosine, counted as one", allReals(), "sincos(x, second)",
     real([](Exact v) { return std::sin(v.x); }, [](Exact v) { return std::cos(v.x); }),
     library({{2, 4, 4}}, 0.9)},
    {"sinh", "Hyperbolic sine", allReals(), "sinh(x)", ofX(sinhl), library({{2, 4, 4, 3}}, 1.7)},
    {"sinpi", "Sine of pi times a value", allReals(), "sinpi(x)",
     ofX(exactly::sinpi), library({{2, 4, 4}}, 1.7)},
    {"tan", "Tangent", allReals(), "tan(x)", ofX(tanl), library({{2.5, 5, 5, 3}}, 2.3)},
    {"tanh", "Hyperbolic tangent", allReals(), "tanh(x)", ofX(tanhl), library({{2, 5, 5, 3}}, 1.7)},
    {"tanpi", "Tangent of pi times a value", allReals(), "tanpi(x)",
     ofX(exactly::tanpi), library({{2, 6, 6, 3}}, 1.7)},
    {"tgamma", "The gamma function", allReals(), "tgamma(x)",
     ofX(tgammal), library({{4, 16, 16}}, 4.7)},
    {"trunc", "Rounding towards zero to a whole number", allReals(), "trunc(y)",
     real([](Exact v) { return std::trunc(v.y); }), toWhole()},
  };
  return table;
}

const Table& approximateTable() {
  static const Table table = [] {
    const Reference divide = real([](Exact v) { return v.k / v.x; });
    const Reference recip = real([](Exact v) { return 1 / v.x; });
    const Reference rsqrt = real([](Exact v) { return 1 / std::sqrt(v.x); });
    const Reference exp10 = real([](Exact v) { return std::pow(Real{10}, v.x); });
    return Table{
      {"native_divide", "Approximate division", {kFloat}, "native_divide(k, x)",
       divide, approximate(function(kNative))},
      {"native_recip", "Approximate reciprocal", {kFloat}, "native_recip(x)",
       recip, approximate(function(kNative))},
      {"native_sqrt", "Approximate square root", {kFloat}, "native_sqrt(x)",
       ofX(sqrtl), approximate(function(kNative))},
      {"native_rsqrt", "Approximate reciprocal square root", {kFloat}, "native_rsqrt(x)",
       rsqrt, approximate(function(kNative))},
      {"native_exp", "Approximate exponential", {kFloat}, "native_exp(x)",
       ofX(expl), approximate(negated(kNative))},
      {"native_exp2", "Approximate power of two", {kFloat}, "native_exp2(x)",
       ofX(exp2l), approximate(negated(kNative))},
      {"native_exp10", "Approximate power of ten", {kFloat}, "native_exp10(x)", exp10, brief(kNative)},
      {"native_log", "Approximate natural logarithm", {kFloat}, "native_log(x)",
       ofX(logl), approximate(lifted(kNative))},
      {"native_log2", "Approximate binary logarithm", {kFloat}, "native_log2(x)",
       ofX(log2l), approximate(lifted(kNative))},
      {"native_log10", "Approximate decimal logarithm", {kFloat}, "native_log10(x)",
       ofX(log10l), brief(kNative)},
      {"native_powr", "Approximate power", {kFloat}, "native_powr(x, y)",
       ofXY(exactly::powr), restored(Cost::Call, kNative, 1.7, 2.3)},
      {"native_sin", "Approximate sine", {kFloat}, "native_sin(x)",
       ofX(sinl), withCost(Cost::Transcendental, lifted(kNativeAngle))},
      {"native_cos", "Approximate cosine", {kFloat}, "native_cos(x)",
       ofX(cosl), {.cost = Cost::Transcendental, .rules = kNativeAngle, .x = between(0.1, 1)}},
      {"native_tan", "Approximate tangent", {kFloat}, "native_tan(x)",
       ofX(tanl), restored(Cost::Call, kNativeAngle, 2.3)},

      {"half_divide", "Division, to 10 bits", {kFloat}, "half_divide(k, x)",
       divide, withCost(Cost::Sequence, function(kHalfPrecise))},
      {"half_recip", "Reciprocal, to 10 bits", {kFloat}, "half_recip(x)", recip, brief(kHalfPrecise)},
      {"half_sqrt", "Square root, to 10 bits", {kFloat}, "half_sqrt(x)",
       ofX(sqrtl), brief(kHalfPrecise)},
      {"half_rsqrt", "Reciprocal square root, to 10 bits", {kFloat}, "half_rsqrt(x)",
       rsqrt, brief(kHalfPrecise)},
      {"half_exp", "Exponential, to 10 bits", {kFloat}, "half_exp(x)", ofX(expl), brief(kHalfPrecise)},
      {"half_exp2", "Power of two, to 10 bits", {kFloat}, "half_exp2(x)",
       ofX(exp2l), brief(kHalfPrecise)},
      {"half_exp10", "Power of ten, to 10 bits", {kFloat}, "half_exp10(x)", exp10, brief(kHalfExp10)},
      {"half_log", "Natural logarithm, to 10 bits", {kFloat}, "half_log(x)",
       ofX(logl), brief(kHalfPrecise)},
      {"half_log2", "Binary logarithm, to 10 bits", {kFloat}, "half_log2(x)",
       ofX(log2l), brief(kHalfPrecise)},
      {"half_log10", "Decimal logarithm, to 10 bits", {kFloat}, "half_log10(x)",
       ofX(log10l), brief(kHalfPrecise)},
      {"half_powr", "Power, to 10 bits", {kFloat}, "half_powr(x, y)",
       ofXY(exactly::powr), library(kHalfPrecise, 1.7, 2.3)},
      {"half_sin", "Sine, to 10 bits", {kFloat}, "half_sin(x)", ofX(sinl), library(kHalfAngle, 2.3)},
      {"half_cos", "Cosine, to 10 bits", {kFloat}, "half_cos(x)", ofX(cosl), library(kHalfAngle, 2.3)},
      {"half_tan", "Tangent, to 10 bits", {kFloat}, "half_tan(x)",
       ofX(tanl), library(kHalfAngle, 2.3)},
    };
  }();
  return table;
}

const Table& commonTable() {
  constexpr Rules kClamp{.domain = [](Exact v) { return v.k <= v.s; }, .prescribes = nullptr};
  constexpr Rules kScaling{.ulps = {2, 2, 2}, .prescribes = nullptr};
  static const Table table = {
    {"clamp", "A value held between two constants", allTypes(), "clamp(y, k, s)",
     numbers([](Exact v) { return std::fmin(std::fmax(v.y, v.k), v.s); },
             [](Integers v) { return std::clamp(v.y, v.k, v.s); }),
     {.cost = Cost::Sequence, .rules = kClamp, .k = between(1, 1.5), .s = between(50, 100)}},
    {"degrees", "Radians to degrees", allReals(), "degrees(x)",
     real([](Exact v) { return v.x * (180 / kPi); }), restored(Cost::Several, kScaling, 1.7)},
    {"radians", "Degrees to radians", allReals(), "radians(x)",
     real([](Exact v) { return v.x * (kPi / 180); }), restored(Cost::Several, kScaling, 17.3)},
    {"sign", "The sign, as a real", allReals(), "sign(x)", ofX(exactly::sign), brief({})},
    {"smoothstep", "A smooth ramp from 0 to 1", allReals(), "smoothstep(k, s, x)",
     real(exactly::smoothstep), ramp()},
    {"step", "0 below an edge, and 1 from there on", allReals(), "step(y, x)",
     real([](Exact v) -> Real { return v.x < v.y ? 0 : 1; }), {.cost = Cost::Several}},
  };
  return table;
}

// The bounds are for vectors of four.
const Table& geometricTable() {
  static const Table table = {
    {"cross", "Cross product of two vectors", allReals(), "cross(x, y)",
     real(exactly::cross), products(3)},
    {"distance", "Distance between two vectors of four", allReals(), "distance(x, y)",
     real(exactly::distance), geometric(Cost::LongCall, {{8, 10.5, 13.5}, hasNormalDifference}, 2.3)},
    {"length", "Length of a vector of four", allReals(), "length(x)",
     real(exactly::length), geometric(Cost::LongCall, {{2.25, 4.75, 9.5}, isFinite})},
    {"normalize", "A vector of four, scaled to length 1", allReals(), "normalize(x)",
     real(exactly::normalize), geometric(Cost::LongCall, {{5, 6, 8.5}})},
    {"fast_distance", "Distance, to 10 bits", {kFloat}, "fast_distance(x, y)",
     real(exactly::distance), geometric(Cost::Sequence, {{0, 8199.5}, hasSafeDifference}, 2.3)},
    {"fast_length", "Length, to 10 bits", {kFloat}, "fast_length(x)",
     real(exactly::length), geometric(Cost::Sequence, {{0, 8195.5}, hasSafeSquare})},
    {"fast_normalize", "Scaling to length 1, to 10 bits", {kFloat}, "fast_normalize(x)",
     real(exactly::normalize), geometric(Cost::Sequence, {{0, 8196}, hasSafeSquare})},
    {"dot", "Dot product of two vectors of four", allReals(), "dot(x, y)",
     real(exactly::dot), products(7)},
  };
  return table;
}

const Table& relationalTable() {
  static const Table table = {
    relation("isequal", "Test for equality", "(x, y)", [](Exact v) { return v.x == v.y; }),
    relation("isnotequal", "Test for inequality", "(x, y)", [](Exact v) { return v.x != v.y; }),
    relation("isgreater", "Test for greater", "(x, y)", [](Exact v) { return v.x > v.y; }),
    relation("isgreaterequal", "Test for greater or equal", "(x, y)",
             [](Exact v) { return v.x >= v.y; }),
    relation("isless", "Test for less", "(x, y)", [](Exact v) { return v.x < v.y; }),
    relation("islessequal", "Test for less or equal", "(x, y)", [](Exact v) { return v.x <= v.y; }),
    relation("islessgreater", "Test for less or greater", "(x, y)",
             [](Exact v) { return std::islessgreater(v.x, v.y); }),
    relation("isfinite", "Test for a finite value", "(x)", [](Exact v) { return std::isfinite(v.x); }),
    relation("isinf", "Test for infinity", "(x)", [](Exact v) { return std::isinf(v.x); }),
    relation("isnan", "Test for NaN", "(x)", [](Exact v) { return std::isnan(v.x); }),
    relation("isnormal", "Test for a normal value", "(x)",
             [](Exact v) { return std::isfinite(v.x) && std::abs(v.x) >= v.type->leastNormal(); }),
    relation("isordered", "Test that neither value is NaN", "(x, y)",
             [](Exact v) { return !std::isunordered(v.x, v.y); }),
    relation("isunordered", "Test that either value is NaN", "(x, y)",
             [](Exact v) { return std::isunordered(v.x, v.y); }),
    relation("signbit", "Test of the sign bit", "(x)", [](Exact v) { return std::signbit(v.x); }),
    {"any", "Test that any of four sign bits is set", signedIntegers(), "(TYPE)-any(x)",
     real([](Exact v) -> Real { return countOfNegatives(v) > 0 ? -1 : 0; }), ofSignBits()},
    {"all", "Test that all of four sign bits are set", signedIntegers(), "(TYPE)-all(x)",
     real([](Exact v) -> Real { return countOfNegatives(v) == kComponents ? -1 : 0; }), ofSignBits()},
  };
  return table;
}
// clang-format on

}  // namespace clgauge::ops
