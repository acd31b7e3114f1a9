#include <algorithm>

#include "tables.hpp"

// OpenCL C's functions of integers.
namespace clgauge::ops {
namespace {

Wide saturated(Wide value, const Element& type) {
  const Wide highest = type.wrap(~Bits{0}) >> (type.kind == Element::Kind::Signed ? 1U : 0U);
  return std::clamp<Wide>(value, type.kind == Element::Kind::Signed ? -highest - 1 : 0, highest);
}

// Modulo 2^128, since two ulongs overflow a Wide. On arm64, Clang's check for that overflow needs a
// function that GCC's runtime lacks.
Wide wrappedMultiplyAdd(Wide x, Wide y, Wide k) {
  __extension__ using Wrapping = unsigned __int128;
  return static_cast<Wide>(static_cast<Wrapping>(x) * static_cast<Wrapping>(y) +
                           static_cast<Wrapping>(k));
}

Wide upperHalf(Integers v) { return wrappedMultiplyAdd(v.x, v.y, 0) >> v.type->bits; }

Wide saturatedMultiplyAdd(Integers v) {
  const Wide total = wrappedMultiplyAdd(v.x, v.y, v.k);
  const bool overflowed = total < 0 && v.type->kind == Element::Kind::Unsigned;
  return overflowed ? ~Bits{0} : saturated(total, *v.type);
}

Traits several(Cost cost = Cost::Several) { return {.cost = cost}; }

// Its chain multiplies by 1, and so stays within 24 bits.
Traits narrowProduct() {
  const auto domain = [](Exact v) {
    const Real low = v.type->kind == Element::Kind::Signed ? -0x1p23 : 0;
    return std::min(v.x, v.s) >= low && std::max(v.x, v.s) < low + 0x1p24;
  };
  return {.rules = {.domain = domain}, .x = between(2, 2000), .s = between(2, 2000), .steady = 1};
}

Traits doubling() {
  Traits traits = restored(Cost::Several, {}, 17);
  traits.signature = [](const Element& type) {
    const Element twice{"", 2 * type.bits};
    const Element result =
        type.kind == Element::Kind::Signed ? twice.asSigned() : twice.asUnsigned();
    return Signature{{type, type.asUnsigned(), type, type}, result, result};
  };
  return traits;
}

// The field is s bits from bit k up. Those two are scalars, so the operands are as well.
Traits bitField() {
  const auto domain = [](Exact v) { return v.k >= 0 && v.s >= 0 && v.k + v.s <= v.type->bits; };
  return {.cost = Cost::Several,
          .rules = {.domain = domain},
          .k = between(1, 3),
          .s = between(3, 5),
          .lanes = 1,
          .needs = Needs::BitOperations};
}

Bits lowBits(Bits count) { return count == 0 ? 0 : ~Bits{0} >> (64 - count); }
Bits field(Words v) { return v.s == 0 ? 0 : v.x >> v.k & lowBits(v.s); }
Bits signedField(Words v) {
  return v.s == 0 || field(v) >> (v.s - 1) == 0 ? field(v) : field(v) | ~lowBits(v.s);
}

Bits withField(Words v) {
  return v.s == 0 ? v.x : (v.x & ~(lowBits(v.s) << v.k)) | (v.y & lowBits(v.s)) << v.k;
}

Bits reversed(Words v) {
  Bits bits = 0;
  for (std::uint32_t bit = 0; bit < v.type->bits; ++bit) bits = bits << 1U | (v.x >> bit & 1U);
  return bits;
}

// Of the four bytes of x and of y, plus k if the expression has it.
Operation byteDot(const char* name, const char* summary, const Element& first,
                  const Element& second, const char* expression) {
  const Element total = first == kUchar && second == kUchar ? kUint : kInt;
  Operation line{name, summary, {total}, expression};
  line.reference.compute = [first, second, accumulates = line.uses('k')](const Words& v) {
    Wide dot = accumulates ? v.type->integer(v.k) : 0;
    for (const unsigned shift : {0, 8, 16, 24})
      dot += first.integer(v.x >> shift) * second.integer(v.y >> shift);
    return v.type->wrap(static_cast<Bits>(saturated(dot, *v.type)));
  };
  line.traits = {.cost = Cost::Sequence, .lanes = 1, .needs = Needs::DotProducts};
  // The vector forms are named by the type of their elements.
  if (line.name.find("packed") == std::string::npos)
    line.traits.parameters = {{"type", std::string(first.name)}};
  return line;
}

}  // namespace

// clang-format off
const Table& integerTable() {
  static const Table table = {
    byteDot("dot", "", kChar, kChar, "dot(as_char4(x), as_char4(y))"),
    byteDot("dot", "", kUchar, kUchar, "dot(as_uchar4(x), as_uchar4(y))"),
    byteDot("dot_acc_sat", "Dot product of four bytes, added with saturation", kChar, kChar,
            "dot_acc_sat(as_char4(x), as_char4(y), k)"),
    byteDot("dot_acc_sat", "", kUchar, kUchar, "dot_acc_sat(as_uchar4(x), as_uchar4(y), k)"),
    byteDot("dot_4x8packed_uu_uint", "Dot product of packed unsigned bytes", kUchar, kUchar,
            "dot_4x8packed_uu_uint(x, y)"),
    byteDot("dot_4x8packed_ss_int", "Dot product of packed signed bytes", kChar, kChar,
            "dot_4x8packed_ss_int(x, y)"),
    byteDot("dot_4x8packed_us_int", "Dot product of packed unsigned and signed bytes", kUchar, kChar,
            "dot_4x8packed_us_int(x, y)"),
    byteDot("dot_4x8packed_su_int", "Dot product of packed signed and unsigned bytes", kChar, kUchar,
            "dot_4x8packed_su_int(x, y)"),
    byteDot("dot_acc_sat_4x8packed_uu_uint", "Saturating dot product of packed unsigned bytes",
            kUchar, kUchar, "dot_acc_sat_4x8packed_uu_uint(x, y, k)"),
    byteDot("dot_acc_sat_4x8packed_ss_int", "Saturating dot product of packed signed bytes",
            kChar, kChar, "dot_acc_sat_4x8packed_ss_int(x, y, k)"),
    byteDot("dot_acc_sat_4x8packed_us_int", "Saturating dot product of unsigned and signed bytes",
            kUchar, kChar, "dot_acc_sat_4x8packed_us_int(x, y, k)"),
    byteDot("dot_acc_sat_4x8packed_su_int", "Saturating dot product of signed and unsigned bytes",
            kChar, kUchar, "dot_acc_sat_4x8packed_su_int(x, y, k)"),

    {"abs_diff", "The absolute difference", allIntegers(), "AS(TYPE, abs_diff(x, y))",
     integers([](Integers v) { return std::max(v.x, v.y) - std::min(v.x, v.y); }), several()},
    {"add_sat", "Addition with saturation", allIntegers(), "add_sat(x, y)",
     integers([](Integers v) { return saturated(v.x + v.y, *v.type); }), several()},
    {"sub_sat", "Subtraction with saturation", allIntegers(), "sub_sat(x, y)",
     integers([](Integers v) { return saturated(v.x - v.y, *v.type); }), several()},
    {"hadd", "Half of a sum, rounded down", allIntegers(), "hadd(x, y)",
     integers([](Integers v) { return (v.x + v.y) >> 1; }), several()},
    {"rhadd", "Half of a sum, rounded up", allIntegers(), "rhadd(x, y)",
     integers([](Integers v) { return (v.x + v.y + 1) >> 1; }), several()},
    {"mul_hi", "The upper half of a product", allIntegers(), "mul_hi(x, y)",
     integers(upperHalf), several(Cost::Sequence)},
    {"mad_hi", "The upper half of a product, plus a value", allIntegers(), "mad_hi(x, y, k)",
     integers([](Integers v) { return upperHalf(v) + v.k; }), several(Cost::Sequence)},
    {"mad_sat", "Multiply-add with saturation", allIntegers(), "mad_sat(x, y, k)",
     integers(saturatedMultiplyAdd), several(Cost::Call)},
    {"mul24", "Multiplication of 24-bit values", {kInt, kUint}, "mul24(x, s)",
     integers([](Integers v) { return v.x * v.s; }), narrowProduct()},
    {"mad24", "Multiply-add of 24-bit factors", {kInt, kUint}, "mad24(x, s, k)",
     integers([](Integers v) { return v.x * v.s + v.k; }), narrowProduct()},
    {"upsample", "Two values joined into one of twice the size",
     {kChar, kUchar, kShort, kUshort, kInt, kUint}, "upsample(x, y)",
     real([](Exact v) { return std::ldexp(v.x, static_cast<int>(v.type->bits)) + v.y; }), doubling()},

    {"bitfield_insert", "Replacing a field of bits", allIntegers(), "bitfield_insert(x, y, k, s)",
     bitwise(withField), bitField()},
    {"bitfield_extract_signed", "A field of bits, with its sign extended", allIntegers(),
     "bitfield_extract_signed(x, k, s)", bitwise(signedField), bitField()},
    {"bitfield_extract_unsigned", "A field of bits", allIntegers(),
     "bitfield_extract_unsigned(x, k, s)", bitwise(field), bitField()},
    {"bit_reverse", "The bits in reverse order", allIntegers(), "bit_reverse(y)",
     bitwise([](Words v) { return reversed({.x = v.y, .type = v.type}); }),
     {.cost = Cost::Sequence, .needs = Needs::BitOperations}},
  };
  return table;
}
// clang-format on

}  // namespace clgauge::ops
