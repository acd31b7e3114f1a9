#include "render/comparison_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "render/application_text.hpp"
#include "render/escape.hpp"
#include "render/table.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

std::string percentOfChange(double change, double threshold) {
  const double value = 100 * change;
  if (value >= 1e5) return ">99999";
  const bool fine = std::abs(value) < 10 && threshold < 0.02;
  return fmt::format("{:+.{}f}", value, std::abs(value) >= 100 ? 0 : fine ? 2 : 1);
}

std::string changeText(const RowComparison& row) {
  return row.change ? percentOfChange(*row.change, row.threshold) + "%" : "";
}

std::string intervalText(const RowComparison& row) {
  if (!row.interval) return "";
  return fmt::format("[{}, {}]", percentOfChange(row.interval->low, row.threshold),
                     percentOfChange(row.interval->high, row.threshold));
}

// Both sides take the prefix that fits the larger.
Prefixed largerFigureOf(const RowComparison& row) {
  return withFittingPrefix(std::max(row.before, row.after).value_or(0), row.unit);
}

std::string figureText(const std::optional<double>& figure, const RowComparison& row) {
  if (!figure) return "";
  const double larger = *std::max(row.before, row.after);
  return formatFigure(larger > 0 ? *figure * (largerFigureOf(row).value / larger) : *figure);
}

// By verdict, and among regressions and gains the largest first.
Table tableOfRows(std::vector<RowComparison> rows, const ComparisonRules& rules) {
  std::ranges::stable_sort(rows, {}, [](const RowComparison& row) {
    const bool moved = row.verdict == RowVerdict::Regressed || row.verdict == RowVerdict::Improved;
    return std::tuple(row.verdict, !row.open, !row.isLessAccurate(),
                      moved ? -std::abs(std::log1p(row.change.value_or(0))) : 0);
  });
  using enum Table::Align;
  Table table{{{"row", Left, Table::Fit::Above},
               {"base", Right},
               {"new", Right},
               {"unit"},
               {"change", Right},
               {"interval, %", Right},
               {"verdict"}}};
  for (const RowComparison& row : rows) {
    table.add({briefName(row.name),
               figureText(row.before, row),
               figureText(row.after, row),
               row.before || row.after ? largerFigureOf(row).unit : "",
               changeText(row),
               intervalText(row),
               {std::string(nameOf(row.verdict)), toneOf(row, rules)}},
              notesOf(row));
  }
  return table;
}

std::string methodOf(const Comparison& comparison) {
  const std::string runs =
      comparison.rules.paired
          ? fmt::format("Pairs of runs: {}", comparison.runsBefore)
          : fmt::format("Runs: {} base, {} new", comparison.runsBefore, comparison.runsAfter);
  std::string method =
      fmt::format("{}. Threshold: {}. Confidence: {:g}% for all intervals together.", runs,
                  comparison.rules.thresholds.text(), 100 * kConfidence);
  if (comparison.count(RowVerdict::Inconclusive) > 0) {
    method += " An inconclusive row may or may not be past the threshold; more runs would tell.";
  }
  return method;
}

constexpr std::string_view kSameContext = "Nothing differs in the context.\n";

}  // namespace

std::string comparisonText(const Comparison& comparison, const Style& style) {
  std::string text = comparison.context.empty() ? std::string(kSameContext)
                                                : style.bold("What differs in the context\n");
  for (const ContextChange& change : comparison.context) {
    text += style.paragraph(describe(change), 2);
  }
  for (const auto& note : comparison.notes) text += '\n' + style.paragraph(note);
  // Scripts read the last line, so it is never wrapped.
  return fmt::format(
      "{}\n{}\n{}{}{}\n", text, tableOfRows(comparison.rows, comparison.rules).text(style),
      applicationsText(comparison.applications, style), style.paragraph(methodOf(comparison)),

      style.bold(comparison.verdict().line()));
}

std::string comparisonMarkdown(const Comparison& comparison) {
  const ComparisonRules& rules = comparison.rules;
  std::vector<RowComparison> shown;
  std::vector<RowComparison> folded;
  for (const RowComparison& row : comparison.rows) {
    const bool isNews = toneOf(row, rules) != Tone::Plain ||
                        (row.verdict == RowVerdict::Unpaired && !row.notes.empty());
    (isNews ? shown : folded).push_back(row);
  }
  std::string text = fmt::format("### {}\n{}", escapeMarkdown(comparison.verdict().line()),
                                 tableOfRows(shown, rules).markdown());
  for (const auto& application : comparison.applications) {
    text += fmt::format("\n{}\n", escapeMarkdown(sentenceOf(application)));
  }
  if (!folded.empty()) {
    text += fmt::format("\n<details><summary>{}</summary>\n{}\n</details>\n",
                        Comparison{.rows = folded}.counts(), tableOfRows(folded, rules).markdown());
  }
  Table context{{{"what differs"}, {"base"}, {"new"}}};
  for (const auto& [key, before, after] : comparison.context) context.add({key, before, after});
  text += context.lines.empty() ? fmt::format("\n{}", kSameContext) : context.markdown();
  for (const auto& note : comparison.notes) text += fmt::format("\n> {}\n", escapeMarkdown(note));
  return fmt::format("{}\n{}\n", text, escapeMarkdown(methodOf(comparison)));
}

Tone toneOf(const RowComparison& row, const ComparisonRules& rules) {
  if (rules.fails(row.verdict)) return Tone::Bad;
  if (row.isLessAccurate()) return Tone::Warning;
  if (row.verdict == RowVerdict::Improved) return Tone::Good;
  return row.open || row.verdict == RowVerdict::Inconclusive ? Tone::Warning : Tone::Plain;
}

std::vector<std::string> sentencesOnCode(const RowComparison& row) {
  // A row that one side could not run has its reason already.
  if (!row.code || !row.changed() || (!row.change && !row.code->same)) return {};
  return row.code->summary();
}

std::vector<std::string> notesOf(const RowComparison& row) {
  std::vector<std::string> notes = row.notes;
  for (std::string& sentence : sentencesOnCode(row)) notes.push_back(std::move(sentence));
  return notes;
}

std::string verdictText(const RowComparison& row) {
  if (!row.change) return std::string(nameOf(row.verdict));
  return fmt::format("{}: {} to {} {}, {}{}{}", nameOf(row.verdict), figureText(row.before, row),
                     figureText(row.after, row), largerFigureOf(row).unit, changeText(row),
                     row.interval ? ", within " : "", intervalText(row));
}

}  // namespace clgauge
