#include "render/run_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/check/check.hpp"
#include "analysis/figures/shares.hpp"
#include "common/text.hpp"
#include "render/instruction_text.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostListed = 5;

CheckReport checked(const std::vector<const Result*>& results) {
  Check check({});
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

// The run's warnings have scrolled away by now. Those that a finding quotes are left out.
std::vector<std::string> warningsOf(const Result& result, const CheckReport& report) {
  constexpr std::string_view kBetween = " | ";
  const std::string all = result.fact("warnings");
  std::vector<std::string> warnings;
  for (std::size_t start = 0, end = 0; start < all.size(); start = end + kBetween.size()) {
    end = std::min(all.find(kBetween, start), all.size());
    const std::string warning = all.substr(start, end - start);
    const auto quotes = [&](const Finding& finding) {
      return finding.cause == warning || warning.starts_with(finding.message);
    };
    if (std::none_of(report.findings.begin(), report.findings.end(), quotes)) {
      warnings.push_back(warning);
    }
  }
  if (const std::size_t count = warnings.size(); count > kMostListed) {
    warnings.resize(kMostListed);
    warnings.push_back(fmt::format("and {} more warnings, on standard error", count - kMostListed));
  }
  return warnings;
}

std::string notesOf(const Result& result, const CheckReport& report, const Style& style) {
  std::string text;
  for (const std::string& warning : warningsOf(result, report)) {
    text += style.yellow(style.beside("-", warning, 2));
  }
  bool anyWithoutPeak = false;
  for (const std::string& note : report.notes) {
    // The table has named those figures.
    anyWithoutPeak = anyWithoutPeak || note.starts_with(kNoPeakNote);
    if (!note.starts_with(kNoPeakNote)) text += style.yellow(style.beside("-", note, 2));
  }
  const auto headlines = headlinesToShow(result);
  if (std::any_of(headlines.begin(), headlines.end(), [](const Headline& headline) {
        return headline.peak && headline.peak->kind == PeakKind::Estimated;
      })) {
    text += style.beside("-", "a peak marked ~ is an estimate, so its pass mark is lower", 2);
  }
  if (anyWithoutPeak) {
    text +=
        style.beside("-", "a figure with no known peak is not judged; --spec=FILE gives peaks", 2);
  }
  return text;
}

std::string verdictOf(const CheckReport& report, const Style& style) {
  if (!report.passed()) {
    const std::size_t count = report.findings.size();
    return style.bold(style.red(style.paragraph(
        fmt::format("FAIL: {} {}, marked ! above.", count, count == 1 ? "finding" : "findings"))));
  }
  const std::size_t judged = report.judged.againstPeaks;
  const std::string basis =
      judged == 0   ? "but no figure could be held against a peak"
      : judged == 1 ? "and 1 figure is near enough to its peak"
                    : fmt::format("and {} figures are near enough to their peaks", judged);
  const std::string text = style.paragraph(fmt::format("PASS: every result is right, {}.", basis));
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
                     attention.empty() ? "" : "\n", verdictOf(report, style),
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
