#include "analysis/figures/readouts.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "analysis/figures/shares.hpp"
#include "common/median.hpp"

namespace clgauge {
namespace {

// Runs of one set-up differ by about this much even where their repetitions agree.
constexpr double kLeastLead = 1.02;

Readout withDeviation(double value, double cv) {
  return {.value = value, .low = std::max(0.0, value * (1 - cv)), .high = value * (1 + cv)};
}

Readout readoutOf(const Headline& headline, const Result& result) {
  const Row* row = headline.derived ? nullptr : result.findRow(headline.row);
  Readout readout = withDeviation(headline.value, headline.cv);
  if (row != nullptr && row->unit == headline.unit) readout = readoutOf(*row);
  readout.value = headline.value;
  readout.peak = headline.peak;
  readout.derived = headline.derived;
  if (headline.derived) readout.readAt = headline.row;
  return readout;
}

Readout scaled(Readout readout, double factor) {
  for (double* figure : {&readout.value, &readout.low, &readout.high}) *figure *= factor;
  if (readout.peak) readout.peak->value *= factor;
  return readout;
}

std::optional<Readout> pooled(const std::vector<Readout>& readouts) {
  if (readouts.empty()) return std::nullopt;
  Readout pool = readouts.front();
  if (readouts.size() == 1) return pool;
  std::vector<double> values;
  std::vector<double> peaks;
  std::vector<double> perCycle;
  for (const Readout& readout : readouts) {
    values.push_back(readout.value);
    if (readout.peak) {
      peaks.push_back(readout.peak->value);
      pool.peak = readout.peak;
    }
    if (readout.perCycle) perCycle.push_back(*readout.perCycle);
    if (readout.row != pool.row) pool.row.clear();
    if (readout.label != pool.label) pool.label.clear();
    pool.throttled |= readout.throttled;
    pool.mayFitCache |= readout.mayFitCache;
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
  Readout readout;
};

using Observations = std::vector<Observation>;

std::vector<Measure> collect(const std::vector<Runs>& groups,
                             const std::function<Observations(const Result&)>& observe) {
  std::vector<Measure> measures;
  // A name that one file gives as a rate and another as a time is two measures.
  std::map<std::pair<std::string, Quantity>, std::size_t> places;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    std::map<std::size_t, std::vector<Readout>> found;
    for (const Run* run : groups[group]) {
      for (const auto& [key, unit, readout] : observe(run->result)) {
        const auto [place, isNew] = places.try_emplace({key, unit.quantity}, measures.size());
        if (isNew) measures.push_back({key, unit, decltype(Measure::readouts)(groups.size())});
        const double factor = unit.scale / measures[place->second].unit.scale;
        found[place->second].push_back(scaled(readout, factor));
      }
    }
    for (const auto& [place, readouts] : found) measures[place].readouts[group] = pooled(readouts);
  }
  return measures;
}

}  // namespace

Readout readoutOf(const Row& row) {
  Readout readout = withDeviation(row.median, row.cv);
  if (!row.samples.empty()) {
    readout.low = *std::min_element(row.samples.begin(), row.samples.end());
    readout.high = *std::max_element(row.samples.begin(), row.samples.end());
  }
  readout.peak = row.peak;
  readout.row = row.name;
  readout.label = row.label;
  readout.throttled = !row.throttled.empty();
  readout.mayFitCache = row.mayFitCache;
  readout.perCycle = row.perCycle ? row.perCycle : row.cycles;
  return readout;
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
  for (std::size_t group = 0; group < readouts.size(); ++group) {
    if (!readouts[group]) continue;
    ++contenders;
    if (!best || advantage(readouts[group]->value, readouts[*best]->value) > 1) best = group;
  }
  if (contenders < 2 || !unit.isSpeed()) return std::nullopt;
  const Readout& lead = *readouts[*best];
  for (const auto& other : readouts) {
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
      found.push_back({headline.key, headline.unit, readoutOf(headline, result)});
    }
    return found;
  });
}

std::vector<Measure> rowMeasures(const std::vector<Runs>& groups) {
  return collect(groups, [](const Result& result) {
    Observations found;
    for (const Row& row : result.rows) found.push_back({row.name, row.unit, readoutOf(row)});
    return found;
  });
}

Measure rowMeasure(const std::vector<Runs>& groups, const std::string& name) {
  const auto found = collect(groups, [&](const Result& result) {
    const Row* row = result.findRow(name);
    return row == nullptr ? Observations() : Observations{{name, row->unit, readoutOf(*row)}};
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
