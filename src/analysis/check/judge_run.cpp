#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "analysis/check/judges.hpp"
#include "analysis/verdict/run_verdict.hpp"
#include "common/timestamp.hpp"

namespace clgauge {
namespace {

// "gmem_readbw/width:1 and 2 more"
std::string firstAndRest(std::string_view first, std::size_t count) {
  return std::string(briefName(first)) + (count > 1 ? fmt::format(" and {} more", count - 1) : "");
}

Finding failedAllocation(const std::string& metric, const std::string& message) {
  return {.kind = FindingKind::Unchecked,
          .metric = metric,
          .message = message,
          .cause = "another process holds the device's memory",
          .nextStep = "measure again while nothing else uses the device"};
}

// A curve that only lacks its largest sizes still has figures to judge.
bool hasAFigure(const Result& result, const CheckRules& rules, const std::string& key) {
  if (result.findHeadline(key) != nullptr) return true;
  if (rules.metricsWithHeadline.contains(RowName::parse(key).metric)) return false;
  return std::ranges::any_of(
      result.rows, [&](const Row& row) { return RowName::parse(row.name).summaryKey() == key; });
}

void judgeOmissions(const Result& result, const CheckRules& rules, Judgement& judgement) {
  std::map<std::pair<ReasonCode, std::string>, std::vector<const Omission*>> alike;
  for (const Omission& omission : result.omitted) {
    const std::string key = RowName::parse(omission.name).summaryKey();
    if (omission.code == ReasonCode::NotTried) {
      alike[{omission.code, ""}].push_back(&omission);
    } else if (omission.status == OmissionStatus::Failed) {
      judgement.findings.push_back(
          {.kind = FindingKind::Failed,
           .metric = key,
           .message = fmt::format("{}: {}", briefName(omission.name), omission.reason),
           .row = omission.name});
    } else {
      alike[{omission.code, key}].push_back(&omission);
    }
  }
  for (const auto& [group, rows] : alike) {
    const auto& [code, key] = group;
    const std::string message =
        fmt::format("{} could not be measured: {}", firstAndRest(rows.front()->name, rows.size()),
                    rows.front()->reason);
    if (code == ReasonCode::NotTried) {
      judgement.findings.push_back({.kind = FindingKind::Failed, .message = message});
    } else if (code == ReasonCode::RefusedMemory) {
      judgement.findings.push_back(failedAllocation(key, message));
    } else if (code == ReasonCode::OverMemoryCap && !hasAFigure(result, rules, key)) {
      judgement.findings.push_back({.kind = FindingKind::Unchecked,
                                    .metric = key,
                                    .message = message,
                                    .nextStep = "measure again with a larger --max_memory"});
    }
  }
}

void judgeCompleteness(const Result& result, Judgement& judgement) {
  Finding finding{.kind = FindingKind::Incomplete};
  if (!result.complete) {
    finding.message = "the run did not finish";
    for (const Warning& warning : result.warnings) {
      if (warning.code == WarningCode::EndedEarly) finding.cause = warning.text;
    }
  } else if (const auto missing = rowsUnaccountedFor(result); !missing.empty()) {
    finding.message = fmt::format("the run was asked for {}, which the file says nothing of",
                                  firstAndRest(missing.front(), missing.size()));
  } else if (result.rows.empty() && result.summary.empty() && !result.anyRowFailed()) {
    finding.message = "the run measured nothing";
  } else {
    return;
  }
  judgement.findings.push_back(std::move(finding));
}

void judgeMemoryCoverage(const Result& result, Judgement& judgement) {
  constexpr double kEnough = 0.75;
  for (const Row& row : result.rows) {
    const auto covered = row.counters.find("memory_covered");
    const auto testable = row.counters.find("memory_testable");
    const double needed = kEnough * (testable == row.counters.end() ? 1 : testable->second.front());
    if (covered == row.counters.end() || covered->second.front() >= needed) continue;
    judgement.findings.push_back(
        {.kind = FindingKind::Unchecked,
         .metric = RowName::parse(row.name).summaryKey(),
         .message = fmt::format(
             "the memory test covered only {:.1f}% of the device's memory; it needs {:.0f}%",
             100 * covered->second.front(), 100 * needed),
         .nextStep = "measure again without --max_memory, while nothing else uses the device"});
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

void judgeRun(const Result& result, const CheckRules& rules, Judgement& judgement) {
  auto& findings = judgement.findings;
  judgement.judged.verifiedRows = result.rows.size();
  judgeOmissions(result, rules, judgement);
  judgeCompleteness(result, judgement);
  judgeMemoryCoverage(result, judgement);
  // A row that can shrink is measured in what memory is left, and the run warns of it.
  const auto shrunk =
      std::ranges::find(result.warnings, WarningCode::RefusedMemory, &Warning::code);
  if (shrunk != result.warnings.end()) findings.push_back(failedAllocation("", shrunk->text));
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
