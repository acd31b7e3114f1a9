#include "render/comparison_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/text.hpp"
#include "render/escape.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

enum Column { kName, kBefore, kAfter, kUnit, kChange, kInterval, kVerdict, kColumns };
using Cells = std::array<std::string, kColumns>;
using Widths = std::array<std::size_t, kColumns>;

Cells headings() { return {"row", "base", "new", "unit", "change", "interval, %", "verdict"}; }

std::string percent(double change, double threshold) {
  const double value = 100 * change;
  if (value >= 1e5) return ">99999";
  const bool fine = std::abs(value) < 10 && threshold < 0.02;
  return fmt::format("{:+.{}f}", value, std::abs(value) >= 100 ? 0 : fine ? 2 : 1);
}

Cells cellsOf(const RowComparison& row, double threshold) {
  Cells cells;
  cells[kName] = printable(briefName(row.name));
  if (row.before) cells[kBefore] = formatFigure(*row.before);
  if (row.after) cells[kAfter] = formatFigure(*row.after);
  if (row.before || row.after) cells[kUnit] = row.unit.name;
  if (row.change) cells[kChange] = percent(*row.change, threshold) + "%";
  if (row.interval) {
    cells[kInterval] = fmt::format("[{}, {}]", percent(row.interval->low, threshold),
                                   percent(row.interval->high, threshold));
  }
  cells[kVerdict] = nameOf(row.verdict);
  return cells;
}

// A gate that decided nothing has not shown that all is well.
std::string_view outcomeOf(const Comparison& comparison) {
  if (!comparison.passes()) return "Failed";
  return comparison.decided() > 0 ? "Passed" : "Undecided";
}

std::string countsOf(const Comparison& comparison) {
  std::vector<std::string> counts;
  for (const RowVerdict verdict : kVerdicts) {
    const std::size_t count = comparison.count(verdict);
    if (count > 0) counts.push_back(fmt::format("{} {}", count, nameOf(verdict)));
  }
  return fmt::format("{}", fmt::join(counts, ", "));
}

std::string coverageOf(const Comparison& comparison) {
  const std::size_t total = comparison.rows.size();
  const auto share = [&](std::size_t count, const char* what) {
    return fmt::format("{} of {} {} {}", count, total, total == 1 ? "row" : "rows", what);
  };
  const std::string decided = share(comparison.decided(), "decided");
  if (comparison.compared() == total) return decided;
  return share(comparison.compared(), "compared") + ", " + decided;
}

std::string summaryOf(const Comparison& comparison) {
  return fmt::format("{}: {}; {}", outcomeOf(comparison), countsOf(comparison),
                     coverageOf(comparison));
}

// Scripts read the last line, so the counts move off it where it would be too long.
std::string lastLinesOf(const Comparison& comparison, const Style& style) {
  const std::string summary = summaryOf(comparison);
  if (columnsOf(summary) <= style.columns) return style.bold(summary) + '\n';
  return style.paragraph(countsOf(comparison)) +
         style.bold(fmt::format("{}: {}", outcomeOf(comparison), coverageOf(comparison))) + '\n';
}

// By verdict, and among regressions and gains the largest first.
std::vector<RowComparison> byImportance(std::vector<RowComparison> rows) {
  const auto rank = [](const RowComparison& row) {
    const bool moved = row.verdict == RowVerdict::Regressed || row.verdict == RowVerdict::Improved;
    return std::pair(row.verdict, moved ? -std::abs(std::log1p(row.change.value_or(0))) : 0);
  };
  std::stable_sort(rows.begin(), rows.end(),
                   [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return rows;
}

std::string methodOf(const Comparison& comparison) {
  const std::string runs =
      comparison.rules.paired
          ? fmt::format("Pairs of runs: {}", comparison.runsBefore)
          : fmt::format("Runs: {} base, {} new", comparison.runsBefore, comparison.runsAfter);
  std::string method =
      fmt::format("{}. Threshold: {:g}%. Confidence: {:g}% for all intervals together.", runs,
                  100 * comparison.rules.threshold, 100 * kConfidence);
  if (comparison.count(RowVerdict::Inconclusive) > 0) {
    method += " An inconclusive row may or may not be past the threshold; more runs would tell.";
  }
  return method;
}

bool isBad(RowVerdict verdict) { return ComparisonRules().fails(verdict); }

std::string painted(std::string_view text, RowVerdict verdict, const Style& style) {
  if (isBad(verdict)) return style.red(text);
  if (verdict == RowVerdict::Improved) return style.green(text);
  return verdict == RowVerdict::Inconclusive ? style.yellow(text) : std::string(text);
}

// Lays rows out within the console: first the gaps give way, then long names get their own line.
class TextTable {
 public:
  TextTable(const std::vector<Cells>& rows, const Style& style) : style_(style) {
    for (const Cells& cells : rows) {
      for (std::size_t i = 0; i < kColumns; ++i) {
        widths_[i] = std::max(widths_[i], columnsOf(cells[i]));
      }
    }
    const std::size_t figures = std::accumulate(widths_.begin() + 1, widths_.end(), std::size_t{0});
    if (widths_[kName] + figures + gap_ * (kColumns - 1) > style.columns) gap_ = 1;
    const std::size_t taken = std::min(figures + gap_ * (kColumns - 1), style.columns);
    widths_[kName] = std::min(widths_[kName], style.columns - taken);
  }

  // All but the verdict, which may be painted.
  std::string start(const Cells& cells) const {
    const std::size_t nameColumns = columnsOf(cells[kName]);
    std::string line = nameColumns > widths_[kName]
                           ? style_.paragraph(cells[kName]) + std::string(widths_[kName], ' ')
                           : cells[kName] + std::string(widths_[kName] - nameColumns, ' ');
    for (std::size_t i = kBefore; i < kVerdict; ++i) {
      line.append(gap_, ' ');
      line += i == kUnit ? fmt::format("{:<{}}", cells[i], widths_[i])
                         : fmt::format("{:>{}}", cells[i], widths_[i]);
    }
    return line.append(gap_, ' ');
  }

 private:
  Style style_;
  Widths widths_{};
  std::size_t gap_ = 2;
};

std::string contextText(const Comparison& comparison, const Style& style) {
  if (comparison.context.empty()) return "Nothing differs in the context.\n";
  std::string text = style.bold("What differs in the context") + '\n';
  for (const ContextChange& change : comparison.context) {
    const std::string line = fmt::format("{}: {} -> {}", change.key, change.before, change.after);
    if (columnsOf(line) + 2 <= style.columns) {
      text += style.paragraph(line, 2);
    } else {
      text += style.paragraph(change.key + ":", 2) + style.paragraph("base: " + change.before, 4) +
              style.paragraph("new:  " + change.after, 4);
    }
  }
  return text;
}

std::string markdownTable(const std::vector<RowComparison>& rows, double threshold) {
  std::string table = fmt::format("\n| {} | notes |\n|---|--:|--:|---|--:|--:|---|---|\n",
                                  fmt::join(headings(), " | "));
  for (const RowComparison& row : rows) {
    Cells cells = cellsOf(row, threshold);
    cells[kName] = escapeMarkdown(cells[kName]);
    if (isBad(row.verdict)) cells[kVerdict] = fmt::format("**{}**", cells[kVerdict]);
    table += fmt::format("| {} | {} |\n", fmt::join(cells, " | "),
                         escapeMarkdown(fmt::format("{}", fmt::join(row.notes, "; "))));
  }
  return table;
}

bool isFolded(const RowComparison& row, const ComparisonRules& rules) {
  if (row.verdict == RowVerdict::Unpaired) return !rules.unpairedFails && row.notes.empty();
  return row.verdict == RowVerdict::Unchanged;
}

std::string contextMarkdown(const Comparison& comparison) {
  if (comparison.context.empty()) return "\nNothing differs in the context.\n";
  std::string table = "\n| what differs | base | new |\n|---|---|---|\n";
  for (const ContextChange& change : comparison.context) {
    table += fmt::format("| {} | {} | {} |\n", escapeMarkdown(change.key),
                         escapeMarkdown(change.before), escapeMarkdown(change.after));
  }
  return table;
}

}  // namespace

std::string comparisonText(const Comparison& comparison, const Style& style) {
  std::string text = contextText(comparison, style);
  for (const auto& note : comparison.notes) text += '\n' + style.paragraph(note);

  const auto rows = byImportance(comparison.rows);
  std::vector<Cells> cells = {headings()};
  for (const RowComparison& row : rows) cells.push_back(cellsOf(row, comparison.rules.threshold));
  const TextTable table(cells, style);
  text += '\n' + style.bold(table.start(cells.front()) + cells.front()[kVerdict]) + '\n';
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const RowComparison& row = rows[i];
    text += table.start(cells[i + 1]) + painted(nameOf(row.verdict), row.verdict, style) + '\n';
    for (const auto& note : row.notes) text += style.paragraph(note, 4);
  }
  return text + '\n' + style.paragraph(methodOf(comparison)) + lastLinesOf(comparison, style);
}

std::string comparisonMarkdown(const Comparison& comparison) {
  std::vector<RowComparison> shown;
  std::vector<RowComparison> folded;
  for (const RowComparison& row : byImportance(comparison.rows)) {
    (isFolded(row, comparison.rules) ? folded : shown).push_back(row);
  }
  std::string text = fmt::format("### {}\n", summaryOf(comparison));
  if (!shown.empty()) text += markdownTable(shown, comparison.rules.threshold);
  if (!folded.empty()) {
    text +=
        fmt::format("\n<details><summary>{}</summary>\n{}\n</details>\n",
                    countsOf({.rows = folded}), markdownTable(folded, comparison.rules.threshold));
  }
  text += contextMarkdown(comparison);
  for (const auto& note : comparison.notes) text += fmt::format("\n> {}\n", escapeMarkdown(note));
  return fmt::format("{}\n{}\n", text, methodOf(comparison));
}

std::string verdictText(const RowComparison& row, double threshold) {
  const Cells cells = cellsOf(row, threshold);
  if (!row.change) return cells[kVerdict];
  return fmt::format("{}: {} to {} {}, {}{}{}", cells[kVerdict], cells[kBefore], cells[kAfter],
                     cells[kUnit], cells[kChange], row.interval ? ", within " : "",
                     cells[kInterval]);
}

}  // namespace clgauge
