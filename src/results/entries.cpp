#include "results/entries.hpp"

#include "common/median.hpp"
#include "results/record_reader.hpp"

namespace clgauge {
namespace {

// `real_time` is the time of a fixed amount of work, so it follows from the figure.
Entry withFigure(Entry entry, const Row& row, double figure) {
  entry.realTime =
      row.unit.isRate() ? row.realTime * row.median / figure : figure * row.unit.scale * 1e9;
  // compare.py requires a cpu_time, and none was taken.
  entry.cpuTime = entry.realTime;
  if (row.unit.isRate()) entry.counters[rateKey(row.unit)] = figure * row.unit.scale;
  return entry;
}

JsonRecord recordOfEntry(const Json& entry) {
  JsonRecord record;
  for (const auto& [key, value] : entry.items()) {
    if (value.is_number()) record.members.emplace_back(key, value.get<double>());
    if (value.is_string()) record.members.emplace_back(key, value.get<std::string>());
    if (value.is_boolean()) record.members.emplace_back(key, value.get<bool>());
  }
  return record;
}

}  // namespace

const char* rateKey(const Unit& unit) {
  return unit.quantity == Quantity::ByteRate ? "bytes_per_second" : "items_per_second";
}

// The keys are Google Benchmark's, in its order. The indices are known only in a whole file.
Json jsonOf(const Row& row, const Entry& entry) {
  const bool isAggregate = !entry.aggregate.empty();
  Json json = {{"name", isAggregate ? row.name + '_' + entry.aggregate : row.name},
               {"family_index", 0},
               {"per_family_instance_index", 0},
               {"run_name", row.name},
               {"run_type", isAggregate ? "aggregate" : "iteration"},
               {"repetitions", row.repetitions}};
  if (!isAggregate) json["repetition_index"] = entry.index;
  json["threads"] = 1;
  if (isAggregate) {
    json["aggregate_name"] = entry.aggregate;
    json["aggregate_unit"] = entry.aggregate == "cv" ? "percentage" : "time";
  }
  json["iterations"] = entry.iterations;
  json["real_time"] = entry.realTime;
  json["cpu_time"] = entry.cpuTime;
  json["time_unit"] = "ns";
  for (const auto& [key, value] : entry.counters) json[key] = value;
  setRowKeys(json, row);
  return json;
}

Json entriesOfSamples(const Row& sampled) {
  Row row = sampled;
  row.repetitions = row.samples.size();
  Json entries = Json::array();
  for (const double sample : row.samples) {
    entries.push_back(jsonOf(row, withFigure({.index = entries.size()}, row, sample)));
  }
  entries.push_back(jsonOf(row, withFigure({.aggregate = "median"}, row, medianOf(row.samples))));
  return entries;
}

void setPeakKeys(Json& object, const std::optional<Peak>& peak) {
  if (!peak) return;
  object["peak"] = peak->value;
  object["peak_kind"] = nameOf(peak->kind);
  object["peak_source"] = peak->source;
  object.erase("pass_mark");
  if (peak->passMark) object["pass_mark"] = *peak->passMark;
}

void setRowKeys(Json& entry, const Row& row) {
  entry["label"] = row.label;
  entry["unit"] = row.unit.name;
  if (!row.variant.empty()) entry["variant"] = row.variant;
  setPeakKeys(entry, row.peak);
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

std::optional<Row> rowOfEntries(const Json& entries) try {
  std::vector<JsonRecord> records;
  for (const Json& entry : entries) records.push_back(recordOfEntry(entry));
  if (records.empty()) return std::nullopt;
  return rowOf(groupIntoRows(records, false).at(0), false);
} catch (const OddRecord&) {
  return std::nullopt;
}

}  // namespace clgauge
