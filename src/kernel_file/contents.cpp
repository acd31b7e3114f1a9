#include "kernel_file/contents.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>

#include "common/median.hpp"
#include "kernel_file/npy.hpp"

namespace clgauge {
namespace {

using Fill = KernelArgument::Fill;

// The standard fixes the engine's numbers, but not what its distributions make of them.
long double randomValue(const KernelArgument& argument, std::mt19937_64& random) {
  const long double least = argument.numbers[0];
  const long double width = argument.numbers[1] - least;
  const std::uint64_t bits = random();
  if (argument.type.scalar->isReal()) {
    const double share = static_cast<double>(bits >> 11U) * 0x1p-53;
    return static_cast<double>(least) + share * static_cast<double>(width);
  }
  const std::uint64_t choices = static_cast<std::uint64_t>(width) + 1;  // 0 stands for 2^64
  return least + (choices == 0 ? bits : bits % choices);
}

}  // namespace

void fillArgument(const KernelArgument& argument, std::size_t position, std::span<std::byte> to) {
  const ScalarType& type = *argument.type.scalar;
  if (argument.fill == Fill::File) return readNpy(argument.file, to);
  if (argument.fill == Fill::Poison) {
    // All bits set is a NaN, but as a whole number it is -1, which many kernels do write.
    std::memset(to.data(), type.isReal() ? 0xFF : 0xA5, to.size());
    return;
  }
  std::mt19937_64 random(position);
  for (std::size_t index = 0; index < to.size() / type.bytes; ++index) {
    long double value = index;
    if (argument.fill == Fill::Numbers) value = argument.numbers[index % argument.numbers.size()];
    if (argument.fill == Fill::Random) value = randomValue(argument, random);
    type.store(&to[index * type.bytes], value);
  }
}

ExpectedValues::ExpectedValues(const KernelArgument& output, std::span<const std::byte> values)
    : type_(output.type.scalar), tolerance_(output.tolerance), values_(values) {
  constexpr std::size_t kSamples = 4096;
  // An odd step does not fall on the same column of every line of a matrix.
  const std::size_t step = size() / kSamples | 1U;
  std::vector<double> magnitudes;
  for (std::size_t index = 0; index < size(); index += step) {
    if (std::isfinite(at(index))) magnitudes.push_back(static_cast<double>(std::abs(at(index))));
  }
  if (!magnitudes.empty()) typicalMagnitude_ = medianOf(magnitudes);
}

// A sum that cancels to nearly zero still carries the rounding errors of its terms.
double ExpectedValues::allowedAt(std::size_t index) const {
  return tolerance_ * std::max(static_cast<double>(std::abs(at(index))), typicalMagnitude_);
}

bool ExpectedValues::differs(std::span<const std::byte> got, std::size_t index) const {
  const long double value = type_->load(&got[index * type_->bytes]);
  const long double wanted = at(index);
  if (value == wanted || (std::isnan(value) && std::isnan(wanted))) return false;
  return !(std::isfinite(wanted) && std::abs(value - wanted) <= allowedAt(index));
}

std::optional<std::size_t> ExpectedValues::firstDifference(std::span<const std::byte> got) const {
  if (std::memcmp(got.data(), values_.data(), values_.size()) == 0) return std::nullopt;
  for (std::size_t index = 0; index < size(); ++index) {
    if (differs(got, index)) return index;
  }
  return std::nullopt;
}

std::optional<std::size_t> ExpectedValues::lastDifference(std::span<const std::byte> got) const {
  for (std::size_t index = size(); index-- > 0;) {
    if (differs(got, index)) return index;
  }
  return std::nullopt;
}

}  // namespace clgauge
