#include "analysis/check/fleet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/text.hpp"
#include "common/timestamp.hpp"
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

std::size_t devicesAmong(const std::vector<std::size_t>& origins, const CheckReport& report) {
  std::set<DeviceId> devices;
  for (const std::size_t origin : origins) devices.insert(report.origins[origin].id);
  return devices.size();
}

}  // namespace

void Fleet::add(const Result& result, std::size_t origin) {
  Model& model = models_[modelOf(result)];
  model.devices.insert(identityOf(result));
  timesByOrigin_[origin] = parseTimestamp(result.fact("date"));
  for (const Row& row : result.rows) model.support[row.name].having.push_back(origin);
  for (const Omission& omission : result.omitted) {
    const bool forWantOfMemory =
        omission.code == ReasonCode::OverMemoryCap || omission.code == ReasonCode::RefusedMemory;
    if (omission.status == OmissionStatus::Unsupported && !forWantOfMemory) {
      model.support[omission.name].lacking.push_back(origin);
    }
  }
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
  series.noise = {isOfCpu(result), traitsOf(result.metrics, name).hostBound};
  series.figures.push_back(figure);
}

// Every result is judged, but only a device's latest sets the norm. Otherwise measuring a slow card
// again and again would make it the majority.
std::vector<FleetFigure> Fleet::withOneVoteEach(const Series& series,
                                                const CheckReport& report) const {
  std::vector<FleetFigure> figures = series.figures;
  const auto rank = [&](const FleetFigure* figure) {
    return std::pair(timesByOrigin_.at(figure->origin),
                     series.unit.higherIsBetter() ? figure->value : -figure->value);
  };
  std::map<DeviceId, FleetFigure*> votes;
  for (FleetFigure& figure : figures) {
    if (!std::exchange(figure.setsNorm, false)) continue;
    FleetFigure*& vote = votes[report.origins[figure.origin].id];
    if (vote == nullptr || rank(vote) < rank(&figure)) vote = &figure;
  }
  for (const auto& [device, figure] : votes) figure->setsNorm = true;
  return figures;
}

void Fleet::reportOutliers(const std::string& key, const Series& series, CheckReport& report,
                           std::set<std::size_t>& judged) const {
  const Outliers outliers =
      outliersAmong(withOneVoteEach(series, report), series.unit, series.noise);
  if (outliers.peers == 0) return;
  for (const FleetFigure& figure : series.figures) {
    if (!figure.isJudged || !figure.setsNorm) continue;
    ++report.judged.againstPeers;
    judged.insert(figure.origin);
  }
  for (const FleetFigure& figure : outliers.worse) {
    report.findings.push_back(
        {FindingKind::Outlier, figure.origin, RowName::parse(key).summaryKey(),
         fmt::format("{0} is {1} {2}, against a median of {3} {2} in {4} "
                     "devices of this model; {5} {6} {2} would be in line",
                     briefName(key), formatFigure(figure.value), series.unit.name,
                     formatFigure(outliers.median), outliers.peers,
                     series.unit.higherIsBetter() ? "at least" : "at most",
                     formatFigure(outliers.bound))});
  }
}

// A few cards with a newer driver may do more than the rest, which is no fault of the rest.
void Fleet::reportUnsupported(const Model& model, CheckReport& report) {
  std::set<std::pair<std::size_t, std::string>> reported;
  for (const auto& [row, support] : model.support) {
    if (support.lacking.empty()) continue;
    const std::size_t having = devicesAmong(support.having, report);
    if (having < devicesAmong(support.lacking, report)) continue;
    const std::string key = RowName::parse(row).summaryKey();
    for (const std::size_t origin : support.lacking) {
      if (!reported.emplace(origin, key).second) continue;
      report.findings.push_back(
          {.kind = FindingKind::Outlier,
           .origin = origin,
           .metric = key,
           .message = fmt::format("{} is unsupported here, but was measured on {} of this model",
                                  briefName(row), counted(having, "device")),
           .nextStep = "compare this host's driver with theirs"});
    }
  }
}

std::set<std::size_t> Fleet::reportTo(CheckReport& report) const {
  std::set<std::size_t> judged;
  for (const auto& [device, model] : models_) {
    for (const auto& [key, series] : model.series)
      reportOutliers(key.first, series, report, judged);
    reportUnsupported(model, report);
    if (model.devices.size() < kSmallestFleet && report.origins.size() > 1) {
      report.notes.push_back(
          fmt::format("{}: not searched for outliers, which takes {} devices of a model", device,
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
  return judged;
}

}  // namespace clgauge
