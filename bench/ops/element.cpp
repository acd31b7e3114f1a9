#include "element.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "bench/support/half.hpp"

namespace clgauge::ops {
namespace {

static_assert(std::endian::native == std::endian::little);

// From `value` to the next one further from zero, were there no highest.
Real spacingAt(const Element& real, Real value) {
  const int exponent = std::max(std::ilogb(value), 1 - real.highestExponent());
  return std::scalbn(Real{1}, exponent - real.fractionBits());
}

}  // namespace

Real wholeNumber(Real value, Rounding rounding) {
  if (rounding == Rounding::Nearest) return std::rint(value);
  if (rounding == Rounding::TowardsZero) return std::trunc(value);
  return rounding == Rounding::Up ? std::ceil(value) : std::floor(value);
}

Element Element::asSigned() const {
  return bits <= 8 ? kChar : bits == 16 ? kShort : bits == 32 ? kInt : kLong;
}

Element Element::asUnsigned() const {
  return bits <= 8 ? kUchar : bits == 16 ? kUshort : bits == 32 ? kUint : kUlong;
}

Wide Element::integer(Bits value) const {
  if (kind == Kind::Unsigned) return wrap(value);
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

double Element::decode(Bits value) const {
  if (!isReal()) return static_cast<double>(integer(value));
  if (bits == 64) return std::bit_cast<double>(value);
  if (bits == 32) return std::bit_cast<float>(static_cast<std::uint32_t>(value));
  return kind == Kind::Brain ? bfloat16Value(value) : halfValue(value);
}

Bits Element::encode(double value) const {
  if (!isReal()) return wrap(static_cast<std::int64_t>(value));
  if (bits == 64) return std::bit_cast<Bits>(value);
  if (bits == 32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return kind == Kind::Brain ? bfloat16Bits(value) : halfBits(value);
}

Real Element::exact(Bits value) const {
  if (kind == Kind::Unsigned) return static_cast<Real>(wrap(value));
  if (kind == Kind::Signed) return static_cast<Real>(static_cast<std::int64_t>(integer(value)));
  // A NaN has a sign too.
  return std::copysign(decode(value), (value >> (bits - 1) & 1U) != 0 ? -1.0 : 1.0);
}

Bits Element::bitsOf(Real value) const {
  if (isReal()) return encode(static_cast<double>(value));
  return wrap(value < 0 ? -static_cast<Bits>(-value) : static_cast<Bits>(value));
}

Real Element::lowest() const {
  return isReal() ? -highest() : kind == Kind::Signed ? -highest() - 1 : 0;
}

Real Element::highest() const {
  if (!isReal()) return static_cast<Real>(wrap(~Bits{0}) >> (kind == Kind::Signed ? 1U : 0U));
  return decode((wrap(~Bits{0}) >> 1U) - (Bits{1} << fractionBits()));
}

Real Element::leastNormal() const { return decode(Bits{1} << fractionBits()); }

bool Element::isSubnormal(Real value) const {
  return isReal() && value != 0 && std::abs(value) < leastNormal();
}

Real Element::rounded(Real value, Rounding rounding) const {
  if (value == 0 || !std::isfinite(value)) return value;
  const Real spacing = spacingAt(*this, value);
  const Real result = wholeNumber(value / spacing, rounding) * spacing;
  if (std::abs(result) <= highest()) return result;
  const bool outwards =
      rounding == Rounding::Nearest || rounding == (value > 0 ? Rounding::Up : Rounding::Down);
  return std::copysign(outwards ? HUGE_VALL : highest(), value);
}

Real Element::ulpAt(Real value) const {
  // Below a power of two the values lie closer.
  constexpr Real kJustBelowOne = 1 - std::numeric_limits<Real>::epsilon();
  return spacingAt(*this, std::min(std::abs(value), highest()) * kJustBelowOne);
}

std::vector<std::byte> Element::pack(std::span<const Bits> values) const {
  const std::size_t size = bytes();
  std::vector<std::byte> memory(values.size() * size);
  for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(&memory[i * size], &values[i], size);
  return memory;
}

std::vector<Bits> Element::unpack(std::span<const std::byte> memory) const {
  const std::size_t size = bytes();
  std::vector<Bits> values(memory.size() / size);
  for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(&values[i], &memory[i * size], size);
  return values;
}

}  // namespace clgauge::ops
