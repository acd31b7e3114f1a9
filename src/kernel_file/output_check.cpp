#include "kernel_file/output_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace clgauge {
namespace {

std::optional<ValueDifference> firstInOrder(const KernelMemory& output, ByteView got,
                                            ByteView wanted) {
  const auto scalar = findScalar(output.layout, got.size(), [&](const Scalar& each) {
    const long double value = each.in(got);
    const long double right = each.in(wanted);
    if (value == right || (std::isnan(value) && std::isnan(right))) return false;
    return !(std::isfinite(right) && std::abs(value - right) <= allowedError(output, each, right));
  });
  if (!scalar) return std::nullopt;
  return ValueDifference{*scalar, scalar->in(got), scalar->in(wanted)};
}

// The same for the same elements in any order, and far quicker than sorting them.
std::size_t sumOfHashes(ByteView elements, std::size_t elementBytes) {
  const std::string_view all(reinterpret_cast<const char*>(elements.data()), elements.size());
  std::size_t sum = 0;
  for (std::size_t at = 0; at < all.size(); at += elementBytes) {
    sum += std::hash<std::string_view>()(all.substr(at, elementBytes));
  }
  return sum;
}

// By their first scalars that differ, with NaN last. Whole numbers count first, since rounding may
// change the order of reals.
std::vector<std::byte> sortedElements(const Layout& layout, ByteView elements) {
  std::vector<Scalar> keys;
  forEachScalar(layout, layout.bytes, [&](const Scalar& scalar) { keys.push_back(scalar); });
  std::stable_partition(keys.begin(), keys.end(),
                        [](const Scalar& key) { return !key.type().isReal(); });
  std::vector<std::size_t> order(elements.size() / layout.bytes);
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t one, std::size_t other) {
    for (const Scalar& key : keys) {
      const long double left = key.in(elements.subspan(one * layout.bytes));
      const long double right = key.in(elements.subspan(other * layout.bytes));
      if (std::isnan(left) != std::isnan(right)) return std::isnan(right);
      if (left < right || right < left) return left < right;
    }
    return false;
  });
  std::vector<std::byte> sorted;
  sorted.reserve(elements.size());
  for (const std::size_t index : order) {
    const ByteView element = elements.subspan(index * layout.bytes, layout.bytes);
    sorted.insert(sorted.end(), element.begin(), element.end());
  }
  return sorted;
}

}  // namespace

bool areSameBytes(ByteView one, ByteView other) {
  return std::memcmp(one.data(), other.data(), one.size()) == 0;
}

std::string placeOf(const Scalar& scalar, const KernelMemory& memory) {
  std::vector<std::string> parts = {fmt::format("element {}", scalar.element)};
  if (memory.image) {
    const auto place = memory.image->placeOf(scalar.element);
    parts[0] = fmt::format("pixel ({})",
                           fmt::join(std::span(place).first(memory.image->kind->dimensions), ", "));
  }
  if (!scalar.member->name.empty()) parts.push_back(scalar.member->name);
  if (scalar.member->lanes > 1) {
    parts.push_back(fmt::format("{} {}", memory.image ? "channel" : "lane", scalar.lane));
  }
  return fmt::format("{}{} of {} (line {})", fmt::join(parts, ", "), parts.size() > 1 ? "," : "",
                     memory.name, memory.line);
}

std::string ValueDifference::textFor(const KernelMemory& output) const {
  return fmt::format("{}{} is {}, not {}", output.check.unordered ? "in sorted order, " : "",
                     placeOf(scalar, output), scalar.type().show(got), scalar.type().show(wanted));
}

double allowedError(const KernelMemory& output, const Scalar& scalar, long double wanted) {
  const bool isStructure = !output.layout.type && !output.image;
  if (isStructure && !scalar.type().isReal()) return 0;
  return output.check.tolerance * std::abs(static_cast<double>(wanted)) +
         output.check.absoluteTolerance;
}

std::optional<ValueDifference> firstDifference(const KernelMemory& output, ByteView got,
                                               ByteView wanted) {
  if (areSameBytes(got, wanted)) return std::nullopt;
  if (!output.check.unordered) return firstInOrder(output, got, wanted);
  const Layout& layout = output.layout;
  if (sumOfHashes(got, layout.bytes) == sumOfHashes(wanted, layout.bytes)) return std::nullopt;
  return firstInOrder(output, sortedElements(layout, got), sortedElements(layout, wanted));
}

std::vector<std::byte> withUnchangedAltered(const KernelMemory& output, LaunchedContents launch) {
  std::vector<std::byte> altered(launch.before.begin(), launch.before.end());
  forEachScalar(output.layout, altered.size(), [&](const Scalar& scalar) {
    const long double value = scalar.in(launch.before);
    if (std::isnan(value) || !scalar.isSameIn(launch.before, launch.after)) return;
    // For a whole number, that is its complement.
    const long double other = scalar.type().lowest < 0 ? -1 - value : scalar.type().highest - value;
    scalar.type().store(&altered[scalar.offset], other == value ? 1 : other);
  });
  return altered;
}

Coverage coverageOf(const KernelMemory& output, LaunchedContents launch, LaunchedContents probe) {
  Coverage coverage;
  forEachScalar(output.layout, launch.after.size(), [&](const Scalar& scalar) {
    ++coverage.scalars;
    const auto value = static_cast<double>(scalar.in(launch.after));
    if (scalar.isSameIn(launch.before, launch.after) &&
        scalar.isSameIn(probe.before, probe.after)) {
      ++coverage.unwritten;
    } else if (std::isnan(value)) {
      ++coverage.notNumbers;
    } else if (std::isfinite(value)) {
      ++coverage.finite;
      coverage.largest = std::max(coverage.largest, std::abs(value));
    }
  });
  return coverage;
}

std::optional<std::string> Coverage::shortfallOf(const KernelMemory& output) const {
  const std::string name = fmt::format("{} (line {})", output.name, output.line);
  if (largest > 0 && output.check.absoluteTolerance >= largest) {
    return fmt::format(
        "zeros would pass for {}, whose 'absolute_tolerance' reaches its largest "
        "value, {:.3g}",
        name, largest);
  }
  if (output.check.partial) return std::nullopt;
  const std::uint64_t idle = unwritten + notNumbers;
  if (4 * idle <= scalars && finite > 0) return std::nullopt;
  const bool isInfinite = 4 * idle <= scalars;
  const char* why = isInfinite        ? "not finite"
                    : notNumbers == 0 ? "never written"
                    : unwritten == 0  ? "NaN"
                                      : "never written or NaN";
  return fmt::format(
      "{} proves too little: {} of its {} values are {}. If that is meant, give it partial = true",
      name, fmt::group_digits(isInfinite ? scalars : idle), fmt::group_digits(scalars), why);
}

}  // namespace clgauge
