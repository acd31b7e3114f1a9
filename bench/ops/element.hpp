#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::ops {

// A value of any element type as a device holds it, in the low bits.
using Bits = std::uint64_t;

// Holds every value of every element type, with at least 11 more bits than a double.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64);
constexpr Real kPi = std::numbers::pi_v<Real>;
__extension__ using Wide = __int128;

enum class Rounding { Nearest, TowardsZero, Up, Down };
Real wholeNumber(Real value, Rounding rounding);

struct Element {
  enum class Kind { Signed, Unsigned, Ieee, Brain };

  std::string_view name;
  std::uint32_t bits = 0;
  Kind kind = Kind::Signed;

  bool operator==(const Element&) const = default;

  std::uint32_t bytes() const { return bits / 8; }
  bool isReal() const { return kind == Kind::Ieee || kind == Kind::Brain; }
  // The integer types of this size.
  Element asSigned() const;
  Element asUnsigned() const;

  Bits wrap(Bits value) const { return value & (~Bits{0} >> (64 - bits)); }
  Wide integer(Bits value) const;
  double decode(Bits value) const;
  // As OpenCL converts by default: a real to the nearest, an integer towards zero.
  Bits encode(double value) const;

  // These two lose nothing, so `value` must be one of the type's.
  Real exact(Bits value) const;
  Bits bitsOf(Real value) const;

  // The finite extremes.
  Real lowest() const;
  Real highest() const;

  // These are for real types.
  int fractionBits() const {
    return kind == Kind::Brain ? 7 : bits == 16 ? 10 : bits == 32 ? 23 : 52;
  }
  int highestExponent() const { return (1 << (bits - fractionBits() - 2)) - 1; }
  Real leastNormal() const;
  bool isSubnormal(Real value) const;
  Real rounded(Real value, Rounding rounding = Rounding::Nearest) const;
  // The distance between the two values of the type that are nearest to `value`.
  Real ulpAt(Real value) const;

  std::vector<std::byte> pack(std::span<const Bits> values) const;
  std::vector<Bits> unpack(std::span<const std::byte> memory) const;
};

inline constexpr Element kHalf{"half", 16, Element::Kind::Ieee};
inline constexpr Element kFloat{"float", 32, Element::Kind::Ieee};
inline constexpr Element kDouble{"double", 64, Element::Kind::Ieee};
inline constexpr Element kChar{"char", 8};
inline constexpr Element kShort{"short", 16};
inline constexpr Element kInt{"int", 32};
inline constexpr Element kLong{"long", 64};
inline constexpr Element kUchar{"uchar", 8, Element::Kind::Unsigned};
inline constexpr Element kUshort{"ushort", 16, Element::Kind::Unsigned};
inline constexpr Element kUint{"uint", 32, Element::Kind::Unsigned};
inline constexpr Element kUlong{"ulong", 64, Element::Kind::Unsigned};
// OpenCL C has neither, and would read "int4" as a vector.
inline constexpr Element kBf16{"bf16", 16, Element::Kind::Brain};
inline constexpr Element kI4{"i4", 4};

}  // namespace clgauge::ops
