#include "render/run_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/check/check.hpp"
#include "analysis/figures/shares.hpp"
#include "analysis/verdict/run_verdict.hpp"
#include "common/text.hpp"
#include "render/instruction_text.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostListed = 5;

CheckReport checked(const std::vector<const Result*>& results) {
  Check check({.needsAJudgedFigure = false});
  for (const Result* result : results) check.add(*result, "");
  return check.report();
}

std::string ratiosOf(const Result& result, const Style& style) {
  std::string text;
  for (const Share& share : sharesOf(result)) {
    text += style.paragraph(
        fmt::format("{} is {:.1f}% of {}", share.key, 100 * share.fraction, share.of), 2);
  }
  return text.empty() ? "" : fmt::format("\n{}\n{}", style.bold("Ratios"), text);
}

std::string peakSourcesOf(const Result& result, const Style& style) {
  constexpr std::size_t kSourceColumn = 21;
  std::set<std::string> seen;
  std::string text;
  for (const Headline& headline : headlinesToShow(result)) {
    if (!headline.peak || headline.peak->source.empty()) continue;
    const std::string line = style.beside(
        fmt::format("  {:>9} {}", formatFigure(headline.peak->value), headline.unit.name),
        headline.peak->source, kSourceColumn);
    if (seen.insert(line).second) text += line;
  }
  return text.empty() ? "" : fmt::format("\n{}\n{}", style.bold("Where the peaks come from"), text);
}

std::string findingsOf(const CheckReport& report, const Style& style) {
  std::string text;
  std::set<std::string> said;
  for (std::size_t index = 0; index < std::min(kMostListed, report.findings.size()); ++index) {
    const Finding& finding = report.findings[index];
    text += style.red(style.beside("!", finding.message, 2));
    for (const std::string& advice : adviceOn(finding)) {
      if (said.insert(advice).second) text += style.paragraph(advice, 4);
    }
  }
  if (report.findings.size() <= kMostListed) return text;
  return text + style.red(style.beside(
                    "!", fmt::format("and {} more", report.findings.size() - kMostListed), 2));
}

// The run's warnings have scrolled away by now. Those that become findings are left out.
std::vector<std::string> warningsOf(const Result& result) {
  std::vector<std::string> warnings;
  for (const auto& [code, text] : result.warnings) {
    if (code != WarningCode::RefusedMemory && code != WarningCode::EndedEarly)
      warnings.push_back(text);
  }
  if (const std::size_t count = warnings.size(); count > kMostListed) {
    warnings.resize(kMostListed);
    warnings.push_back(fmt::format("and {} more warnings, on standard error", count - kMostListed));
  }
  return warnings;
}

std::string notesOf(const Result& result, const CheckReport& report, const Style& style) {
  std::string text;
  for (const std::string& warning : warningsOf(result)) {
    text += style.yellow(style.beside("-", warning, 2));
  }
  for (const std::string& note : report.notes) text += style.yellow(style.beside("-", note, 2));
  const auto headlines = headlinesToShow(result);
  if (std::any_of(headlines.begin(), headlines.end(), [](const Headline& headline) {
        return headline.peak && headline.peak->kind == PeakKind::Estimated;
      })) {
    text += style.beside("-", "a peak marked ~ is an estimate, so its pass mark is lower", 2);
  }
  return text;
}

// A run that did what it was asked to is no failure, but a slow card must not read as a pass.
std::string conclusionOf(const Result& result, const CheckReport& report, const Style& style) {
  const Verdict verdict = verdictOfRun(result);
  if (verdict.outcome() != Outcome::Passed)
    return style.bold(style.red(style.paragraph(verdict.line())));
  if (!report.passed()) {
    return style.bold(style.red(style.paragraph(
        fmt::format("NOT READY: {}, but `check` fails this run for {}, marked ! above.",
                    verdict.reason(), counted(report.findings.size(), "finding")))));
  }
  const std::size_t judged = report.judged.againstPeaks;
  const std::string basis =
      judged == 0   ? "but no figure could be held against a peak"
      : judged == 1 ? "and 1 figure is near enough to its peak"
                    : fmt::format("and {} figures are near enough to their peaks", judged);
  const std::string text = style.paragraph(
      fmt::format("{}: {}, {}.", wordFor(verdict.outcome()), verdict.reason(), basis));
  return style.bold(judged == 0 ? text : style.green(text));
}

// Scripts read this line, so it stays the last, and is never wrapped.
std::string tallyOf(const Result& result, const Style& style) {
  const auto failed = static_cast<std::size_t>(
      std::count_if(result.omitted.begin(), result.omitted.end(),
                    [](const Omission& row) { return row.status == OmissionStatus::Failed; }));
  const std::string text = fmt::format("Rows: {} verified, {} unsupported, {} failed.{}\n",
                                       result.rows.size(), result.omitted.size() - failed, failed,
                                       result.complete ? "" : " The run did not finish.");
  return failed > 0 ? style.red(text) : text;
}

}  // namespace

std::string runDetails(const Result& result, const Style& style) {
  return instructionsForConsole(result, style) + ratiosOf(result, style) +
         peakSourcesOf(result, style);
}

std::string runSummary(const Result& result, const Titles& titles, const Style& console) {
  const Style style = console.within(kScreenColumns);
  const CheckReport report = checked({&result});
  const std::string title = fmt::format("Summary: {} ({}, driver {})", result.fact("device_name"),
                                        result.fact("device_type"), result.fact("driver_version"));
  const std::string attention = findingsOf(report, style) + notesOf(result, report, style);
  return fmt::format("\n{}{}\n{}{}{}{}", style.bold(style.paragraph(title)),
                     headlineTable(result, report, titles, style), attention,
                     attention.empty() ? "" : "\n", conclusionOf(result, report, style),
                     tallyOf(result, style));
}

std::string devicesSummary(const std::vector<const Result*>& results, const Style& console) {
  constexpr std::size_t kNameColumn = 8;
  const Style style = console.within(kScreenColumns);
  const CheckReport report = checked(results);
  std::string text = style.bold(fmt::format("All {} devices\n", results.size()));
  for (std::size_t origin = 0; origin < results.size(); ++origin) {
    bool passed = true;
    std::string outliers;  // which no device's own summary can know of
    for (const Finding& finding : report.findings) {
      if (finding.origin != origin) continue;
      passed = false;
      if (finding.kind == FindingKind::Outlier)
        outliers += style.paragraph(finding.message, kNameColumn + 2);
    }
    const Origin& device = report.origins[origin];
    const std::string line =
        style.beside(passed ? "  PASS" : "  FAIL",
                     fmt::format("{}  {}", device.selector, device.device), kNameColumn);
    text += (passed ? style.green(line) : style.red(line)) + outliers;
  }
  return text;
}

}  // namespace clgauge
