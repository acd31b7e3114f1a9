#include "results/sample_document.hpp"

#include "common/median.hpp"
#include "results/result_writer.hpp"

namespace clgauge {
namespace {

// `real_time` is the time of a fixed amount of work, so it follows from the figure.
Json entryOf(const Row& row, double figure) {
  const double nanoseconds =
      row.unit.isRate() ? row.realTime * row.median / figure : figure * row.unit.scale * 1e9;
  // compare.py requires a cpu_time, and none was taken.
  Json entry = {{"name", row.name},        {"run_name", row.name},
                {"run_type", "iteration"}, {"repetitions", row.samples.size()},
                {"iterations", 1},         {"real_time", nanoseconds},
                {"cpu_time", nanoseconds}, {"time_unit", "ns"}};
  if (row.unit.isRate()) {
    const bool bytes = row.unit.quantity == Quantity::ByteRate;
    entry[bytes ? "bytes_per_second" : "items_per_second"] = figure * row.unit.scale;
  }
  return entry;
}

void addEntries(Json& entries, const Row& row) {
  for (std::size_t index = 0; index < row.samples.size(); ++index) {
    Json entry = entryOf(row, row.samples[index]);
    entry["repetition_index"] = index;
    addRowKeys(entry, row);
    entries.push_back(std::move(entry));
  }
  Json median = entryOf(row, medianOf(row.samples));
  median.update({{"name", row.name + "_median"},
                 {"run_type", "aggregate"},
                 {"aggregate_name", "median"},
                 {"aggregate_unit", "time"}});
  addRowKeys(median, row);
  entries.push_back(std::move(median));
}

}  // namespace

Json documentOf(const Result& result) {
  Json document = {{"context", Json::object()}, {"benchmarks", Json::array()}};
  for (const auto& [key, value] : result.context) document["context"][key] = value;
  for (const Row& row : result.rows) addEntries(document["benchmarks"], row);
  document.update(keysAfterBenchmarks(result));
  return document;
}

void mergeInto(Json& document, const Json& other) {
  for (const char* list : {"benchmarks", "omitted", "warnings"}) {
    for (const Json& entry : other.value(list, Json::array())) document[list].push_back(entry);
  }
  for (const char* table : {"summary", "metrics"}) {
    document[table].update(other.value(table, Json::object()));
  }
  if (!other.value("complete", true)) document["complete"] = false;
}

}  // namespace clgauge
