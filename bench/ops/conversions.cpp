#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tables.hpp"

// Operations whose result has another type than their input. A round trip would fold, and would
// mix two directions. So a chain is a lane of plain bits: each link reads the source type from it,
// writes the result's bits, and an xor turns those back into the input.
namespace clgauge::ops {
namespace {

struct Conversion {
  Element from;
  Element to;

  bool involves(const Element& type) const { return from == type || to == type; }
  Element lane() const { return from.bits == 64 || to.bits == 64 ? kUlong : kUint; }
  // Where the source lies. Were an int read from a long's lower word, widening would be dead code.
  std::uint32_t place() const { return lane() == kUlong ? 64 - from.bits : 0; }
  // Between real types there is nothing to saturate, and OpenCL's plain cast to an integer doesn't.
  bool saturates() const { return !from.isReal() && !to.isReal() && to.bits < from.bits; }

  std::string read(const std::string& bits) const { return read(bits, place()); }

  std::string read(const std::string& bits, std::uint32_t shift) const {
    if (from == kHalf) return fmt::format("half_from({})", bits);
    if (from == kBf16) return fmt::format("AS(float, {} << 16)", bits);
    if (from == kI4) return fmt::format("(AS(int, {} << 28) >> 28)", bits);
    return fmt::format("AS({}, TO({}, {} >> {}))", from.name, from.asUnsigned().name, bits, shift);
  }

  std::string write(const std::string& value) const {
    if (to == kHalf) return fmt::format("BITS_OF_HALF({})", value);
    if (to == kBf16) return fmt::format("bits_of_bf16({})", value);
    if (to == kI4) return fmt::format("(AS(uint, TO(int, {})) & 15u)", value);
    return fmt::format("TO(TYPE, AS({}, {}({}, {})))", to.asUnsigned().name,
                       saturates() ? "SATURATED" : "TO", to.name, value);
  }

  double value(Bits bits) const { return from.decode(from.wrap(bits >> place())); }

  Bits result(double value) const {
    const double limit = std::ldexp(1.0, static_cast<int>(to.bits) - 1);
    return to.encode(saturates() ? std::clamp(value, -limit, limit - 1) : value);
  }

  // `count` values of the source type, side by side.
  Draw sources(const Draw& draw, std::uint32_t count = 1) const {
    return [*this, draw, count](const Element&, Random& random) {
      Bits bits = 0;
      for (std::uint32_t i = 0; i < count; ++i) bits |= draw(from, random) << (i * from.bits);
      return bits << place();
    };
  }

  Real exactResult(Real value) const {
    return to.isReal() ? value : toInteger(value, to, Rounding::TowardsZero, saturates());
  }

  // `link` and `compute` are of the timed chain. `alone` and `exact` are of one conversion, whose
  // operands lie in the low bits.
  struct Forms {
    std::string link;
    std::function<Bits(const Words&)> compute;
    std::string alone;
    std::function<Real(Exact)> exact;
  };

  Operation line(std::string name, std::string summary, const Forms& forms, Draw x,
                 const Element& scalar) const {
    Operation made{std::move(name), std::move(summary), {lane()}, forms.alone};
    made.reference.compute = [compute = forms.compute](const Words& v) { return compute(v) ^ v.k; };
    made.reference.exact = [*this, exact = forms.exact](Exact v) { return exactResult(exact(v)); };
    Traits& traits = made.traits;
    traits.cost = Cost::Several;
    traits.rules.ulps = kRounded;
    traits.link = Link::Packed;
    traits.x = std::move(x);
    traits.helper = "an xor";
    traits.remark = involves(kBf16) || involves(kI4) ? "emulated by packing" : "";
    traits.packedLink = fmt::format("({}) ^ k", forms.link);
    traits.signature = [*this, scalar](const Element&) {
      return Signature{{from, from, from, scalar}, to, to};
    };
    traits.half = involves(kHalf) ? HalfUse::Storage : HalfUse::None;
    traits.emulatesHalf = true;
    traits.parameters = {{"from", std::string(from.name)}, {"to", std::string(to.name)}};
    return made;
  }
};

Draw floatsBetween(double low, double high) {
  return [low, high](const Element&, Random& random) { return between(low, high)(kFloat, random); };
}

Operation cast(const Conversion& c, const Draw& values) {
  // Two 4-bit values share a byte.
  const std::uint32_t count = c.involves(kI4) ? 2 : 1;
  std::string expression = c.write(c.read("x"));
  if (count == 2) {
    expression += fmt::format(" | {} << {}", c.write(c.read(fmt::format("(x >> {})", c.from.bits))),
                              c.to.bits);
  }
  const auto compute = [c, count](const Words& v) {
    const Bits second = count == 2 ? c.result(c.value(v.x >> c.from.bits)) << c.to.bits : 0;
    return c.result(c.value(v.x)) | second;
  };
  Operation line =
      c.line("cast", "Conversion; bf16 and i4 are emulated by packing",
             {expression, compute, c.write(c.read("x", 0)), [](Exact v) { return v.x; }},
             c.sources(values, count), c.from);
  line.traits.elements = count;
  return line;
}

// What a narrowing form computes in its source type. {0} is that type, {1} and {2} the operands.
struct Arithmetic {
  const char* name;
  const char* summary;
  const char* expression;
  Real (*compute)(Real, Real);
};

constexpr Arithmetic kMultiply{"mul_cast", "Multiplication then narrowing, counted as one",
                               "{1} * {2}", [](Real a, Real b) { return a * b; }};
constexpr Arithmetic kAddRelu{"add_relu_cast", "Addition, relu and narrowing, counted as one",
                              "RELU({0}, {1} + {2})",
                              [](Real a, Real b) { return std::max<Real>(0, a + b); }};
constexpr Arithmetic kSubRelu{"sub_relu_cast", "Subtraction, relu and narrowing, counted as one",
                              "RELU({0}, {1} - {2})",
                              [](Real a, Real b) { return std::max<Real>(0, a - b); }};

Operation narrowing(const Arithmetic& arithmetic, const Conversion& c, const Draw& values) {
  const auto compute = [c, exact = arithmetic.compute](const Words& v) {
    return c.result(
        c.from.decode(c.from.encode(static_cast<double>(exact(c.value(v.x), c.value(v.s))))));
  };
  const auto alone = [c, exact = arithmetic.compute](Exact v) {
    const Real value = exact(v.x, v.s);
    return c.from.isReal() ? c.from.rounded(value) : value;
  };
  const std::string value =
      fmt::format(fmt::runtime(arithmetic.expression), c.from.name, c.read("x"), c.read("s"));
  const std::string expression = c.write(fmt::format("(VECTOR({}))({})", c.from.name, value));
  Operation line = c.line(arithmetic.name, arithmetic.summary,
                          {expression, compute, expression, alone}, c.sources(values), c.from);
  // An integer sum overflows in a vector, and is promoted in a scalar.
  if (!c.from.isReal()) {
    line.traits.rules.domain = [](Exact v) {
      return std::abs(v.x) + std::abs(v.s) <= v.type->highest();
    };
  }
  line.traits.s = line.traits.x;
  if (c.from == kHalf) line.traits.half = HalfUse::Arithmetic;
  return line;
}

Operation dequantization(const Conversion& c, const Draw& values) {
  const auto compute = [c](const Words& v) {
    return c.result(kFloat.decode(kFloat.encode(c.value(v.x) * kFloat.decode(v.s))));
  };
  const auto alone = [](Exact v) { return kFloat.rounded(kFloat.rounded(v.x) * v.s); };
  const std::string expression = c.write(fmt::format("TO(float, {}) * AS(float, s)", c.read("x")));
  Operation line = c.line("dequant", "Scaling by a float then narrowing, counted as one",
                          {expression, compute, expression, alone}, c.sources(values), kFloat);
  line.traits.s = floatsBetween(0.01, 0.02);
  return line;
}

Operation mixedMultiplyAdd() {
  const Conversion c{kHalf, kFloat};
  const auto compute = [c](const Words& v) {
    return c.result(std::fma(c.value(v.x), c.value(v.x >> 16U), kFloat.decode(v.s)));
  };
  const auto withFactor = [](const char* factor) {
    return fmt::format(
        "AS(uint, fma(TO(float, half_from(x)), TO(float, half_from({})), AS(float, s)))", factor);
  };
  Operation line = c.line(
      "mac", "The product of two halves added to a float, counted as one",
      {withFactor("x >> 16"), compute, withFactor("y"), [](Exact v) { return v.x * v.y + v.s; }},
      c.sources(anyValue, 2), kFloat);
  line.traits.s = floatsBetween(5, 10);
  return line;
}

}  // namespace

const Table& castTable() {
  static const Table table = {
      cast({kI4, kHalf}, anyValue),
      cast({kUchar, kHalf}, anyValue),
      cast({kChar, kHalf}, anyValue),
      cast({kShort, kHalf}, anyValue),
      cast({kShort, kFloat}, anyValue),
      cast({kHalf, kI4}, eitherSign(1, 7)),
      cast({kHalf, kChar}, eitherSign(1, 127)),
      cast({kHalf, kUchar}, between(1, 255)),
      cast({kHalf, kShort}, eitherSign(1, 2000)),
      cast({kHalf, kInt}, eitherSign(1, 2000)),
      cast({kHalf, kFloat}, eitherSign(1, 2000)),
      cast({kBf16, kInt}, eitherSign(1, 2000)),
      cast({kBf16, kFloat}, eitherSign(1, 2000)),
      cast({kInt, kShort}, eitherSign(1, 60000)),
      cast({kInt, kHalf}, eitherSign(1, 60000)),
      cast({kInt, kFloat}, anyValue),
      cast({kInt, kLong}, anyValue),
      cast({kFloat, kHalf}, eitherSign(1, 2000)),
      cast({kFloat, kBf16}, eitherSign(1, 2000)),
      cast({kFloat, kShort}, eitherSign(1, 30000)),
      cast({kFloat, kInt}, eitherSign(1, 1e6)),
      cast({kFloat, kLong}, eitherSign(1, 1e12)),
      cast({kFloat, kDouble}, anyValue),
      cast({kDouble, kFloat}, anyValue),
  };
  return table;
}

const Table& narrowingTable() {
  static const Table table = {
      mixedMultiplyAdd(),
      narrowing(kMultiply, {kHalf, kChar}, eitherSign(1, 11)),
      narrowing(kMultiply, {kHalf, kUchar}, between(1, 15)),
      narrowing(kAddRelu, {kFloat, kHalf}, eitherSign(1, 2000)),
      narrowing(kAddRelu, {kHalf, kChar}, eitherSign(1, 60)),
      narrowing(kAddRelu, {kShort, kChar}, eitherSign(1, 120)),
      narrowing(kSubRelu, {kFloat, kHalf}, eitherSign(1, 2000)),
      narrowing(kSubRelu, {kHalf, kChar}, eitherSign(1, 60)),
      narrowing(kSubRelu, {kShort, kChar}, eitherSign(1, 120)),
      dequantization({kShort, kChar}, eitherSign(1, 6000)),
      dequantization({kInt, kHalf}, eitherSign(1, 1e6)),
  };
  return table;
}

}  // namespace clgauge::ops
