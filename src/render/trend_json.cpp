#include "common/text.hpp"
#include "render/shared_json.hpp"
#include "render/trend_output.hpp"

namespace clgauge {
namespace {

Json toJson(const Step& step) {
  Json entry = {{"name", step.row}};
  if (!step.hasFigures()) {
    entry["reason"] = step.reason;
  } else {
    entry.update({{"change", step.change()},
                  {"kind", nameOf(step.kind)},
                  {"base", step.before},
                  {"new", step.after},
                  {"unit", step.unit.name},
                  {"loss", step.isLoss()},
                  {"last_file", printable(step.last->file)}});
  }
  entry["recent"] = step.recent;
  entry["file"] = printable(step.first->file);
  for (const char* key : {"date", "host_name", "device_name", "device_selector"}) {
    entry[key] = step.first->result.fact(key);
  }
  entry["context"] = contextJson(step.context);
  return entry;
}

}  // namespace

std::string trendJson(const Trend& trend) {
  Json whole = {{"threshold", trend.rules.thresholds.general()},
                {"recent", trend.rules.recent},
                {"rows_judged", trend.rowsJudged()},
                {"notes", trend.notes},
                {"steps", Json::array()},
                {"lost", Json::array()},
                {"stopped", Json::array()},
                {"unreadable", Json::array()}};
  for (const Step& step : trend.steps) {
    whole[step.hasFigures() ? "steps" : std::string(nameOf(step.kind))].push_back(toJson(step));
  }
  for (const UnreadableRun& file : trend.unreadable) {
    whole["unreadable"].push_back({{"file", file.file}, {"reason", file.reason}, {"recent", true}});
  }
  return verdictJson(trend.verdict(), whole);
}

}  // namespace clgauge
