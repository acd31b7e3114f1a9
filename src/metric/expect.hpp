#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "results/reasons.hpp"

// What a fixture's check is written with.
namespace clgauge {

// What the device computed is not what the host expects.
class WrongResult : public RowError {
 public:
  explicit WrongResult(std::string_view description, ReasonCode why = ReasonCode::WrongResult);
  WrongResult(std::string_view what, std::uint64_t index, std::uint64_t got,
              std::uint64_t expected);
};

// Throws WrongResult at the first of `values` that isn't `expected(index)`.
template <typename Values, typename Expected>
void expectEach(std::string_view what, const Values& values, Expected expected) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto wanted = static_cast<typename Values::value_type>(expected(index));
    if (values[index] != wanted) throw WrongResult(what, index, values[index], wanted);
  }
}

// A real number may be off by `absolute`, plus `relative` times the expected value.
struct Tolerance {
  double relative = 0;
  double absolute = 0;

  double around(double expected) const { return absolute + relative * std::abs(expected); }
};

[[noreturn]] void throwNotNear(std::string_view what, std::uint64_t index, double got,
                               double expected, double allowed);

// As expectEach, for real numbers. NaN never passes.
template <typename Values, typename Expected>
void expectEachNear(std::string_view what, const Values& values, Tolerance tolerance,
                    Expected expected) {
  // Without a branch, this pass is vectorised. Infinities make NaN here, and go on to the next.
  std::uint64_t doubts = 0;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double wanted = expected(index);
    const double excess = std::abs(values[index] - wanted) - tolerance.around(wanted);
    doubts |= std::bit_cast<std::uint64_t>(excess <= 0 ? 0.0 : 1.0);
  }
  if (doubts == 0) return;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double got = values[index];
    const double wanted = expected(index);
    if (got == wanted) continue;
    if (std::isfinite(wanted) && std::abs(got - wanted) <= tolerance.around(wanted)) continue;
    throwNotNear(what, index, got, wanted, tolerance.around(wanted));
  }
}

}  // namespace clgauge
