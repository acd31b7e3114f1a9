#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "tables/device_words.hpp"
#include "tables/spec_table.hpp"
#include "tables/table_cells.hpp"
#include "tables/table_layout.hpp"
#include "tables/table_numbers.hpp"

namespace clgauge {
namespace {

using Metrics = std::map<std::string, Unit>;

constexpr std::uint64_t kMostTableBytes = 10 * kMiB;
constexpr std::size_t kMostParameters = 16;

// Vendor pages keep the unit with its number: "320 GB/s".
struct ValueCell {
  std::string_view number;
  std::string_view unit;
};

ValueCell splitValue(std::string_view cell) {
  const auto end = cell.find_last_of("0123456789") + 1;
  const auto unit = trimmed(cell.substr(end));
  if (end == 0 || !(parseTableUnit(unit) || mayMeanBits(unit))) return {cell, {}};
  return {cell.substr(0, end), unit};
}

// What the numbers that can be read in one way only say of the table's decimal mark.
struct DecimalMarks {
  bool point = false;
  bool comma = false;
  bool commaSeparates = false;
};

DecimalMarks decimalMarksOf(const TableEntries& table) {
  DecimalMarks seen{.commaSeparates = table.separator == ','};
  for (const TableEntry& entry : table.entries) {
    const auto [withPoint, withComma] = readingsOf(splitValue(entry.value).number);
    if (withPoint && !withComma) seen.point = true;
    if (withComma && !withPoint) seen.comma = true;
  }
  return seen;
}

std::optional<double> numberOf(const TableEntry& entry, const DecimalMarks& seen) {
  const std::string_view cell = splitValue(entry.value).number;
  const auto [withPoint, withComma] = readingsOf(cell);
  if (!withPoint || !withComma || withPoint == withComma) return withPoint ? withPoint : withComma;
  if (seen.point != seen.comma) return seen.point ? withPoint : withComma;
  if (seen.commaSeparates && !seen.comma && cell.find(',') == std::string::npos) return withPoint;
  rejectLine(entry.line,
             "{} is ambiguous, and the file's other numbers do not settle it; write {} or {:.4f}",
             quotedCell(cell), std::max(*withPoint, *withComma), std::min(*withPoint, *withComma));
}

double valueOf(const TableEntry& entry, std::string_view valueColumn, const DecimalMarks& seen) {
  if (entry.value.empty()) rejectLine(entry.line, "the {} is missing", valueColumn);
  const auto value = numberOf(entry, seen);
  if (value && *value > 0) return *value;
  rejectLine(entry.line, "the {} {} is not a number{}", valueColumn, quotedCell(entry.value),
             value ? " above zero" : "");
}

std::string metricOf(const TableEntry& entry, const std::string& name, const Metrics& metrics) {
  if (name.empty()) rejectLine(entry.line, "the metric is missing");
  if (metrics.contains(name)) return name;
  std::vector<std::string> names;
  for (const auto& known : metrics) names.push_back(known.first);
  rejectLine(entry.line, "unknown metric {}{}", quotedCell(entry.metric), didYouMean(name, names));
}

Parameter parameterOf(const TableEntry& entry, std::string_view text) {
  const auto colon = text.find_first_of(":=");
  Parameter parameter(std::string(trimmed(text.substr(0, colon))),
                      std::string(trimmed(text.substr(colon + 1))));
  if (colon == std::string_view::npos || parameter.name.empty() || parameter.value.empty()) {
    rejectLine(entry.line, "{} is no parameter; write name:value, as in from:float/to:half",
               quotedCell(text));
  }
  const auto bytes = parameter.name == "bytes" ? parseByteSize(parameter.value) : std::nullopt;
  return bytes ? Parameter(parameter.name, *bytes) : parameter;
}

// The metric's cell may hold a whole row name, as the results print it.
RowName rowsOf(const TableEntry& entry, const Metrics& metrics) {
  auto parts = split(keywordOf(entry.metric) + '/' + keywordOf(entry.params), '/');
  if (parts.size() > kMostParameters) rejectLine(entry.line, "too many parameters");
  RowName rows{.metric = metricOf(entry, std::string(trimmed(parts.front())), metrics)};
  if (!entry.type.empty()) parts.push_back("type:" + keywordOf(entry.type));
  std::map<std::string, std::string> byName;
  for (auto part = parts.begin() + 1; part != parts.end(); ++part) {
    if (trimmed(*part).empty() || *part == "manual_time") continue;
    const Parameter parameter = parameterOf(entry, *part);
    if (byName.emplace(parameter.name, parameter.value).first->second != parameter.value) {
      rejectLine(entry.line, "{} is given two values", quotedCell(parameter.name));
    }
  }
  for (const auto& [name, value] : byName) rows.parameters.emplace_back(name, value);
  return rows;
}

TableUnit unitOf(const TableEntry& entry, const std::string& metric, const Unit& own) {
  const std::string_view besideNumber = splitValue(entry.value).unit;
  const std::string_view text = besideNumber.empty() ? entry.unit : besideNumber;
  if (text.empty()) rejectLine(entry.line, "the unit is missing; {} is in {}", metric, own.name);
  if (mayMeanBits(text)) {
    rejectLine(entry.line, "the unit {} may mean bits or bytes; write it like GB/s or Gbit/s",
               quotedCell(text));
  }
  const auto unit = parseTableUnit(text);
  if (!unit || !unit->suits(own)) {
    rejectLine(entry.line, "{} unit {}; {} is in {}", unit ? "wrong" : "unknown", quotedCell(text),
               metric, own.name);
  }
  if (!entry.unit.empty() && parseTableUnit(entry.unit) != unit) {
    rejectLine(entry.line, "two units, {} and {}", quotedCell(text), quotedCell(entry.unit));
  }
  return *unit;
}

bool sayTheSame(const SpecLine& one, const SpecLine& other) {
  const double ratio = one.value / other.value * (one.unit.scale / other.unit.scale);
  return one.unit.isPerCycle() == other.unit.isPerCycle() && std::abs(ratio - 1) < 1e-9;
}

std::vector<SpecLine> linesOf(std::string_view text, std::string_view valueColumn,
                              const Metrics& metrics) {
  if (text.starts_with("PK\x03\x04")) {
    throw InputError("a spreadsheet's own format; save the sheet as CSV");
  }
  const TableEntries table = tableEntries(text, valueColumn, metrics);
  if (table.entries.empty()) throw InputError(fmt::format("no {} below the header", valueColumn));
  const DecimalMarks marks = decimalMarksOf(table);
  std::vector<SpecLine> lines;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (const TableEntry& entry : table.entries) {
    SpecLine line{entry.line, rowsOf(entry, metrics), keywordOf(entry.device)};
    line.value = valueOf(entry, valueColumn, marks);
    const std::string named =
        metrics.contains(line.rows.brief()) ? line.rows.brief() : line.rows.metric;
    line.unit = unitOf(entry, named, metrics.at(named));
    const auto [place, isNew] =
        places.insert({{line.rows.brief(), wordsOfName(line.device)}, lines.size()});
    if (isNew) {
      lines.push_back(std::move(line));
    } else if (const SpecLine& earlier = lines[place->second]; !sayTheSame(line, earlier)) {
      rejectLine(line.line, "{} has another {} on line {}", quotedCell(line.rows.brief()),
                 valueColumn, earlier.line);
    }
  }
  return lines;
}

}  // namespace

SpecTable parseSpecTable(std::string_view text, const std::string& source, TableKind kind,
                         const Metrics& metricUnits) {
  try {
    return {source, linesOf(text, kind == TableKind::Peaks ? "peak" : "limit", metricUnits)};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", source, error.what()));
  }
}

SpecTable readSpecTable(const std::filesystem::path& path, TableKind kind,
                        const Metrics& metricUnits) {
  return parseSpecTable(readTextFile(path, kMostTableBytes), path.string(), kind, metricUnits);
}

}  // namespace clgauge
