#include "results/record_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "common/median.hpp"
#include "common/text.hpp"
#include "common/variation.hpp"

namespace clgauge {
namespace {

// Far past any measurement, and small enough that sums of squares stay finite.
constexpr double kLargestFigure = 1e100;

using Records = std::vector<const JsonRecord*>;

double figureOf(const JsonRecord& record, std::string_view key) {
  const auto value = record.number(key);
  if (!value || *value < 0 || *value > kLargestFigure) {
    throw OddRecord(fmt::format("has no usable \"{}\"", key));
  }
  return *value;
}

std::vector<double> column(const Records& records, std::string_view key, double factor = 1) {
  std::vector<double> values;
  values.reserve(records.size());
  for (const JsonRecord* record : records) values.push_back(figureOf(*record, key) * factor);
  return values;
}

Unit unitNamed(std::string_view name) {
  if (const auto unit = resultUnit(name)) return *unit;
  throw OddRecord("has a \"unit\" that this release does not know");
}

std::optional<Peak> peakOf(const JsonRecord& record) {
  const double value = record.number("peak").value_or(0);
  if (value < 1 / kLargestFigure || value > kLargestFigure) return std::nullopt;
  Peak peak{.value = value,
            .source = printable(record.text("peak_source")),
            .passMark = passMarkOf(record, "pass_mark")};
  for (const PeakKind kind : {PeakKind::Hardware, PeakKind::User}) {
    if (record.text("peak_kind") == nameOf(kind)) peak.kind = kind;
  }
  return peak;
}

double aggregatedVariation(const RowEntries& entries, std::string_view key) {
  const auto figure = [&](const char* name) {
    const auto found = entries.aggregates.find(name);
    return found == entries.aggregates.end() ? 0 : found->second->number(key).value_or(0);
  };
  const double cv = figure("cv") > 0 ? figure("cv") : figure("stddev") / figure("mean");
  return cv > 0 && cv < kLargestFigure ? cv : 0;
}

// The repetitions, or in a file of aggregates only, the one that stands for them.
Records measurementsOf(const RowEntries& entries) {
  if (!entries.repetitions.empty()) return entries.repetitions;
  for (const char* name : {"median", "mean"}) {
    if (entries.aggregates.contains(name)) return {entries.aggregates.at(name)};
  }
  throw OddRecord("has neither repetitions nor a median");
}

// The first versions of the library wrote no unit, and nanoseconds.
double secondsPerTick(const Records& records) {
  const std::string_view name = records.front()->text("time_unit");
  for (const JsonRecord* record : records) {
    if (record->text("time_unit") != name) throw OddRecord("has more than one \"time_unit\"");
  }
  if (name == "s") return 1;
  const auto unit = resultUnit(name.empty() ? "ns" : name);
  if (!unit || unit->quantity != Quantity::Time) throw OddRecord("has no usable \"time_unit\"");
  return unit->scale;
}

Unit unitOfTime(const JsonRecord& record) {
  if (record.text("time_unit") == "s") return units::kMilliseconds;
  return resultUnit(record.text("time_unit")).value_or(units::kNanoseconds);
}

Unit unitOf(const JsonRecord& record) {
  if (!record.text("unit").empty()) {
    const Unit unit = unitNamed(record.text("unit"));
    if (!unit.isSpeed()) throw OddRecord("is neither a rate nor a time");
    return unit;
  }
  if (record.number("bytes_per_second")) return units::kGBps;
  if (!record.number("items_per_second")) return unitOfTime(record);
  return nameOfEntry(record).find("flops") == std::string::npos ? units::kGOps : units::kGFlops;
}

std::string_view keyOfFigure(const Unit& unit) {
  if (unit.quantity == Quantity::Time) return "real_time";
  return unit.quantity == Quantity::ByteRate ? "bytes_per_second" : "items_per_second";
}

// A counter that is the same throughout, or that some repetitions lack, has one value.
decltype(Row::counters) countersOf(const Records& records) {
  static const std::set<std::string_view> kReadElsewhere = {"family_index",
                                                            "per_family_instance_index",
                                                            "repetitions",
                                                            "repetition_index",
                                                            "threads",
                                                            "iterations",
                                                            "real_time",
                                                            "cpu_time",
                                                            "bytes_per_second",
                                                            "items_per_second",
                                                            "per_cycle",
                                                            "cycles",
                                                            "peak",
                                                            "pass_mark",
                                                            "working_set_bytes"};
  std::map<std::string_view, std::vector<double>> columns;
  // A row's entries have their keys in one order, so each place remembers its column.
  std::vector<std::pair<std::string_view, std::vector<double>*>> places;
  for (const JsonRecord* record : records) {
    places.resize(std::max(places.size(), record->members.size()));
    for (std::size_t at = 0; at < record->members.size(); ++at) {
      const auto& [key, value] = record->members[at];
      const auto* number = std::get_if<double>(&value);
      if (number == nullptr || std::abs(*number) > kLargestFigure) continue;
      auto& [known, values] = places[at];
      if (known != key || key.empty())
        values = kReadElsewhere.contains(key) ? nullptr : &columns[key];
      known = key;
      if (values != nullptr) values->push_back(*number);
    }
  }
  decltype(Row::counters) counters;
  for (auto& [key, values] : columns) {
    const bool steady = std::equal(values.begin() + 1, values.end(), values.begin());
    const bool whole = values.size() == records.size();
    counters[printable(key)] = steady || !whole ? std::vector{medianOf(values)} : std::move(values);
  }
  return counters;
}

void addConditions(Row& row, const Records& records) {
  const JsonRecord& first = *records.front();
  row.label = printable(first.text("label"));
  row.variant = printable(first.text("variant"));
  row.workingSetBytes = static_cast<std::uint64_t>(
      std::clamp(first.number("working_set_bytes").value_or(0), 0.0, 1e18));
  row.timer = printable(first.text("timer"));
  row.counters = countersOf(records);
  for (const JsonRecord* record : records) {
    row.mayFitCache = row.mayFitCache || record->isTrue("may_fit_cache");
    if (row.throttled.empty()) row.throttled = printable(record->text("throttled"));
  }
}

}  // namespace

Row rowOf(const RowEntries& entries, bool byTime) {
  const Records records = measurementsOf(entries);
  const JsonRecord& first = *records.front();
  const double tick = secondsPerTick(records);
  Row row{.name = entries.name, .unit = byTime ? unitOfTime(first) : unitOf(first)};
  row.realTime = medianOf(column(records, "real_time", tick * 1e9));
  const std::string_view key = keyOfFigure(row.unit);
  const auto figures = column(records, key, (row.unit.isRate() ? 1 : tick) / row.unit.scale);
  row.median = medianOf(figures);
  if (entries.repetitions.empty()) {
    constexpr double kMostRepetitions = 1e9;
    row.repetitions = static_cast<std::size_t>(
        std::clamp(first.number("repetitions").value_or(1), 1.0, kMostRepetitions));
    row.cv = aggregatedVariation(entries, key);
  } else {
    row.samples = figures;
    row.repetitions = figures.size();
    row.cv = variationOf(figures);
  }
  addConditions(row, records);
  // In a plain file, these names would be the user's own counters.
  if (byTime) return row;
  row.peak = peakOf(first);
  if (first.number("per_cycle")) row.perCycle = medianOf(column(records, "per_cycle"));
  if (first.number("cycles")) row.cycles = medianOf(column(records, "cycles"));
  return row;
}

Headline headlineOf(const std::string& key, const JsonRecord& record) {
  return {.key = key,
          .value = figureOf(record, "value"),
          .unit = unitNamed(record.text("unit")),
          .row = printable(record.text("row")),
          .cv = record.number("cv") ? figureOf(record, "cv") : 0,
          .peak = peakOf(record),
          .shareOf = printable(record.text("share_of")),
          .derived = record.isTrue("derived")};
}

std::optional<double> passMarkOf(const JsonRecord& record, std::string_view key) {
  const auto share = record.number(key);
  return share >= 0 && share <= 1 ? share : std::nullopt;
}

}  // namespace clgauge
