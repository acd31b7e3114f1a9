#include "results/result_writer.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"
#include "results/code_entries.hpp"
#include "results/entries.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// A row's name without the values of its arguments, which are its whole numbers.
std::string familyOf(const std::string& row) {
  RowName name = RowName::parse(row);
  for (Parameter& parameter : name.parameters) {
    if (parameter.isWholeNumber()) parameter.value.clear();
  }
  return name.brief();
}

std::string indented(const Json& value, std::size_t depth) {
  std::string text;
  for (const char letter : value.dump(2)) {
    text += letter;
    if (letter == '\n') text.append(2 * depth, ' ');
  }
  return text;
}

Json summaryOf(const Result& result) {
  Json summary = Json::object();
  for (const Headline& headline : result.summary) {
    Json entry = {{"value", headline.value},
                  {"unit", headline.unit.name},
                  {"row", headline.row},
                  {"cv", headline.cv}};
    setPeakKeys(entry, headline.peak);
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

Json keysAfterBenchmarks(const Result& result) {
  Json keys = {{"summary", summaryOf(result)},
               {"metrics", metricsOf(result)},
               {"omitted", omittedOf(result)},
               {"warnings", warningsOf(result)}};
  if (result.requested) keys["requested"] = *result.requested;
  if (!result.code.empty()) keys["code"] = entriesOfCode(result.code);
  keys["complete"] = result.complete;
  return keys;
}

}  // namespace

bool addWarning(Result& result, Warning warning) {
  warning.text = printable(warning.text);
  const auto isSame = [&](const Warning& known) { return known.text == warning.text; };
  if (std::any_of(result.warnings.begin(), result.warnings.end(), isSame)) return false;
  std::string& joined = result.context["warnings"];
  joined += (joined.empty() ? "" : " | ") + warning.text;
  result.warnings.push_back(std::move(warning));
  return true;
}

void ResultDocument::add(Row row, Json entries) {
  // compare.py sorts by the two indices.
  Family& family =
      families_.try_emplace(familyOf(row.name), Family{families_.size()}).first->second;
  Written& all = all_[row.name] = {};
  Written& aggregates = aggregates_[row.name] = {};
  for (Json& entry : entries) {
    entry["family_index"] = family.index;
    entry["per_family_instance_index"] = family.rows;
    setRowKeys(entry, row);
    const std::string text = "\n    " + indented(entry, 2);
    for (Written* list : {&all, &aggregates}) {
      if (list == &aggregates && entry["run_type"] != "aggregate") continue;
      list->text += (list->text.empty() ? "" : ",") + text;
      list->entries.push_back(entry);
    }
  }
  ++family.rows;
  result.rows.push_back(std::move(row));
}

const ResultDocument::Written& ResultDocument::written(const Row& row, bool aggregatesOnly) const {
  const Written& aggregates = aggregates_.at(row.name);
  // As in the library, repetitions stand in for aggregates that a row doesn't have.
  return aggregatesOnly && !aggregates.entries.empty() ? aggregates : all_.at(row.name);
}

const Json& ResultDocument::entriesOf(const Row& row, bool aggregatesOnly) const {
  return written(row, aggregatesOnly).entries;
}

std::string ResultDocument::json(bool aggregatesOnly) const {
  Json context = host_;
  for (const auto& [key, value] : result.context) context[key] = value;
  std::vector<std::string_view> rows;
  rows.reserve(result.rows.size());
  for (const Row& row : result.rows) rows.emplace_back(written(row, aggregatesOnly).text);
  // The rest of the file, less its opening brace.
  const std::string rest = keysAfterBenchmarks(result).dump(2).substr(1);
  return fmt::format("{{\n  \"context\": {},\n  \"benchmarks\": [{}\n  ],{}\n",
                     indented(context, 1), fmt::join(rows, ","), rest);
}

std::string resultJson(const Result& result) {
  ResultDocument document;
  document.result = result;
  document.result.rows.clear();
  for (const Row& row : result.rows) document.add(row, entriesOfSamples(row));
  return document.json();
}

}  // namespace clgauge
