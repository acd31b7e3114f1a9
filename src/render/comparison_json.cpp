#include "render/comparison_output.hpp"
#include "render/shared_json.hpp"

namespace clgauge {
namespace {

Json orNull(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

Json accuracyJson(const RowComparison& row) {
  if (!row.accuracy) return nullptr;
  return {{"base_max_ulp", row.accuracy->before.maxUlp},
          {"new_max_ulp", row.accuracy->after.maxUlp},
          {"allowed_ulp", orNull(row.accuracy->after.allowedUlp)},
          {"lost", row.accuracy->isLoss()}};
}

Json toJson(const RowComparison& row) {
  return {{"name", row.name},
          {"verdict", nameOf(row.verdict)},
          {"change", orNull(row.change)},
          {"low", row.interval ? Json(row.interval->low) : Json()},
          {"high", row.interval ? Json(row.interval->high) : Json()},
          {"base", orNull(row.before)},
          {"new", orNull(row.after)},
          {"unit", row.before || row.after ? Json(row.unit.name) : Json()},
          {"threshold", row.threshold},
          {"notes", row.notes},
          {"accuracy", accuracyJson(row)},
          {"code", codeJson(row)}};
}

Json toJson(const ApplicationChange& application) {
  return {{"name", application.name},
          {"change", orNull(application.change)},
          {"low", orNull(application.low)},
          {"high", orNull(application.high)},
          {"covered", application.covered}};
}

}  // namespace

Json codeJson(const RowComparison& row) {
  if (!row.code) return nullptr;
  return {{"same", row.code->same ? Json(*row.code->same) : Json()},
          {"base", figuresOf(row.code->before)},
          {"new", figuresOf(row.code->after)},
          {"differences", row.code->differences},
          {"missing", row.code->missing}};
}

std::string comparisonJson(const Comparison& comparison) {
  Json rows = Json::array();
  for (const RowComparison& row : comparison.rows) rows.push_back(toJson(row));
  Json applications = Json::array();
  for (const auto& each : comparison.applications) applications.push_back(toJson(each));
  const Json whole = {{"compared", comparison.compared()},
                      {"decided", comparison.decided()},
                      {"threshold", comparison.rules.thresholds.general()},
                      {"confidence", kConfidence},
                      {"paired", comparison.rules.paired},
                      {"sequential", comparison.sequential},
                      {"base_runs", comparison.runsBefore},
                      {"new_runs", comparison.runsAfter},
                      {"context", contextJson(comparison.context)},
                      {"notes", comparison.notes},
                      {"applications", applications},
                      {"rows", rows}};
  return verdictJson(comparison.verdict(), whole);
}

}  // namespace clgauge
