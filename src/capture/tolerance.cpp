#include "capture/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <utility>
#include <vector>

namespace clgauge {
namespace {

// A trial moves a few roundings of a kernel, and another driver may move them all.
constexpr double kMargin = 16;
// A relaxed built-in may be off by thousands of units in the last place.
constexpr double kRelaxedMargin = 128;
constexpr double kWidestShare = 2.5e-3;
// A small element that moved by more than this share is a sum that cancelled.
constexpr double kMostRoundingShare = 1e-4;

// OpenCL allows a built-in 16 ulp, and a kernel chains several.
double leastShareOf(const ScalarType& type, Spread::Precision precision) {
  if (type.bytes == 2 || precision == Spread::Precision::Coarse) return kWidestShare;
  if (type.bytes == 8) return 1e-12;
  return precision == Spread::Precision::Relaxed ? 2e-4 : 2e-5;
}

double leastNormalOf(const ScalarType& type) {
  if (type.bytes == 2) return 0x1p-14;
  return type.bytes == 4 ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
}

long double scalarAt(const ScalarType& type, std::string_view bytes, std::size_t index) {
  return type.load(reinterpret_cast<const std::byte*>(bytes.data()) + index * type.bytes);
}

template <typename Word>
Word wordAt(std::string_view bytes, std::size_t index) {
  Word word;
  std::memcpy(&word, bytes.data() + index * sizeof word, sizeof word);
  return word;
}

// Odd, so that it meets every lane and field.
std::size_t samplingStep(std::size_t count) { return (count >> 16U) | 1U; }

// Random bits are seldom a real of an everyday size.
template <typename Real>
bool isEveryday(Real value) {
  return std::abs(value) > Real(1e-15) && std::abs(value) < Real(1e12);
}

// Two digits, rounded up, for a person to read.
double roundedUp(double value) {
  if (value < 1e-300) return value;
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::ceil(value / unit - 1e-9) * unit;
}

}  // namespace

const ScalarType* realTypeOf(std::string_view bytes, std::string_view unwritten) {
  if (bytes.size() % sizeof(float) != 0) return nullptr;
  const std::size_t count = bytes.size() / sizeof(float);
  double words = 0, floats = 0, counters = 0, smooth = 0, lowHalves = 0, lowFloats = 0, doubles = 0;
  for (std::size_t index = 0; index < count; index += samplingStep(count)) {
    const auto word = wordAt<std::uint32_t>(bytes, index);
    if (word == 0 || (!unwritten.empty() && word == wordAt<std::uint32_t>(unwritten, index)))
      continue;
    const bool isFloat = isEveryday(wordAt<float>(bytes, index));
    const auto byte = [&](unsigned place) { return static_cast<int>(word >> 8 * place & 0xFFU); };
    ++words;
    floats += isFloat;
    counters += word < 1U << 16U;
    // As the pixels of a grey picture are, and its pairs of 16 bits.
    smooth += std::abs(byte(3) - byte(1)) < 8;
    lowHalves += index % 2 == 0;
    lowFloats += index % 2 == 0 && isFloat;
    doubles += count % 2 == 0 && isEveryday(wordAt<double>(bytes, index / 2));
  }
  if (words == 0) return nullptr;
  const bool isDouble = doubles >= 0.98 * words && lowFloats <= 0.6 * lowHalves &&
                        smooth < 0.5 * words && counters < 0.1 * words;
  const bool isFloat =
      floats >= 0.2 * words && floats + counters >= 0.98 * words && smooth < 0.5 * words;
  if (!isDouble && !isFloat) return nullptr;
  // Doubles that are small whole numbers are also floats, each after a zero.
  return ElementType::named(isFloat ? "float" : "double")->scalar;
}

std::string nudged(std::string bytes, const ScalarType& type) {
  std::minstd_rand random;
  for (std::size_t index = 0; index < bytes.size() / type.bytes; ++index) {
    const long double value = std::abs(scalarAt(type, bytes, index));
    if (!(value >= leastNormalOf(type) && value < type.highest)) continue;
    std::uint64_t bits = 0;
    std::memcpy(&bits, &bytes[index * type.bytes], type.bytes);
    bits = random() % 4 < 2 ? bits + 1 : bits - 1;
    std::memcpy(&bytes[index * type.bytes], &bits, type.bytes);
  }
  return bytes;
}

Allowance scaled(Allowance allowance, double factor) {
  allowance.relative = roundedUp(factor * allowance.relative);
  allowance.absolute = roundedUp(factor * allowance.absolute);
  return allowance;
}

Spread::Spread(const ElementType& type, std::string_view expected)
    : type_(type), expected_(expected) {
  const ScalarType& scalar = *type.scalar;
  const std::size_t count = expected.size() / scalar.bytes;
  std::vector<double> magnitudes;
  for (std::size_t index = 0; index < count; index += samplingStep(count)) {
    const double magnitude = std::abs(static_cast<double>(scalarAt(scalar, expected, index)));
    if (std::isfinite(magnitude) && magnitude > 0) magnitudes.push_back(magnitude);
  }
  std::ranges::sort(magnitudes);
  if (!scalar.isReal()) {
    // Pixels and samples are often rounded reals. Wider integers are counts, places or bits, and
    // zeros and ones are a mask.
    widest_.absolute = scalar.bytes <= 2 && !magnitudes.empty() && magnitudes.back() > 1 ? 1 : 0;
    return;
  }
  widest_.relative = kWidestShare;
  if (magnitudes.empty()) return;
  typical_ = magnitudes[magnitudes.size() / 2];
  // A structure's small integers read as the least of reals, and any absolute tolerance hides them.
  const bool holdsIntegers = scalar.bytes == 4 && magnitudes[magnitudes.size() / 20] < 1e-40;
  widest_.absolute = holdsIntegers ? 0 : kWidestShare * typical_;
}

template <typename Visit>
bool Spread::areNear(std::string_view expected, std::string_view output, Visit visit) const {
  if (expected == output) return true;
  const ScalarType& scalar = *type_.scalar;
  bool isNear = true;
  for (std::size_t index = 0; index < expected.size() / scalar.bytes; ++index) {
    if (type_.lanes == 3 && index % 4 == 3) continue;
    const long double wanted = scalarAt(scalar, expected, index);
    const long double got = scalarAt(scalar, output, index);
    if (wanted == got || (std::isnan(wanted) && std::isnan(got))) continue;
    const auto magnitude = static_cast<double>(std::abs(wanted));
    const auto move = static_cast<double>(std::abs(got - wanted));
    if (std::isfinite(move) && move <= widest_.relative * magnitude + widest_.absolute) {
      visit(magnitude, move);
    } else {
      isNear = false;
    }
  }
  return isNear;
}

std::string Spread::sorted(std::string_view values) const {
  const ScalarType& scalar = *type_.scalar;
  std::vector<long double> numbers(values.size() / scalar.bytes);
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    numbers[index] = type_.lanes == 3 && index % 4 == 3 ? 0 : scalarAt(scalar, values, index);
  }
  std::sort(numbers.begin(), std::partition(numbers.begin(), numbers.end(), [](long double number) {
              return !std::isnan(number);
            }));
  std::string bytes(values.size(), '\0');
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    scalar.store(reinterpret_cast<std::byte*>(&bytes[index * scalar.bytes]), numbers[index]);
  }
  return bytes;
}

Spread::Fit Spread::fitOf(std::string_view output) const { return Spread(*this).add(output, true); }

Spread::Fit Spread::add(std::string_view output, bool mayReorder) {
  Allowance seen = seen_;
  const auto note = [&](double magnitude, double move) {
    const double share = kMargin * move / magnitude;
    if (type_.scalar->isReal() && (magnitude >= typical_ || share <= kMostRoundingShare)) {
      seen.relative = std::max(seen.relative, share);
    } else {
      seen.absolute = std::max(seen.absolute, kMargin * move);
    }
  };
  const bool isNear = areNear(expected_, output, note);
  const Allowance inOrder = std::exchange(seen, seen_);
  if (!isNear && mayReorder && areNear(sorted(expected_), sorted(output), note)) {
    seen_ = seen;
    seen_.unordered = true;
    return Fit::NearInAnotherOrder;
  }
  if (!seen_.unordered) seen_ = inOrder;
  return isNear ? Fit::Near : Fit::Far;
}

Allowance Spread::tolerance(Precision precision) const {
  const ScalarType& scalar = *type_.scalar;
  Allowance result = seen_;
  if (precision == Precision::Coarse) result.absolute = widest_.absolute;
  // A sum that cancels magnifies such a built-in's error as it did the trial's.
  if (precision == Precision::Relaxed) result.absolute *= kRelaxedMargin;
  if (scalar.isReal()) {
    const double least = leastShareOf(scalar, precision);
    result.relative = roundedUp(std::clamp(result.relative, least, widest_.relative));
    // A device may flush a denormal to zero.
    if (scalar.bytes < 8) result.absolute = std::max(result.absolute, leastNormalOf(scalar));
  }
  result.absolute = roundedUp(std::min(result.absolute, widest_.absolute));
  return result;
}

double Spread::tolerancesFrom(std::string_view values, const Allowance& allowance) const {
  double most = 0;
  const bool isNear = areNear(expected_, values, [&](double magnitude, double move) {
    most = std::max(most, move / (allowance.relative * magnitude + allowance.absolute));
  });
  return isNear ? most : std::numeric_limits<double>::infinity();
}

}  // namespace clgauge
