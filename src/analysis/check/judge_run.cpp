#include <fmt/ranges.h>

#include <map>

#include "analysis/check/judges.hpp"
#include "common/timestamp.hpp"

namespace clgauge {
namespace {

// A row that the memory cap rules out gives another reason. This one is the driver's refusal of
// memory that the device says it has.
bool wasRefusedMemory(const Omission& omission) {
  return omission.reason.starts_with("too little memory (");
}

Finding failedAllocation(const std::string& metric, const std::string& message) {
  return {.kind = FindingKind::Unchecked,
          .metric = metric,
          .message = message,
          .cause = "another process holds the device's memory",
          .nextStep = "measure again while nothing else uses the device"};
}

void judgeOmissions(const Result& result, Judgement& judgement) {
  std::map<std::string, std::vector<const Omission*>> refused;
  std::vector<const Omission*> notTried;
  std::set<std::string> overTheCap;
  for (const Omission& omission : result.omitted) {
    const std::string key = RowName::parse(omission.name).summaryKey();
    if (omission.reason.starts_with("not tried, since")) {
      notTried.push_back(&omission);
    } else if (omission.status == OmissionStatus::Failed) {
      judgement.findings.push_back(
          {.kind = FindingKind::Failed,
           .metric = key,
           .message = fmt::format("{}: {}", briefName(omission.name), omission.reason),
           .row = omission.name});
    } else if (wasRefusedMemory(omission)) {
      refused[key].push_back(&omission);
    } else if (omission.reason.find(", and the memory cap is") != std::string::npos &&
               !result.findHeadline(key)) {
      overTheCap.insert(key);
    }
  }
  if (!notTried.empty()) {
    judgement.findings.push_back(
        {.kind = FindingKind::Failed,
         .message = fmt::format("{} of its rows: {}", notTried.size(), notTried.front()->reason)});
  }
  if (!overTheCap.empty()) {
    judgement.notes.push_back(
        fmt::format("too little memory was allowed to measure {}", fmt::join(overTheCap, ", ")));
  }
  for (const auto& [key, rows] : refused) {
    const std::string more = rows.size() > 1 ? fmt::format(" and {} more", rows.size() - 1) : "";
    judgement.findings.push_back(failedAllocation(
        key, fmt::format("{}{} could not be measured, because allocations failed: {}",
                         briefName(rows.front()->name), more, rows.front()->reason)));
  }
  // A row that can shrink is measured in what memory is left, and the run warns of it.
  const std::string warnings = result.fact("warnings");
  const auto start = warnings.find("an allocation failed (");
  if (start == std::string::npos) return;
  judgement.findings.push_back(
      failedAllocation("", warnings.substr(start, warnings.find(". ", start) - start)));
}

// A run that ends early says why in its last warning.
std::string lastWarningOf(const Result& result) {
  const std::string warnings = result.fact("warnings");
  const auto bar = warnings.rfind(" | ");
  const std::string last = bar == std::string::npos ? warnings : warnings.substr(bar + 3);
  return result.rows.empty() || last.starts_with("interrupted") ? last : "";
}

// A pass must not seem to speak for memory that was not tested.
void noteLowCoverage(const Result& result, Judgement& judgement) {
  constexpr double kEnough = 0.75;
  for (const Row& row : result.rows) {
    const auto covered = row.counters.find("memory_covered");
    if (covered == row.counters.end() || covered->second.front() >= kEnough) continue;
    judgement.notes.push_back(
        fmt::format("the memory test covered only {:.1f}% of the device's memory",
                    100 * covered->second.front()));
    return;
  }
}

std::string formatAge(double seconds) {
  if (seconds >= 2 * kSecondsPerDay) return fmt::format("{:.0f} days", seconds / kSecondsPerDay);
  if (seconds >= 2 * 3600) return fmt::format("{:.0f} hours", seconds / 3600);
  return seconds >= 120 ? fmt::format("{:.0f} minutes", seconds / 60)
                        : fmt::format("{:.3g} s", seconds);
}

}  // namespace

void judgeRun(const Result& result, const CheckRules& /*rules*/, Judgement& judgement) {
  auto& findings = judgement.findings;
  judgement.judged.verifiedRows = result.rows.size();
  judgeOmissions(result, judgement);
  noteLowCoverage(result, judgement);
  for (const OddEntry& entry : result.oddEntries) {
    findings.push_back({.kind = FindingKind::Unreadable,
                        .message = fmt::format("'{:.200}' {}", entry.name, entry.fault)});
  }
  if (result.context.contains("broken_drivers")) {
    findings.push_back(
        {.kind = FindingKind::Failed,
         .message =
             "a driver of this host broke while loading, so its devices were not measured: " +
             result.fact("broken_drivers"),
         .nextStep = "repair that driver, or remove its vendor file"});
  }
  if (!result.complete) {
    findings.push_back({.kind = FindingKind::Incomplete,
                        .message = "the run did not finish",
                        .cause = lastWarningOf(result)});
  } else if (result.rows.empty() && result.summary.empty() && !result.anyRowFailed()) {
    findings.push_back({.kind = FindingKind::Incomplete, .message = "the run measured nothing"});
  }
  std::set<std::string> throttles;
  for (const Row& row : result.rows) {
    if (!row.throttled.empty()) throttles.insert(row.throttled);
  }
  for (const std::string& reason : throttles) judgement.notes.push_back("throttled: " + reason);
}

void judgeAge(const Result& result, const CheckRules& rules, Judgement& judgement) {
  if (!rules.maxAgeSeconds) return;
  const auto time = parseTimestamp(result.fact("date"));
  Finding stale{.kind = FindingKind::Stale, .nextStep = "measure this device again"};
  if (!time) {
    stale.message = "the result has no date that can be read, so its age is unknown";
  } else if (*time > rules.now + kSecondsPerDay) {
    stale.message = fmt::format("the result is dated {}, in the future, so its age is unknown",
                                formatDateAndTime(*time));
    stale.cause = "the clock of that host, or of this one, is wrong";
  } else if (rules.now - *time > *rules.maxAgeSeconds) {
    stale.message =
        fmt::format("the result is from {}, {} ago; --max_age allows {}", formatDateAndTime(*time),
                    formatAge(rules.now - *time), formatAge(*rules.maxAgeSeconds));
  } else {
    return;
  }
  judgement.findings.push_back(std::move(stale));
}

}  // namespace clgauge
