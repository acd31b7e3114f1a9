#include "analysis/readings.hpp"

#include <algorithm>
#include <map>

#include "analysis/shares.hpp"
#include "results/median.hpp"

namespace clgauge {
namespace {

// Runs of one set-up differ by about this much even where their repetitions agree.
constexpr double kLeastLead = 1.02;

Reading withDeviation(double value, double cv) {
  return {.value = value, .low = std::max(0.0, value * (1 - cv)), .high = value * (1 + cv)};
}

Reading readingOf(const Headline& headline, const Result& result) {
  const Row* row = headline.derived ? nullptr : result.findRow(headline.row);
  Reading reading = withDeviation(headline.value, headline.cv);
  if (row != nullptr && row->unit == headline.unit) reading = readingOf(*row);
  reading.value = headline.value;
  reading.peak = headline.peak;
  return reading;
}

Reading scaled(Reading reading, double factor) {
  for (double* figure : {&reading.value, &reading.low, &reading.high}) *figure *= factor;
  if (reading.peak) reading.peak->value *= factor;
  return reading;
}

std::optional<Reading> pooled(const std::vector<Reading>& readings) {
  if (readings.empty()) return std::nullopt;
  Reading pool = readings.front();
  if (readings.size() == 1) return pool;
  std::vector<double> values;
  std::vector<double> peaks;
  for (const Reading& reading : readings) {
    values.push_back(reading.value);
    if (reading.peak) {
      peaks.push_back(reading.peak->value);
      pool.peak = reading.peak;
    }
    if (reading.row != pool.row) pool.row.clear();
    if (reading.label != pool.label) pool.label.clear();
    pool.throttled |= reading.throttled;
    pool.mayFitCache |= reading.mayFitCache;
  }
  pool.value = medianOf(values);
  pool.low = *std::min_element(values.begin(), values.end());
  pool.high = *std::max_element(values.begin(), values.end());
  if (pool.peak) pool.peak->value = medianOf(peaks);
  return pool;
}

struct Observation {
  std::string key;
  Unit unit;
  Reading reading;
};

using Observations = std::vector<Observation>;

std::vector<Measure> collect(const std::vector<Runs>& groups,
                             Observations (*observe)(const Result&)) {
  std::vector<Measure> measures;
  // A name that one file gives as a rate and another as a time is two measures.
  std::map<std::pair<std::string, Quantity>, std::size_t> places;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    std::map<std::size_t, std::vector<Reading>> found;
    for (const Run* run : groups[group]) {
      for (const auto& [key, unit, reading] : observe(run->result)) {
        const auto [place, isNew] = places.try_emplace({key, unit.quantity}, measures.size());
        if (isNew) measures.push_back({key, unit, decltype(Measure::readings)(groups.size())});
        const double factor = unit.scale / measures[place->second].unit.scale;
        found[place->second].push_back(scaled(reading, factor));
      }
    }
    for (const auto& [place, readings] : found) measures[place].readings[group] = pooled(readings);
  }
  return measures;
}

}  // namespace

Reading readingOf(const Row& row) {
  Reading reading = withDeviation(row.median, row.cv);
  if (!row.samples.empty()) {
    reading.low = *std::min_element(row.samples.begin(), row.samples.end());
    reading.high = *std::max_element(row.samples.begin(), row.samples.end());
  }
  reading.peak = row.peak;
  reading.row = row.name;
  reading.label = row.label;
  reading.throttled = !row.throttled.empty();
  reading.mayFitCache = row.mayFitCache;
  return reading;
}

double Measure::advantage(double value, double other) const {
  if (value <= 0 || other <= 0) return 1;
  return unit.higherIsBetter() ? value / other : other / value;
}

std::optional<std::size_t> Measure::leader() const {
  std::optional<std::size_t> best;
  std::size_t contenders = 0;
  for (std::size_t group = 0; group < readings.size(); ++group) {
    if (!readings[group]) continue;
    ++contenders;
    if (!best || advantage(readings[group]->value, readings[*best]->value) > 1) best = group;
  }
  if (contenders < 2 || unit.quantity == Quantity::Bytes) return std::nullopt;
  const Reading& lead = *readings[*best];
  for (const auto& other : readings) {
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
      found.push_back({headline.key, headline.unit, readingOf(headline, result)});
    }
    return found;
  });
}

std::vector<Measure> rowMeasures(const std::vector<Runs>& groups) {
  return collect(groups, [](const Result& result) {
    Observations found;
    for (const Row& row : result.rows) found.push_back({row.name, row.unit, readingOf(row)});
    return found;
  });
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
