#include "lockstep/bisection.hpp"

#include <algorithm>
#include <set>

namespace clgauge {
namespace {

bool isBad(RowVerdict verdict) { return ComparisonRules().fails(verdict); }

// Also true of a row that is inconclusive only as to whether it gained.
bool rulesOutALoss(const RowComparison& row) {
  if (!row.interval) return false;
  return row.unit.higherIsBetter() ? row.interval->low >= -row.threshold
                                   : row.interval->high <= row.threshold;
}

struct Search {
  Culprit culprit;
  std::set<std::size_t> undecided;

  // The middle one of the values that are still in question.
  std::optional<std::size_t> next() const {
    std::vector<std::size_t> untried;
    for (std::size_t place = culprit.lastGood + 1; place < culprit.firstBad; ++place) {
      if (!undecided.contains(place)) untried.push_back(place);
    }
    if (untried.empty()) return std::nullopt;
    return untried[untried.size() / 2];
  }

  void learn(std::size_t place, const Comparison& comparison) {
    const auto row =
        std::find_if(comparison.rows.begin(), comparison.rows.end(),
                     [&](const RowComparison& other) { return other.name == culprit.row.name; });
    const RowVerdict verdict = row == comparison.rows.end() ? RowVerdict::Unpaired : row->verdict;
    if (isBad(verdict)) {
      culprit = {culprit.lastGood, place, *row, comparison.context};
    } else if (verdict != RowVerdict::Unpaired && rulesOutALoss(*row)) {
      culprit.lastGood = place;
    } else {
      undecided.insert(place);
    }
  }
};

}  // namespace

Bisection bisect(std::string varied, std::vector<std::string> values,
                 const CompareWithOldest& compare) {
  const std::size_t newest = values.size() - 1;
  Bisection bisection{std::move(varied), std::move(values), compare(newest, {})};
  std::vector<Search> searches;
  for (const RowComparison& row : bisection.ends.rows) {
    if (isBad(row.verdict)) searches.push_back({{0, newest, row, bisection.ends.context}});
  }
  for (const Search& leader : searches) {
    while (const auto place = leader.next()) {
      std::vector<Search*> sharing;
      std::vector<std::string> rows;
      for (Search& search : searches) {
        if (search.next() != place) continue;
        sharing.push_back(&search);
        rows.push_back(search.culprit.row.name);
      }
      const Comparison comparison = compare(*place, rows);
      for (Search* search : sharing) search->learn(*place, comparison);
    }
    bisection.culprits.push_back(leader.culprit);
  }
  return bisection;
}

}  // namespace clgauge
