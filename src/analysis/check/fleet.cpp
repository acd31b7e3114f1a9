#include "analysis/check/fleet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "results/row_name.hpp"

namespace clgauge {
namespace {

// Keys of the context that should be alike within a model, and their names in a note.
constexpr auto kSharedFacts = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"driver_version", "driver versions"},
    {"compute_units", "compute units"},
    {"kernel_hash", "kernels"},
    {"timer", "timers"},
});

// The points of a curve and single instructions are too many, and too noisy, to hold against peers.
bool standsForItsMetric(const Row& row, const MetricTraits& traits) {
  const auto own = traits.rowPassMarks.find(briefName(row.name));
  if (own != traits.rowPassMarks.end()) return own->second > 0;
  return !traits.isInstruction() && (traits.chart.empty() || traits.passMark > 0);
}

}  // namespace

void Fleet::add(const Result& result, std::size_t origin) {
  Model& model = models_[result.fact("device_name")];
  ++model.results;
  for (const auto& [key, name] : kSharedFacts)
    model.facts[name][result.fact(key)].push_back(origin);
  for (const Headline& headline : result.summary) {
    if (headline.derived) continue;
    const Row* row = result.findRow(headline.row);
    const bool inCache = row != nullptr && row->mayFitCache;
    addFigure(model, result, headline.key, headline.unit,
              {origin, headline.value, headline.cv, !inCache});
  }
  // A run that lacks a headline is judged by its rows, against the same rows of all the others.
  for (const Row& row : result.rows) {
    if (!standsForItsMetric(row, traitsOf(result.metrics, row.name))) continue;
    const bool isJudged = result.findHeadline(RowName::parse(row.name).summaryKey()) == nullptr;
    addFigure(model, result, row.name, row.unit,
              {origin, row.median, row.cv, !row.mayFitCache, isJudged});
  }
}

void Fleet::addFigure(Model& model, const Result& result, std::string_view name, const Unit& unit,
                      const FleetFigure& figure) {
  Series& series = model.series[{std::string(name), unit.name}];
  series.unit = unit;
  series.noise = {result.fact("device_type") == "CPU", traitsOf(result.metrics, name).hostBound};
  series.figures.push_back(figure);
}

void Fleet::reportOutliers(const std::string& key, const Series& series, CheckReport& report) {
  const Outliers outliers = outliersAmong(series.figures, series.unit, series.noise);
  if (outliers.peers == 0) return;
  report.judged.againstPeers +=
      std::count_if(series.figures.begin(), series.figures.end(),
                    [](const FleetFigure& figure) { return figure.isJudged && figure.setsNorm; });
  for (const FleetFigure& figure : outliers.worse) {
    report.findings.push_back(
        {FindingKind::Outlier, figure.origin, RowName::parse(key).summaryKey(),
         fmt::format("{0} is {1} {2}, against a median of {3} {2} in {4} "
                     "results of this model; {5} {6} {2} would be in line",
                     briefName(key), formatFigure(figure.value), series.unit.name,
                     formatFigure(outliers.median), outliers.peers,
                     series.unit.higherIsBetter() ? "at least" : "at most",
                     formatFigure(outliers.bound))});
  }
}

void Fleet::reportTo(CheckReport& report) const {
  for (const auto& [device, model] : models_) {
    for (const auto& [key, series] : model.series) {
      reportOutliers(key.first, series, report);
    }
    if (model.results < kSmallestFleet && (model.results > 1 || models_.size() > 1)) {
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
