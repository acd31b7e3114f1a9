#include "render/report/changes_picture.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "render/comparison_output.hpp"
#include "render/html/bars.hpp"
#include "render/html/page.hpp"
#include "render/report/code_picture.hpp"
#include "render/report/wording.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostChangesShown = 8;
constexpr std::size_t kMostFolded = 100;

using Rows = std::vector<const RowComparison*>;

// The logarithm of how many times as fast a change makes the row. A fall of 100% has none.
double gainOf(double change, const Unit& unit) {
  const double logRatio = std::log1p(std::clamp(change, -0.999999, 1e6));
  return unit.higherIsBetter() ? logRatio : -logRatio;
}

double sizeOf(const RowComparison& row) {
  return std::abs(gainOf(row.change.value_or(0), row.unit));
}

// The rows that moved, or where few did, those that came nearest. The first are a fair choice: one
// metric's many rows, or many losses, must not push the rest out of sight.
Rows notableRows(const Comparison& comparison) {
  Rows rows;
  for (const RowComparison& row : comparison.rows) {
    if (row.verdict != RowVerdict::Unpaired) rows.push_back(&row);
  }
  const auto isGraver = [](const RowComparison* one, const RowComparison* other) {
    return std::pair(one->verdict, -sizeOf(*one)) < std::pair(other->verdict, -sizeOf(*other));
  };
  std::ranges::stable_sort(rows, isGraver);
  const std::size_t moved = comparison.decided() - comparison.count(RowVerdict::Unchanged);
  rows.resize(std::min(rows.size(), std::max(moved, kMostChangesShown)));

  // A row's turn is how many graver ones share its verdict and metric, and then its verdict.
  std::map<const RowComparison*, std::pair<std::size_t, std::size_t>> turns;
  std::map<std::pair<RowVerdict, std::string>, std::size_t> ofMetric;
  std::map<std::pair<RowVerdict, std::size_t>, std::size_t> ofRound;
  for (const RowComparison* row : rows) {
    const std::size_t round = ofMetric[{row->verdict, RowName::parse(row->name).metric}]++;
    turns[row] = {round, ofRound[{row->verdict, round}]++};
  }
  std::ranges::stable_sort(rows, {}, [&](const RowComparison* row) { return turns.at(row); });
  const auto fold = rows.begin() + std::min<std::ptrdiff_t>(std::ssize(rows), kMostChangesShown);
  std::stable_sort(rows.begin(), fold, isGraver);
  std::stable_sort(fold, rows.end(), isGraver);
  rows.resize(std::min(rows.size(), kMostChangesShown + kMostFolded));
  return rows;
}

Line lineOf(const RowComparison& row, double threshold, double reach) {
  const Tone tone = toneOf(row, {});
  std::string word(nameOf(row.verdict));
  if (row.verdict == RowVerdict::Regressed) word = "slower";
  if (row.verdict == RowVerdict::Improved) word = "faster";
  const Html verdict = tag(word, tone);
  const Html notes = html("{}", fmt::to_string(fmt::join(notesOf(row), "; ")));
  if (!row.change || !row.before || !row.after) {
    return {keyOf(row.name), html("<small>{}</small>", notes), {}, verdict};
  }
  const Interval interval = row.interval.value_or(Interval{*row.change, *row.change});
  const double factor = std::exp(sizeOf(row));
  return {
      keyOf(row.name),
      changeBar({gainOf(*row.change, row.unit), gainOf(interval.low, row.unit),
                 gainOf(interval.high, row.unit), std::log1p(threshold)},
                reach, tone),
      html("{}", factor >= 2 ? multiple(factor) : percentChange(1, 1 + *row.change)),
      html("{} {} → {}", verdict, quantity(*row.before, row.unit), quantity(*row.after, row.unit)),
      notes};
}

Html restOf(const Comparison& comparison) {
  std::vector<std::string> counts;
  for (const auto& [verdict, words] : {std::pair(RowVerdict::Unchanged, "unchanged"),
                                       {RowVerdict::Inconclusive, "inconclusive"},
                                       {RowVerdict::Unpaired, "measured on one side only"}}) {
    const std::size_t count = comparison.count(verdict);
    if (count == 0) continue;
    const std::string subject = counts.empty() ? counted(count, "row") : std::to_string(count);
    counts.push_back(fmt::format("{} {} {}", subject, count == 1 ? "is" : "are", words));
  }
  return counts.empty() ? Html() : html("{}. ", listed(counts));
}

}  // namespace

Html changesPicture(const Comparison& comparison) {
  const Rows rows = notableRows(comparison);
  const double threshold = comparison.rules.thresholds.general();
  double reach = 3 * threshold;
  for (const RowComparison* row : rows) reach = std::max(reach, 1.1 * sizeOf(*row));
  std::vector<Line> first;
  std::vector<Line> rest;
  for (const RowComparison* row : rows) {
    (first.size() < kMostChangesShown ? first : rest).push_back(lineOf(*row, threshold, reach));
  }
  const Html picture =
      draw(first) +
      html(
          "<p><small>{}Bars are on a log scale, with slower to the left. The pale "
          "band is {:g}% each way, and a whisker is the confidence interval.</small></p>",
          restOf(comparison), 100 * threshold);
  return picture + fold(html("{} more", rest.size()), draw(rest));
}

Html codeOfChanges(const Comparison& comparison) {
  Html folds;
  for (const RowComparison* row : notableRows(comparison)) {
    if (row->code && row->changed()) folds += fold(keyOf(row->name), codePicture(*row->code));
  }
  return folds;
}

}  // namespace clgauge
