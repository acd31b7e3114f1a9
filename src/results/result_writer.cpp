#include "results/result_writer.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace clgauge {
namespace {

void addPeak(Json& object, const std::optional<Peak>& peak) {
  if (!peak) return;
  object["peak"] = peak->value;
  object["peak_kind"] = nameOf(peak->kind);
  object["peak_source"] = peak->source;
  if (peak->passMark) object["pass_mark"] = *peak->passMark;
}

Json summaryOf(const Result& result) {
  Json summary = Json::object();
  for (const Headline& headline : result.summary) {
    Json entry = {{"value", headline.value},
                  {"unit", headline.unit.name},
                  {"row", headline.row},
                  {"cv", headline.cv}};
    addPeak(entry, headline.peak);
    if (!headline.shareOf.empty()) entry["share_of"] = headline.shareOf;
    if (headline.derived) entry["derived"] = true;
    summary[headline.key] = std::move(entry);
  }
  return summary;
}

Json omittedOf(const Result& result) {
  Json omitted = Json::array();
  for (const Omission& row : result.omitted) {
    omitted.push_back({{"name", row.name},
                       {"status", nameOf(row.status)},
                       {"code", nameOf(row.code)},
                       {"reason", row.reason}});
  }
  return omitted;
}

Json warningsOf(const Result& result) {
  Json warnings = Json::array();
  for (const Warning& warning : result.warnings) {
    warnings.push_back({{"code", nameOf(warning.code)}, {"text", warning.text}});
  }
  return warnings;
}

Json metricsOf(const Result& result) {
  Json metrics = Json::object();
  for (const auto& [name, traits] : result.metrics) {
    Json entry = Json::object();
    if (traits.passMark) entry["pass_mark"] = *traits.passMark;
    for (const auto& [row, mark] : traits.rowPassMarks) entry["row_pass_marks"][row] = mark;
    if (!traits.chart.empty()) entry["chart"] = traits.chart;
    if (traits.isInstruction()) entry["operation"] = traits.operation;
    if (traits.hostBound) entry["host_bound"] = true;
    if (traits.multiplyAdds) entry["multiply_adds"] = true;
    metrics[name] = std::move(entry);
  }
  return metrics;
}

}  // namespace

void addRowKeys(Json& entry, const Row& row) {
  entry["label"] = row.label;
  entry["unit"] = row.unit.name;
  if (!row.variant.empty()) entry["variant"] = row.variant;
  addPeak(entry, row.peak);
  if (row.mayFitCache) entry["may_fit_cache"] = true;
  if (!row.throttled.empty()) entry["throttled"] = row.throttled;
  if (row.workingSetBytes != 0) entry["working_set_bytes"] = row.workingSetBytes;
  if (!row.timer.empty()) entry["timer"] = row.timer;
  const std::size_t repetition = entry.value("repetition_index", row.repetitions);
  for (const auto& [key, values] : row.counters) {
    if (values.size() == 1) {
      entry.emplace(key, values.front());
    } else if (repetition < values.size()) {
      entry.emplace(key, values[repetition]);
    }
  }
}

Json keysAfterBenchmarks(const Result& result) {
  Json keys = {{"summary", summaryOf(result)},
               {"metrics", metricsOf(result)},
               {"omitted", omittedOf(result)},
               {"warnings", warningsOf(result)}};
  if (result.requested) keys["requested"] = *result.requested;
  keys["complete"] = result.complete;
  return keys;
}

bool addWarning(Result& result, Warning warning) {
  warning.text = printable(warning.text);
  const auto isSame = [&](const Warning& known) { return known.text == warning.text; };
  if (std::any_of(result.warnings.begin(), result.warnings.end(), isSame)) return false;
  std::string& joined = result.context["warnings"];
  joined += (joined.empty() ? "" : " | ") + warning.text;
  result.warnings.push_back(std::move(warning));
  return true;
}

}  // namespace clgauge
