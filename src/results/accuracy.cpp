#include "results/accuracy.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clgauge {

std::map<std::string, double> Accuracy::counters() const {
  std::map<std::string, double> keys = {{kMaxUlpKey, maxUlp}};
  if (allowedUlp) keys[kAllowedUlpKey] = *allowedUlp;
  return keys;
}

std::optional<Accuracy> accuracyOf(const Row& row) {
  const auto mostOf = [&](const char* key) -> std::optional<double> {
    const auto found = row.counters.find(key);
    if (found == row.counters.end() || found->second.empty()) return std::nullopt;
    return std::max(0.0, std::ranges::max(found->second));
  };
  const auto worst = mostOf(kMaxUlpKey);
  if (!worst) return std::nullopt;
  return Accuracy{*worst, mostOf(kAllowedUlpKey)};
}

std::optional<Accuracy> worstAccuracyOf(const std::vector<const Row*>& rows) {
  std::optional<Accuracy> worst;
  for (const Row* row : rows) {
    const auto accuracy = accuracyOf(*row);
    if (accuracy && (!worst || accuracy->maxUlp > worst->maxUlp)) worst = accuracy;
  }
  return worst;
}

std::string ulpText(double ulps) {
  return ulps >= 999.5 && ulps < 1e5 ? fmt::format("{:.0f}", ulps) : fmt::format("{:.3g}", ulps);
}

}  // namespace clgauge
