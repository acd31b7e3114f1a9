#include "common/half.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace clgauge {
namespace {

struct Format {
  int fractionBits;
  int bias;

  int unit() const { return 1 << fractionBits; }
  int infinity() const { return (2 * bias + 1) * unit(); }
};

constexpr Format kHalf{10, 15};
constexpr Format kBfloat16{7, 127};
constexpr int kSignBit = 0x8000;

std::uint16_t encode(const Format& format, double value) {
  const int sign = std::signbit(value) ? kSignBit : 0;
  if (std::isnan(value)) return sign | format.infinity() | format.unit() / 2;
  if (std::isinf(value)) return sign | format.infinity();
  if (value == 0) return sign;
  const int exponent = std::max(std::ilogb(value), 1 - format.bias);
  // The leading one is added to the exponent's field, and so is a carry from rounding.
  const auto significand =
      static_cast<int>(std::nearbyint(std::ldexp(std::abs(value), format.fractionBits - exponent)));
  return sign |
         std::min((exponent + format.bias - 1) * format.unit() + significand, format.infinity());
}

float decode(const Format& format, std::uint16_t bits) {
  const int magnitude = bits & (kSignBit - 1);
  const float sign = (bits & kSignBit) != 0 ? -1 : 1;
  if (magnitude > format.infinity()) return std::numeric_limits<float>::quiet_NaN();
  if (magnitude == format.infinity()) return sign * std::numeric_limits<float>::infinity();
  const int field = std::max(1, magnitude / format.unit());
  const auto significand = static_cast<float>(magnitude - (field - 1) * format.unit());
  return sign * std::ldexp(significand, field - format.bias - format.fractionBits);
}

}  // namespace

std::uint16_t halfBits(double value) { return encode(kHalf, value); }
std::uint16_t bfloat16Bits(double value) { return encode(kBfloat16, value); }

float halfValue(std::uint16_t bits) { return decode(kHalf, bits); }
float bfloat16Value(std::uint16_t bits) { return decode(kBfloat16, bits); }

}  // namespace clgauge
