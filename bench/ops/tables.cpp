#include "tables.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace clgauge::ops {
namespace {

constexpr Rules kRoundedOnce{.ulps = kRounded};
constexpr Rules kDivision{{1, 2.5, kCorrectlyRounded, 1, 3}};
// min and max are undefined for infinities and NaN, and may give either zero.
constexpr Rules kExtreme{.domain = isFinite, .prescribes = nullptr};

template <bool (*kDomain)(Exact)>
constexpr Rules kRectified{.ulps = kRounded, .domain = kDomain, .prescribes = nullptr};

bool holds(Exact v, Real value) { return value >= v.type->lowest() && value <= v.type->highest(); }
bool sumFits(Exact v) { return holds(v, v.x + v.k); }
bool differenceFits(Exact v) { return holds(v, v.k - v.x); }
bool productFits(Exact v) { return holds(v, v.x * v.s); }
bool multiplyAddFits(Exact v) { return holds(v, v.x * v.y + v.k); }

// Of the operations that NVIDIA's half can do too.
Table withHalfEmulated(Table table) {
  for (Operation& line : table) line.traits.emulatesHalf = true;
  return table;
}

Traits sum() { return {.cost = Cost::Rounding, .rules = kRoundedOnce}; }

Traits product() {
  const Draw nearOne = eitherSign(0.97, 1.03);
  return {.cost = Cost::Rounding, .rules = kRoundedOnce, .k = nearOne, .s = nearOne, .steady = -1};
}

Traits multiplyAdd(const Rules& rules) {
  const Draw factor = between(0.9, 1);
  return {.cost = Cost::Rounding,
          .rules = rules,
          .link = Link::SharedFactor,
          .x = between(1, 2),
          .k = factor,
          .s = factor,
          .steady = 1};
}

// In float it is either fused or two rounded steps. Any other has no bound, and is measured against
// the greater of its terms. Its chain has no product to round, so the host can follow it.
Traits looseMultiplyAdd(bool isFloat) {
  Rules rules{.ulps = {kNoBound, kCorrectlyRounded, kNoBound, kNoBound, kNoBound},
              .domain = [](Exact v) { return !v.type->isSubnormal(v.x * v.y); },
              .alternative = [](Exact v) { return v.type->rounded(v.x * v.y) + v.k; },
              .prescribes = nullptr};
  if (!isFloat) {
    rules.domain = [](Exact v) { return holds(v, v.x * v.y) && multiplyAddFits(v); };
    rules.scale = [](Exact v) { return std::max(std::abs(v.x * v.y), std::abs(v.k)); };
    rules.alternative = nullptr;
  }
  Traits traits = multiplyAdd(rules);
  traits.k = between(1, 1);
  traits.roundsLikeHost = true;
  return traits;
}

// The dividend is the constant: a constant divisor would be turned into a multiplication.
Traits quotient(double dividend) {
  return {.cost = Cost::Call,
          .rules = {.domain = [](Exact v) { return v.x != 0 && holds(v, v.k / v.x); }},
          .x = eitherSign(3, std::sqrt(dividend)),
          .k = between(dividend / 2, dividend)};
}

// A longer shift of a narrow type differs between scalars and vectors.
Traits shift() {
  return {.rules = {.domain = [](Exact v) { return v.s >= 0 && v.s < v.type->bits; }},
          .s = between(3, 7)};
}

Traits rectified(Cost cost, const Rules& rules) {
  const Draw moderate = eitherSign(1, 100);
  return {.cost = cost, .rules = rules, .x = moderate, .k = moderate, .steady = -1};
}

// OpenCL's bound of 0.001 is for operands up to 1, and here grows with greater ones.
Traits blend() {
  const auto domain = [](Exact v) {
    return isFinite(v) && differenceFits(v) && v.s >= 0 && v.s <= 1;
  };
  return {.cost = Cost::Several,
          .rules = {.ulps = {kNoBound, 1e-3 * 0x1p23, kNoBound, kNoBound, kNoBound},
                    .domain = domain,
                    .scale =
                        [](Exact v) {
                          return std::max({Real{1}, std::abs(v.x), std::abs(v.k)});
                        },
                    .prescribes = nullptr},
          .x = between(1, 2),
          .k = between(1, 2),
          .s = between(0.25, 0.75)};
}

Traits comparison() { return {.helper = "turning the result into 1 or 0"}; }

template <typename Value>
Value relu(Value value) {
  return std::max<Value>(value, 0);
}

int bitsIn(const Words& v) { return static_cast<int>(v.type->bits); }
Bits leadingZeros(Bits value, int bits) { return std::countl_zero(value) - (64 - bits); }
Bits trailingZeros(Words v) { return std::min(std::countr_zero(v.x), bitsIn(v)); }

Bits rotated(Words v) {
  const Bits count = v.s % v.type->bits;
  return count == 0 ? v.x : v.x << count | v.x >> (v.type->bits - count);
}

}  // namespace

Types allReals() { return {kHalf, kFloat, kDouble}; }
Types shortReals() { return {kHalf, kFloat}; }
Types signedIntegers() { return {kChar, kShort, kInt, kLong}; }
Types allIntegers() { return {kChar, kUchar, kShort, kUshort, kInt, kUint, kLong, kUlong}; }

Types allTypes() {
  Types types = allReals();
  for (const Element& integer : allIntegers()) types.push_back(integer);
  return types;
}

Traits function(const Rules& rules) {
  return {.cost = Cost::Call, .rules = rules, .x = between(0.5, 4), .k = between(1, 2)};
}

Traits negated(const Rules& rules) {
  Traits traits = function(rules);
  traits.link = Link::Negated;
  traits.helper = "a negation";
  return traits;
}

// The launch that shows a link's error adds nothing.
Traits lifted(const Rules& rules) {
  return {.cost = Cost::Call,
          .rules = rules,
          .link = Link::Lifted,
          .x = between(1.5, 2.5),
          .k = between(0, 0),
          .steady = 1.5,
          .helper = "an add"};
}

Traits restored(Cost cost, const Rules& rules, double x, std::optional<double> y) {
  return {.cost = cost,
          .rules = rules,
          .link = Link::Restored,
          .x = between(x, x),
          .y = y,
          .helper = y ? "two xors" : "an xor"};
}

Traits withCost(Cost cost, Traits traits) {
  traits.cost = cost;
  return traits;
}

bool isFinite(Exact v) {
  return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.k) && std::isfinite(v.s);
}

// clang-format off
const Table& arithmeticTable() {
  static const Table table = withHalfEmulated({
    {"add", "Addition", allReals(), "x + k", reals([](auto v) { return v.x + v.k; }), sum()},
    {"add", "", signedIntegers(), "x + y",
     words([](Words v) { return v.x + v.y; }), {.cost = Cost::Quickest}},
    {"sub", "Subtraction", allReals(), "x - k", reals([](auto v) { return v.x - v.k; }), sum()},
    {"sub", "", signedIntegers(), "x - y",
     words([](Words v) { return v.x - v.y; }), {.cost = Cost::Quickest}},
    {"mul", "Multiplication", allReals(), "x * k",
     reals([](auto v) { return v.x * v.k; }), product()},
    {"mul", "", signedIntegers(), "PRODUCT(x, y)", words([](Words v) { return v.x * v.y; })},
    {"div", "Division", allReals(), "k / x",
     reals([](auto v) { return v.k / v.x; }), function(kDivision)},
    {"div", "", {kInt}, "k / x", integers([](Integers v) { return v.k / v.x; }), quotient(2e9)},
    {"div", "", {kLong}, "k / x", integers([](Integers v) { return v.k / v.x; }), quotient(9e18)},
    {"min", "The lesser of two values", allTypes(), "min(x, y)",
     numbers([](auto v) { return std::min(v.x, v.y); }), {.rules = kExtreme}},
    {"max", "The greater of two values", allTypes(), "max(x, y)",
     numbers([](auto v) { return std::max(v.x, v.y); }), {.rules = kExtreme}},
    {"abs", "Absolute value", allReals(), "fabs(y)",
     reals([](auto v) { return std::abs(v.y); }), {.cost = Cost::Quickest}},
    {"abs", "", signedIntegers(), "AS(TYPE, abs(y))",
     integers([](Integers v) { return v.y < 0 ? -v.y : v.y; })},
    {"relu", "The greater of a value and zero", {kHalf, kFloat, kInt}, "max(y, ZERO)",
     numbers([](auto v) { return relu(v.y); }), {.rules = kExtreme}},
    {"leaky_relu", "Scaling of negative values only", shortReals(), "max(x, x * s)",
     reals([](auto v) { return std::max(v.x, v.x * v.s); }),
     {.cost = Cost::Rounding, .rules = kRectified<productFits>, .s = between(0.97, 0.99),
      .steady = 1}},

    {"add_scalar", "Addition of a scalar", shortReals(), "x + s",
     reals([](auto v) { return v.x + v.s; }), sum()},
    {"add_scalar", "", {kShort, kInt}, "y + s",
     words([](Words v) { return v.y + v.s; }), {.cost = Cost::Quickest}},
    {"mul_scalar", "Multiplication by a scalar", shortReals(), "x * s",
     reals([](auto v) { return v.x * v.s; }), product()},
    {"mul_scalar", "", {kShort, kInt}, "PRODUCT(x, s)",
     words([](Words v) { return v.x * v.s; }), {.steady = 12345}},
    {"min_scalar", "The lesser of a value and a scalar", {kHalf, kFloat, kShort, kInt}, "min(y, s)",
     numbers([](auto v) { return std::min(v.y, v.s); }), {.rules = kExtreme}},
    {"max_scalar", "The greater of a value and a scalar", {kHalf, kFloat, kShort, kInt},
     "max(y, s)", numbers([](auto v) { return std::max(v.y, v.s); }), {.rules = kExtreme}},

    {"recip", "Reciprocal", allReals(), "ONE / x",
     reals([](auto v) { return 1 / v.x; }), function(kDivision)},
    {"sqrt", "Square root", allReals(), "sqrt(x)",
     reals([](auto v) { return std::sqrt(v.x); }), function({{1.5, 3, kCorrectlyRounded, 1.5, 4}})},
    {"rsqrt", "Reciprocal square root", allReals(), "rsqrt(x)",
     real([](Exact v) { return 1 / std::sqrt(v.x); }), function({{1, 2, 2, 1, 4}})},
    {"exp", "Exponential", allReals(), "exp(x)", ofX(expl), negated({{2, 3, 3, 3, 4}})},
    {"log", "Natural logarithm", allReals(), "log(x)", ofX(logl), lifted({{2, 3, 3, 3, 4}})},
    {"sin", "Sine", allReals(), "sin(x)", ofX(sinl), lifted({{2, 4, 4}})},
    {"mix", "Linear interpolation", allReals(), "mix(x, k, s)",
     reals([](auto v) { return v.x + (v.k - v.x) * v.s; }), blend()},
  });
  return table;
}

const Table& logicTable() {
  static const Table table = {
    // LLVM cancels a ring of nots, and leaves moves. It can't know that s is all ones.
    {"not", "Bitwise not", signedIntegers(), "NVIDIA ? ~y : y ^ s",
     words([](Words v) { return ~v.y; }),
     {.rules = {.domain = [](Exact v) { return v.s == -1; }}, .s = between(-1, -1)}},
    {"and", "Bitwise and", signedIntegers(), "x & y", words([](Words v) { return v.x & v.y; })},
    {"or", "Bitwise or", signedIntegers(), "x | y", words([](Words v) { return v.x | v.y; })},
    {"xor", "Bitwise exclusive or", signedIntegers(), "x ^ y",
     words([](Words v) { return v.x ^ v.y; })},
    {"shift_left", "Left shift by a scalar", signedIntegers(), "x << s",
     words([](Words v) { return v.x << v.s; }), shift()},
    {"shift_right", "Right shift by a scalar, arithmetic for a signed type",
     {kChar, kShort, kUshort, kInt, kUint, kLong}, "x >> s",
     integers([](Integers v) { return v.x >> v.s; }), shift()},
    {"rotate", "Rotation by a scalar", allIntegers(), "rotate(x, s)",
     bitwise(rotated), {.s = between(3, 7)}},
  };
  return table;
}

const Table& compoundTable() {
  static const Table table = [] {
    const Reference fused = reals([](auto v) { return std::fma(v.x, v.y, v.k); });
    Table lines = withHalfEmulated({
      {"fma", "Fused multiply-add, counted as one", allReals(), "fma(x, y, k)",
       fused, multiplyAdd(kRoundedOnce)},
      {"axpy", "Multiply-add with a scalar factor, counted as one", shortReals(), "fma(s, x, k)",
       reals([](auto v) { return std::fma(v.s, v.x, v.k); }), multiplyAdd(kRoundedOnce)},
      {"fma_relu", "Multiply-add then relu, counted as one", shortReals(),
       "max(fma(x, y, k), ZERO)", reals([](auto v) { return relu(std::fma(v.x, v.y, v.k)); }),
       {.cost = Cost::Rounding, .rules = kRectified<multiplyAddFits>, .link = Link::SharedFactor,
        .x = eitherSign(1.5, 3), .k = eitherSign(0.9, 1), .steady = 1}},
      {"add_relu", "Addition then relu, counted as one", shortReals(), "max(x + k, ZERO)",
       reals([](auto v) { return relu(v.x + v.k); }),
       rectified(Cost::Rounding, kRectified<sumFits>)},
      {"add_relu", "", {kShort}, "max((T)(x + k), ZERO)",
       integers([](Integers v) { return relu(v.x + v.k); }),
       rectified(Cost::One, kRectified<sumFits>)},
      {"sub_relu", "Subtraction then relu, counted as one", shortReals(), "max(k - x, ZERO)",
       reals([](auto v) { return relu(v.k - v.x); }),
       rectified(Cost::Rounding, kRectified<differenceFits>)},
      {"sub_relu", "", {kShort}, "max((T)(k - x), ZERO)",
       integers([](Integers v) { return relu(v.k - v.x); }),
       rectified(Cost::One, kRectified<differenceFits>)},
    });
    lines.insert(lines.begin() + 1, {
      {"mad", "Multiply-add, counted as one", {kFloat}, "mad(x, y, k)", fused, looseMultiplyAdd(true)},
      {"mad", "", {kHalf, kDouble}, "mad(x, y, k)", fused, looseMultiplyAdd(false)},
      {"mad", "", {kInt, kLong}, "x * y + k", words([](Words v) { return v.x * v.y + v.k; })},
    });
    return lines;
  }();
  return table;
}

const Table& compareTable() {
  static const Table table = withHalfEmulated({
    {"compare", "Comparison", {kHalf, kFloat, kDouble, kInt}, "x < y ? ONE : ZERO",
     numbers([](auto v) -> decltype(v.x) { return v.x < v.y; }), comparison()},
    {"compare_scalar", "Comparison with a scalar", {kHalf, kFloat, kInt}, "y < s ? ONE : ZERO",
     numbers([](auto v) -> decltype(v.x) { return v.y < v.s; }), comparison()},
    {"select", "Choice between two values", allTypes(), "select(k, y, IS_NEGATIVE(x))",
     bitwise([](Words v) {
       const bool negative = v.type->isReal() ? v.type->decode(v.x) < 0 : v.x >> (bitsIn(v) - 1);
       return negative ? v.y : v.k;
     }), {.cost = Cost::Several, .helper = "the comparison that makes its mask"}},
  });
  return table;
}

const Table& bitTable() {
  const auto counting = [](Needs needs = Needs::Nothing) {
    // Random bits would nearly always give counts of 0 or 1.
    const auto run = [](const Element& type, Random& random) {
      const Bits upper = type.wrap(random()) >> random() % type.bits;
      return type.wrap(upper << random() % type.bits);
    };
    return Traits{.cost = Cost::Several, .x = run, .needs = needs};
  };
  static const Table table = {
    {"bitselect", "Choice between two values, bit by bit", allTypes(), "bitselect(x, y, k)",
     bitwise([](Words v) { return (v.x & ~v.k) | (v.y & v.k); })},
    {"popcount", "The number of set bits", allIntegers(), "popcount(x)",
     bitwise([](Words v) -> Bits { return std::popcount(v.x); }), counting()},
    {"clz", "The number of leading zeros", allIntegers(), "clz(x)",
     bitwise([](Words v) { return leadingZeros(v.x, bitsIn(v)); }), counting()},
    {"ctz", "The number of trailing zeros", allIntegers(), "ctz(x)",
     bitwise(trailingZeros), counting(Needs::OpenClC2)},
    {"first_set", "The index of the lowest set bit", {kInt, kLong}, "popcount(~x & (x - ONE))",
     words(trailingZeros), counting()},
    {"sign_bits", "The number of leading bits that repeat the sign",
     {kInt, kLong}, "clz(x ^ (x >> (BITS - 1))) - ONE",
     bitwise([](Words v) {
       return leadingZeros(v.type->integer(v.x) < 0 ? v.type->wrap(~v.x) : v.x, bitsIn(v)) - 1;
     }), counting()},
  };
  return table;
}
// clang-format on

std::vector<const Table*> throughputTables() {
  return {&arithmeticTable(),  &logicTable(),  &compoundTable(),   &narrowingTable(),
          &compareTable(),     &castTable(),   &bitTable(),        &mathTable(),
          &approximateTable(), &commonTable(), &relationalTable(), &geometricTable(),
          &integerTable(),     &convertTable()};
}

const Table& latencyTable() {
  static const Table table = [] {
    const std::vector<std::pair<std::string, Types>> wanted = {
        {"add", {kHalf, kFloat, kDouble, kInt}},
        {"mul", {kFloat, kDouble, kInt}},
        {"fma", allReals()},
        {"div", {kFloat}},
        {"sqrt", {kFloat}},
        {"exp", {kFloat}},
        {"native_rsqrt", {kFloat}}};
    Table lines;
    for (const auto& choice : wanted) {
      for (const Table* source : {&arithmeticTable(), &compoundTable(), &approximateTable()}) {
        for (const Operation& whole : *source) {
          if (whole.name != choice.first) continue;
          Operation line = whole;
          std::erase_if(line.types, [&](const Element& type) {
            return std::count(choice.second.begin(), choice.second.end(), type) == 0;
          });
          if (!line.types.empty()) lines.push_back(line);
        }
      }
    }
    return lines;
  }();
  return table;
}

}  // namespace clgauge::ops
