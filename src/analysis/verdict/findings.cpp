#include "analysis/verdict/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "common/text.hpp"

namespace clgauge {

std::string_view nameOf(FindingKind kind) {
  constexpr std::array kNames = {"failed",    "incomplete",     "below_peak", "limit",
                                 "outlier",   "missing_device", "stale",      "unreadable",
                                 "unchecked", "memory",         "degraded",   "health"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::vector<std::string> adviceOn(const Finding& finding) {
  std::vector<std::string> lines;
  if (!finding.cause.empty()) lines.push_back(fmt::format("Likely cause: {}.", finding.cause));
  if (!finding.nextStep.empty()) lines.push_back(fmt::format("Next step: {}.", finding.nextStep));
  return lines;
}

std::string Judged::text() const {
  std::vector<std::string> parts;
  for (const auto& [count, bar] :
       {std::pair(againstPeaks, "peaks"), {againstPeers, "peers"}, {againstLimits, "limits"}}) {
    if (count == 0) continue;
    parts.push_back(fmt::format(
        "{} against {}", parts.empty() ? counted(count, "figure") : std::to_string(count), bar));
  }
  return parts.empty() ? "no figure was judged" : fmt::format("judged {}", fmt::join(parts, ", "));
}

Verdict CheckReport::verdict() const {
  Verdict verdict("there is no result to judge");
  const std::string results = counted(origins.size(), "result");
  std::set<std::size_t> failing;
  for (const Finding& finding : findings) failing.insert(finding.origin);
  if (!failing.empty()) {
    verdict.failed(fmt::format("{} in {} of {}; {}", counted(findings.size(), "finding"),
                               failing.size(), results, judged.text()));
  } else if (!origins.empty()) {
    verdict.shown(fmt::format("no finding in {}; {}", results, judged.text()));
  }
  if (has(FindingKind::Unreadable)) verdict.unreadable("not everything could be read");
  return verdict;
}

bool CheckReport::has(FindingKind kind) const {
  return std::any_of(findings.begin(), findings.end(),
                     [&](const Finding& finding) { return finding.kind == kind; });
}

std::string hostsOf(const std::vector<std::size_t>& origins, const CheckReport& report,
                    std::string_view noun) {
  constexpr std::size_t kMostListed = 5;
  std::set<std::string> hosts;
  for (const std::size_t origin : origins) hosts.insert(report.origins[origin].host);
  if (hosts.size() > kMostListed) return fmt::format("{} {}", origins.size(), noun);
  return fmt::format("{}", fmt::join(hosts, ", "));
}

}  // namespace clgauge
