#include "analysis/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>

namespace clgauge {

std::string_view nameOf(FindingKind kind) {
  constexpr std::array kNames = {"failed", "incomplete", "below_peak", "limit", "outlier"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string hostsOf(const std::vector<std::size_t>& origins, const CheckReport& report) {
  constexpr std::size_t kMostListed = 5;
  std::set<std::string> hosts;
  for (const std::size_t origin : origins) hosts.insert(report.origins[origin].host);
  if (hosts.size() > kMostListed) return fmt::format("{} results", origins.size());
  return fmt::format("{}", fmt::join(hosts, ", "));
}

}  // namespace clgauge
