#include "kernel_file/element_type.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <cstring>
#include <limits>

#include "common/half.hpp"

namespace clgauge {
namespace {

template <typename Value>
long double load(const std::byte* from) {
  Value value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename Value>
Value converted(long double value) {
  if (std::is_floating_point_v<Value>) return static_cast<Value>(value);
  if (value < 0) return static_cast<Value>(static_cast<std::int64_t>(value));
  return static_cast<Value>(static_cast<std::uint64_t>(value));
}

template <typename Value>
void store(std::byte* to, long double value) {
  const auto stored = converted<Value>(value);
  std::memcpy(to, &stored, sizeof stored);
}

long double loadHalf(const std::byte* from) {
  return halfValue(static_cast<std::uint16_t>(load<std::uint16_t>(from)));
}

void storeHalf(std::byte* to, long double value) {
  store<std::uint16_t>(to, halfBits(static_cast<double>(value)));
}

template <typename Value>
ScalarType typeOf(std::string_view name, std::string_view numpyCode) {
  using Limits = std::numeric_limits<Value>;
  const long double lowest = Limits::lowest();
  const long double highest = Limits::max();
  return {name, numpyCode, sizeof(Value), lowest, highest, load<Value>, store<Value>};
}

}  // namespace

std::string ScalarType::show(long double value) const {
  if (!isReal()) return fmt::format("{:.0f}", value);
  if (bytes == sizeof(double)) return fmt::to_string(static_cast<double>(value));
  return fmt::to_string(static_cast<float>(value));
}

const std::vector<ScalarType>& scalarTypes() {
  static const std::vector<ScalarType> types = {
      typeOf<std::int8_t>("char", "i1"),
      typeOf<std::uint8_t>("uchar", "u1"),
      typeOf<std::int16_t>("short", "i2"),
      typeOf<std::uint16_t>("ushort", "u2"),
      typeOf<std::int32_t>("int", "i4"),
      typeOf<std::uint32_t>("uint", "u4"),
      typeOf<std::int64_t>("long", "i8"),
      typeOf<std::uint64_t>("ulong", "u8"),
      {"half", "f2", 2, -65504, 65504, loadHalf, storeHalf},
      typeOf<float>("float", "f4"),
      typeOf<double>("double", "f8")};
  return types;
}

std::optional<ElementType> ElementType::named(std::string_view name) {
  for (const ScalarType& scalar : scalarTypes()) {
    for (const std::size_t lanes : {1, 2, 3, 4, 8, 16}) {
      const ElementType type{&scalar, lanes};
      if (name.starts_with(scalar.name) && type.name() == name) return type;
    }
  }
  return std::nullopt;
}

std::string ElementType::name() const {
  return lanes == 1 ? std::string(scalar->name) : fmt::format("{}{}", scalar->name, lanes);
}

}  // namespace clgauge
