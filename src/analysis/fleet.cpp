#include "analysis/fleet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "analysis/peak_shares.hpp"

namespace clgauge {
namespace {

// Keys of the context that should be alike within a model, and their names in a note.
constexpr auto kSharedFacts = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"driver_version", "driver versions"},
    {"compute_units", "compute units"},
    {"kernel_hash", "kernels"},
    {"timer", "timers"},
});

}  // namespace

void Fleet::add(const Result& result, std::size_t origin) {
  Model& model = models_[result.fact("device_name")];
  ++model.results;
  model.isCpu = result.fact("device_type") == "CPU";
  for (const auto& [key, name] : kSharedFacts)
    model.facts[name][result.fact(key)].push_back(origin);
  for (const Headline& headline : result.summary) {
    if (!isComparable(result, headline)) continue;
    Series& series = model.series[{headline.key, headline.unit.name}];
    series.unit = headline.unit;
    series.figures.push_back({origin, headline.value, headline.cv});
  }
}

void Fleet::reportOutliers(const std::string& key, const Series& series, bool isCpu,
                           CheckReport& report) {
  if (series.figures.size() >= kSmallestFleet) report.headlinesCompared += series.figures.size();
  const Outliers outliers = outliersAmong(series.figures, series.unit, isCpu);
  for (const FleetFigure& figure : outliers.worse) {
    report.findings.push_back({FindingKind::Outlier, figure.origin, key,
                               fmt::format("{0} is {1} {2}, against a median of {3} {2} in {4} "
                                           "results of this model; {5} {6} {2} would be in line",
                                           key, formatFigure(figure.value), series.unit.name,
                                           formatFigure(outliers.median), series.figures.size(),
                                           series.unit.higherIsBetter() ? "at least" : "at most",
                                           formatFigure(outliers.bound))});
  }
}

void Fleet::reportTo(CheckReport& report) const {
  for (const auto& [device, model] : models_) {
    for (const auto& [key, series] : model.series) {
      reportOutliers(key.first, series, model.isCpu, report);
    }
    if (model.results < kSmallestFleet && report.origins.size() > 1) {
      report.notes.push_back(
          fmt::format("{}: not searched for outliers, which takes {} results of a model", device,
                      kSmallestFleet));
    }
    for (const auto& [name, originsByValue] : model.facts) {
      if (originsByValue.size() < 2) continue;
      std::vector<std::string> values;
      for (const auto& [value, origins] : originsByValue) {
        values.push_back(
            fmt::format("{} ({})", value.empty() ? "unknown" : value, hostsOf(origins, report)));
      }
      report.notes.push_back(
          fmt::format("{}: {} differ: {}", device, name, fmt::join(values, "; ")));
    }
  }
}

}  // namespace clgauge
