#include "lockstep/bisection.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <set>

namespace clgauge {
namespace {

bool isWrong(const RowComparison& row) {
  return row.verdict == RowVerdict::Lost || row.verdict == RowVerdict::Failed;
}

bool isBad(const RowComparison& row) {
  return isWrong(row) || row.verdict == RowVerdict::Regressed;
}

bool isLoss(const RowComparison& row, double change) {
  return row.unit.higherIsBetter() ? change < -row.threshold : change > row.threshold;
}

// Also true of a row that is inconclusive only as to whether it gained.
bool rulesOutALoss(const RowComparison& row) {
  return row.interval && !isLoss(row, row.interval->low) && !isLoss(row, row.interval->high);
}

// One row at one value, against an earlier value.
struct Step {
  RowComparison row;
  std::vector<ContextChange> context;
};

// For the first value after `base` at which a row is as bad as it is at `last`.
struct Search {
  std::string row;
  std::size_t base = 0;
  std::size_t last = 0;
  std::size_t lastGood = base;
  std::optional<std::size_t> firstBad;  // nothing until `last` has proved bad
  std::set<std::size_t> undecided;

  // The middle one of the values that are still in question.
  std::optional<std::size_t> next() const {
    std::vector<std::size_t> untried;
    if (!firstBad && !undecided.contains(last)) return last;
    for (std::size_t place = lastGood + 1; place < firstBad; ++place) {
      if (!undecided.contains(place)) untried.push_back(place);
    }
    if (untried.empty()) return std::nullopt;
    return untried[untried.size() / 2];
  }
};

class Bisector {
 public:
  Bisector(const CompareValues& compare, const Comparison& ends, std::size_t newest)
      : compare_(compare) {
    remember(0, newest, ends);
    for (const RowComparison& row : ends.rows) {
      if (isBad(row)) searches_.push_back({row.name, 0, newest});
    }
  }

  std::vector<Culprit> run() {
    // The list grows meanwhile.
    for (Search& search : searches_) {
      while (const auto place = search.next()) {
        if (find(search, *place) == nullptr) compareAt(search.base, *place);
        learn(search, *place);
      }
      if (search.firstBad) conclude(search, *search.firstBad);
    }
    std::stable_partition(culprits_.begin(), culprits_.end(),
                          [](const Culprit& culprit) { return isWrong(culprit.row); });
    return culprits_;
  }

 private:
  void remember(std::size_t base, std::size_t place, const Comparison& comparison) {
    for (const RowComparison& row : comparison.rows)
      steps_[{row.name, base, place}] = {row, comparison.context};
  }

  const Step* find(const Search& search, std::size_t place) const {
    const auto step = steps_.find({search.row, search.base, place});
    return step == steps_.end() ? nullptr : &step->second;
  }

  // On the row of every search that has come to this place.
  void compareAt(std::size_t base, std::size_t place) {
    std::vector<std::string> rows;
    for (Search& search : searches_) {
      for (auto next = search.next(); next && find(search, *next) != nullptr; next = search.next())
        learn(search, *next);
      if (search.base == base && search.next() == place) rows.push_back(search.row);
    }
    if (const auto comparison = compare_(base, place, rows)) remember(base, place, *comparison);
  }

  void learn(Search& search, std::size_t place) {
    const Step* step = find(search, place);
    const Step* atLast = find(search, search.last);
    if (step == nullptr) {
      search.undecided.insert(place);
      return;
    }
    const RowComparison& row = step->row;
    const bool seeksWrong = isWrong(atLast->row);
    if (isBad(row) && isWrong(row) == seeksWrong) {
      search.firstBad = place;
    } else if (search.firstBad && (seeksWrong ? row.after.has_value() : rulesOutALoss(row))) {
      search.lastGood = place;
    } else {
      search.undecided.insert(place);
      // A wrong result that a later value has mended.
      if (isWrong(row)) searches_.push_back({search.row, search.base, place});
    }
  }

  void conclude(const Search& search, std::size_t firstBad) {
    const Step& step = *find(search, firstBad);
    const RowComparison& row = step.row;
    const auto isSame = [&](const Culprit& known) {
      return known.row.name == row.name && known.firstBad == firstBad;
    };
    if (std::any_of(culprits_.begin(), culprits_.end(), isSame)) return;
    culprits_.push_back({search.lastGood, firstBad, row, step.context, search.base});
    if (isWrong(row)) {
      // Before its results became wrong, the row may have become slower.
      if (search.lastGood > search.base)
        searches_.push_back({search.row, search.base, search.lastGood});
      return;
    }
    const double further =
        (1 + find(search, search.last)->row.change.value_or(0)) / (1 + row.change.value_or(0)) - 1;
    if (isLoss(row, further)) searches_.push_back({search.row, firstBad, search.last});
  }

  using Key = std::tuple<std::string, std::size_t, std::size_t>;  // the row, the base and the place

  const CompareValues& compare_;
  std::list<Search> searches_;
  std::map<Key, Step> steps_;
  std::vector<Culprit> culprits_;
};

}  // namespace

Bisection bisect(std::string varied, std::vector<std::string> values,
                 const CompareValues& compare) {
  const std::size_t newest = values.size() - 1;
  Bisection bisection{std::move(varied), std::move(values),
                      compare(0, newest, {}).value_or(Comparison())};
  bisection.culprits = Bisector(compare, bisection.ends, newest).run();
  return bisection;
}

}  // namespace clgauge
