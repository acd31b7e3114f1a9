#include "analysis/figures/measures.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "analysis/figures/shares.hpp"
#include "common/median.hpp"

namespace clgauge {
namespace {

// Runs of one set-up differ by about this much even where their repetitions agree.
constexpr double kLeastLead = 1.02;

GroupFigure withDeviation(double value, double cv) {
  return {.value = value, .low = std::max(0.0, value * (1 - cv)), .high = value * (1 + cv)};
}

GroupFigure groupFigureOf(const Headline& headline, const Result& result) {
  const Row* row = headline.derived ? nullptr : result.findRow(headline.row);
  GroupFigure figure = withDeviation(headline.value, headline.cv);
  if (row != nullptr && row->unit == headline.unit) figure = groupFigureOf(*row);
  figure.value = headline.value;
  figure.peak = headline.peak;
  figure.derived = headline.derived;
  if (headline.derived) figure.readAt = headline.row;
  return figure;
}

GroupFigure scaled(GroupFigure figure, double factor) {
  for (double* number : {&figure.value, &figure.low, &figure.high}) *number *= factor;
  if (figure.peak) figure.peak->value *= factor;
  return figure;
}

std::optional<GroupFigure> pooled(const std::vector<GroupFigure>& figures) {
  if (figures.empty()) return std::nullopt;
  GroupFigure pool = figures.front();
  if (figures.size() == 1) return pool;
  std::vector<double> values;
  std::vector<double> peaks;
  std::vector<double> perCycle;
  for (const GroupFigure& figure : figures) {
    values.push_back(figure.value);
    if (figure.peak) {
      peaks.push_back(figure.peak->value);
      pool.peak = figure.peak;
    }
    if (figure.perCycle) perCycle.push_back(*figure.perCycle);
    if (figure.row != pool.row) pool.row.clear();
    if (figure.label != pool.label) pool.label.clear();
    pool.throttled |= figure.throttled;
    pool.mayFitCache |= figure.mayFitCache;
  }
  pool.value = medianOf(values);
  pool.low = *std::min_element(values.begin(), values.end());
  pool.high = *std::max_element(values.begin(), values.end());
  if (pool.peak) pool.peak->value = medianOf(peaks);
  if (!perCycle.empty()) pool.perCycle = medianOf(perCycle);
  return pool;
}

struct Observation {
  std::string key;
  Unit unit;
  GroupFigure figure;
};

using Observations = std::vector<Observation>;

std::vector<Measure> collect(const std::vector<Runs>& groups,
                             const std::function<Observations(const Result&)>& observe) {
  std::vector<Measure> measures;
  // A name that one file gives as a rate and another as a time is two measures.
  std::map<std::pair<std::string, Quantity>, std::size_t> places;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    std::map<std::size_t, std::vector<GroupFigure>> found;
    for (const Run* run : groups[group]) {
      for (const auto& [key, unit, figure] : observe(run->result)) {
        const auto [place, isNew] = places.try_emplace({key, unit.quantity}, measures.size());
        if (isNew) measures.push_back({key, unit, decltype(Measure::figures)(groups.size())});
        const double factor = unit.scale / measures[place->second].unit.scale;
        found[place->second].push_back(scaled(figure, factor));
      }
    }
    for (const auto& [place, figures] : found) measures[place].figures[group] = pooled(figures);
  }
  return measures;
}

}  // namespace

GroupFigure groupFigureOf(const Row& row) {
  GroupFigure figure = withDeviation(row.median, row.cv);
  if (!row.samples.empty()) {
    figure.low = *std::min_element(row.samples.begin(), row.samples.end());
    figure.high = *std::max_element(row.samples.begin(), row.samples.end());
  }
  figure.peak = row.peak;
  figure.row = row.name;
  figure.label = row.label;
  figure.throttled = !row.throttled.empty();
  figure.mayFitCache = row.mayFitCache;
  figure.perCycle = row.perCycle ? row.perCycle : row.cycles;
  return figure;
}

bool hasFailed(const Result& result, const std::string& row) {
  return std::any_of(result.omitted.begin(), result.omitted.end(), [&](const Omission& omission) {
    return omission.name == row && omission.status == OmissionStatus::Failed;
  });
}

double Measure::advantage(double value, double other) const {
  if (value <= 0 || other <= 0) return 1;
  return unit.higherIsBetter() ? value / other : other / value;
}

std::optional<std::size_t> Measure::leader() const {
  std::optional<std::size_t> best;
  std::size_t contenders = 0;
  for (std::size_t group = 0; group < figures.size(); ++group) {
    if (!figures[group]) continue;
    ++contenders;
    if (!best || advantage(figures[group]->value, figures[*best]->value) > 1) best = group;
  }
  if (contenders < 2 || !unit.isSpeed()) return std::nullopt;
  const GroupFigure& lead = *figures[*best];
  for (const auto& other : figures) {
    if (!other || &*other == &lead) continue;
    const bool overlaps = other->low <= lead.high && lead.low <= other->high;
    if (overlaps || advantage(lead.value, other->value) < kLeastLead) return std::nullopt;
  }
  return best;
}

std::vector<Measure> headlineMeasures(const std::vector<Runs>& groups) {
  return collect(groups, [](const Result& result) {
    Observations found;
    for (const Headline& headline : result.summary) {
      found.push_back({headline.key, headline.unit, groupFigureOf(headline, result)});
    }
    return found;
  });
}

std::vector<Measure> rowMeasures(const std::vector<Runs>& groups) {
  return collect(groups, [](const Result& result) {
    Observations found;
    for (const Row& row : result.rows) found.push_back({row.name, row.unit, groupFigureOf(row)});
    return found;
  });
}

Measure rowMeasure(const std::vector<Runs>& groups, const std::string& name) {
  const auto found = collect(groups, [&](const Result& result) {
    const Row* row = result.findRow(name);
    return row == nullptr ? Observations() : Observations{{name, row->unit, groupFigureOf(*row)}};
  });
  return found.empty() ? Measure{name} : found.back();
}

std::vector<ShareMeasure> shareMeasures(const std::vector<Runs>& groups) {
  // No key holds a line break, so it can join the two.
  const auto observe = [](const Result& result) {
    Observations found;
    for (const Share& share : sharesOf(result)) {
      found.push_back(
          {share.key + '\n' + share.of, units::kGBps, withDeviation(share.fraction, 0)});
    }
    return found;
  };
  std::vector<ShareMeasure> shares;
  for (Measure& measure : collect(groups, observe)) {
    const std::size_t joint = measure.key.find('\n');
    std::string of = measure.key.substr(joint + 1);
    measure.key.resize(joint);
    shares.push_back({std::move(measure), std::move(of)});
  }
  return shares;
}

}  // namespace clgauge
