#include "metric/headlines.hpp"

#include <algorithm>
#include <set>

#include "common/text.hpp"

namespace clgauge {
namespace {

bool isUnsupported(const Result& result, const std::string& name) {
  return std::any_of(result.omitted.begin(), result.omitted.end(), [&](const Omission& omission) {
    return omission.name == name && omission.status == OmissionStatus::Unsupported;
  });
}

const Row* bestOfWholeSet(const std::vector<std::string>& names, const Result& result) {
  const Row* best = nullptr;
  for (const auto& name : names) {
    const Row* row = result.findRow(name);
    if (row == nullptr) {
      if (isUnsupported(result, name)) continue;
      return nullptr;
    }
    if (best == nullptr || (row->median > best->median) == row->unit.higherIsBetter()) best = row;
  }
  return best;
}

// Summary keys in the order of their first rows, each with the names of its set.
auto headlineSets(const Metric& metric) {
  std::vector<std::pair<std::string, std::vector<std::string>>> sets;
  for (const RowSpec& spec : metric.rows) {
    if (spec.use != RowUse::Headline) continue;
    const RowName name{metric.name, spec.parameters};
    if (sets.empty() || sets.back().first != name.summaryKey()) {
      sets.push_back({name.summaryKey(), {}});
    }
    sets.back().second.push_back(name.full());
  }
  return sets;
}

std::vector<Headline> derivedFigures(const std::vector<Metric>& metrics, const Result& result) {
  std::vector<Headline> figures;
  for (const Metric& metric : metrics) {
    if (!metric.derive) continue;
    for (Headline& figure : metric.derive(result)) {
      figure.derived = true;
      figures.push_back(std::move(figure));
    }
  }
  return figures;
}

MetricTraits traitsIn(const Result& result, const Metric& metric) {
  MetricTraits traits = metric.traits;
  traits.hostBound = traits.hostBound || metric.family == Family::Api;
  for (const RowSpec& spec : metric.rows) {
    if (!spec.passMark) continue;
    const RowName name{metric.name, spec.parameters};
    if (result.findRow(name.full()) != nullptr) traits.rowPassMarks[name.brief()] = *spec.passMark;
  }
  return traits;
}

void addMissingTraits(const std::vector<Metric>& metrics, Result& result) {
  std::set<std::string_view> present;
  const auto add = [&](std::string_view name) { present.insert(name.substr(0, name.find('/'))); };
  for (const Row& row : result.rows) add(row.name);
  for (const Headline& headline : result.summary) add(headline.key);
  for (const Omission& omission : result.omitted) add(omission.name);
  for (const Metric& metric : metrics) {
    if (!present.contains(metric.name)) continue;
    if (!result.metrics.contains(metric.name))
      result.metrics[metric.name] = traitsIn(result, metric);
    result.metrics[metric.name].crossesBus =
        metric.limitedBy == Resource::Bus || metric.limitedBy == Resource::BusBothWays;
    result.metrics[metric.name].limitedByMemory = metric.limitedBy == Resource::GlobalMemory;
  }
}

// The first release began a label with the working set, as in "4 GiB, 32 KiB tiles" and "a copy
// within shared memory, 256 MiB each way". Other sizes there are those of tiles.
std::uint64_t workingSetIn(std::string_view label) {
  constexpr std::string_view kEachWay = " each way";
  for (const std::string& part : split(label, ',')) {
    const std::string_view size = trimmed(std::string_view(part).substr(0, part.find(kEachWay)));
    if (size.ends_with("iB")) return parseByteSize(size).value_or(0);
  }
  return 0;
}

}  // namespace

std::vector<Headline> headlinesOf(const std::vector<Metric>& metrics, const Result& result) {
  std::vector<Headline> headlines;
  for (const Metric& metric : metrics) {
    for (const auto& [key, names] : headlineSets(metric)) {
      const Row* best = bestOfWholeSet(names, result);
      if (best == nullptr) continue;
      headlines.push_back({.key = key,
                           .value = best->median,
                           .unit = best->unit,
                           .row = best->name,
                           .cv = best->cv,
                           .peak = best->peak,
                           .shareOf = metric.shareOf});
    }
  }
  for (Headline& figure : derivedFigures(metrics, result)) headlines.push_back(std::move(figure));
  return headlines;
}

void summarize(const std::vector<Metric>& metrics, Result& result) {
  result.summary = headlinesOf(metrics, result);
  result.metrics.clear();
  addMissingTraits(metrics, result);
}

void completeFromCatalogue(const std::vector<Metric>& metrics, Result& result) {
  if (!result.context.contains("clgauge_format")) return;
  const bool ofFirstRelease = result.metrics.empty();
  addMissingTraits(metrics, result);
  if (!ofFirstRelease) return;
  for (Row& row : result.rows) {
    if (row.workingSetBytes == 0) row.workingSetBytes = workingSetIn(row.label);
  }
  for (Headline& figure : derivedFigures(metrics, result)) {
    if (result.findHeadline(figure.key) == nullptr) result.summary.push_back(std::move(figure));
  }
}

}  // namespace clgauge
