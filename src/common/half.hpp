#pragma once

#include <cstdint>

// The 16-bit floating-point types. The host holds them as their bits.
namespace clgauge {

// Both round to the nearest value, and a tie to the even one.
std::uint16_t halfBits(double value);
std::uint16_t bfloat16Bits(double value);

float halfValue(std::uint16_t bits);
float bfloat16Value(std::uint16_t bits);

}  // namespace clgauge
