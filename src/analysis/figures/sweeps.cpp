#include "analysis/figures/sweeps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "common/text.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kLeastSteps = 3;
constexpr std::size_t kMostParts = 16;

// RowName would drop the parts that have no colon, and plain files sweep along those.
std::vector<std::string> partsOf(const Measure& row) { return split(briefName(row.key), '/'); }

std::optional<double> wholeNumber(std::string_view text) {
  constexpr std::size_t kMostDigits = 20;
  const bool digits = text.find_first_not_of("0123456789") == std::string_view::npos;
  return digits && text.size() <= kMostDigits ? parseNumber(text) : std::nullopt;
}

std::size_t longestSeries(const Sweep& sweep) {
  std::size_t longest = 0;
  for (const auto& series : sweep.series) longest = std::max(longest, series.steps.size());
  return longest;
}

// Every way to read the rows of one metric as a sweep, by the parameter's place and name.
class Candidates {
 public:
  void add(const Measure& row) {
    const auto parts = partsOf(row);
    for (std::size_t place = 1; place < std::min(parts.size(), kMostParts); ++place) {
      const auto colon = parts[place].find(':');
      const bool bare = colon == std::string::npos;
      const auto at = wholeNumber(bare ? parts[place] : parts[place].substr(colon + 1));
      if (!at) continue;
      std::vector<std::string> others(parts.begin() + 1, parts.end());
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(place - 1));
      const std::string parameter = bare ? "argument" : parts[place].substr(0, colon);
      Candidate& candidate = candidates_[{place, parameter}];
      Sweep& sweep = candidate.sweep;
      if (sweep.series.empty()) sweep = {parts.front(), parameter, row.unit};
      const std::string name = fmt::format("{}", fmt::join(others, "/"));
      const auto [series, isNew] = candidate.places.try_emplace(name, sweep.series.size());
      if (isNew) sweep.series.push_back({name});
      sweep.series[series->second].steps.push_back({*at, &row});
    }
  }

  Sweep longest() const {
    Sweep best;
    for (const auto& entry : candidates_) {
      if (longestSeries(entry.second.sweep) > longestSeries(best)) best = entry.second.sweep;
    }
    return best;
  }

 private:
  struct Candidate {
    Sweep sweep;
    std::map<std::string, std::size_t> places;  // of its series
  };

  std::map<std::pair<std::size_t, std::string>, Candidate> candidates_;
};

}  // namespace

std::vector<Sweep> sweepsOf(const std::vector<Measure>& rows) {
  std::vector<Candidates> metrics;
  std::map<std::pair<std::string, std::string_view>, std::size_t> places;
  for (const Measure& row : rows) {
    const auto [place, isNew] =
        places.try_emplace({partsOf(row).front(), row.unit.name}, metrics.size());
    if (isNew) metrics.emplace_back();
    metrics[place->second].add(row);
  }
  std::vector<Sweep> sweeps;
  for (const Candidates& candidates : metrics) {
    Sweep sweep = candidates.longest();
    if (longestSeries(sweep) < kLeastSteps) continue;
    for (auto& series : sweep.series) {
      std::stable_sort(series.steps.begin(), series.steps.end(),
                       [](const auto& one, const auto& other) { return one.at < other.at; });
    }
    sweeps.push_back(std::move(sweep));
  }
  return sweeps;
}

}  // namespace clgauge
