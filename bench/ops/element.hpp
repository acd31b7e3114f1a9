#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clgauge::ops {

// A value of any element type as a device holds it, in the low bits.
using Bits = std::uint64_t;

struct Element {
  enum class Kind { Signed, Unsigned, Ieee, Brain };

  std::string_view name;
  std::uint32_t bits = 0;
  Kind kind = Kind::Signed;

  bool operator==(const Element&) const = default;

  std::uint32_t bytes() const { return bits / 8; }
  bool isReal() const { return kind == Kind::Ieee || kind == Kind::Brain; }
  // The OpenCL C name of the unsigned integer of this size.
  std::string_view unsignedName() const;

  Bits wrap(Bits value) const { return value & (~Bits{0} >> (64 - bits)); }
  std::int64_t integer(Bits value) const;
  double decode(Bits value) const;
  // As OpenCL converts by default: a real to the nearest, an integer towards zero.
  Bits encode(double value) const;

  // The distance between neighbouring reals around `value`.
  double ulpAt(double value) const;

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
