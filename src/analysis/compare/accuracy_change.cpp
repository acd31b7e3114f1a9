#include "analysis/compare/accuracy_change.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clgauge {
namespace {

// Any rewritten function moves its worst error a little, and rounding alone costs half an ulp.
bool isClearlyAbove(const Accuracy& one, const Accuracy& other) {
  return one.maxUlp > 1.1 * std::max(other.maxUlp, 0.5);
}

}  // namespace

bool AccuracyChange::isLoss() const { return isClearlyAbove(after, before); }
bool AccuracyChange::isGain() const { return isClearlyAbove(before, after); }

std::string AccuracyChange::sentence() const {
  return fmt::format("{} accurate: the worst error went from {} to {} ulp, and OpenCL {}",
                     after.maxUlp > before.maxUlp ? "less" : "more", ulpText(before.maxUlp),
                     ulpText(after.maxUlp),
                     after.allowedUlp ? "allows " + ulpText(*after.allowedUlp) : "sets no bound");
}

std::optional<AccuracyChange> accuracyChange(const std::vector<const Row*>& before,
                                             const std::vector<const Row*>& after) {
  const auto from = worstAccuracyOf(before);
  const auto to = worstAccuracyOf(after);
  if (!from || !to) return std::nullopt;
  return AccuracyChange{*from, *to};
}

}  // namespace clgauge
