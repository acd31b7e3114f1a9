#include "tables/spec_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "common/text.hpp"
#include "tables/device_words.hpp"
#include "tables/table_cells.hpp"

namespace clgauge {
namespace {

std::string whyNoRow(const SpecLine& line, const std::vector<RowName>& rows) {
  for (const Parameter& wanted : line.rows.parameters) {
    std::vector<std::string> values;
    for (const RowName& row : rows) {
      const auto value = row.metric == line.rows.metric ? row.find(wanted.name) : std::nullopt;
      if (value && std::find(values.begin(), values.end(), *value) == values.end()) {
        values.push_back(*value);
      }
    }
    if (values.empty()) {
      return fmt::format("{} has no {}; leave it out", line.rows.metric, quotedCell(wanted.name));
    }
    if (std::find(values.begin(), values.end(), wanted.value) == values.end()) {
      return fmt::format("{} has no {} {}; choose from {}", line.rows.metric, wanted.name,
                         quotedCell(wanted.value), fmt::join(values, ", "));
    }
  }
  return fmt::format("there is no row {}", quotedCell(line.rows.brief()));
}

// Less each line that another narrows, by naming all of its parameters and its device's words.
std::vector<const SpecLine*> withoutReplaced(const std::vector<const SpecLine*>& lines) {
  std::vector<const SpecLine*> kept;
  for (const SpecLine* line : lines) {
    const auto narrowsIt = [&](const SpecLine* other) {
      return other != line && line->covers(other->rows) && line->coversDevice(other->device);
    };
    if (std::ranges::none_of(lines, narrowsIt)) kept.push_back(line);
  }
  return kept;
}

std::vector<const SpecLine*> peaksOfRow(const SpecTable& table, const RowName& row,
                                        std::string_view deviceName) {
  std::vector<const SpecLine*> covering;
  for (const SpecLine& line : table.lines) {
    if (line.covers(row) && line.coversDevice(deviceName)) covering.push_back(&line);
  }
  return withoutReplaced(covering);
}

}  // namespace

bool SpecLine::covers(const RowName& row) const {
  return row.metric == rows.metric &&
         std::all_of(rows.parameters.begin(), rows.parameters.end(), [&](const Parameter& wanted) {
           return row.find(wanted.name) == wanted.value;
         });
}

bool SpecLine::coversDevice(std::string_view deviceName) const {
  return hasWholeWords(deviceName, device);
}

std::optional<double> SpecLine::valueIn(const Unit& rowUnit,
                                        std::optional<double> cyclesPerSecond) const {
  if (!unit.suits(rowUnit)) return std::nullopt;
  // `per_cycle` counts a multiply-add once, and a rate counts it twice.
  const double operations = multiplyAdds ? 2 : rowUnit.countPerElement();
  const double scale = unit.isPerCycle() ? cyclesPerSecond.value_or(0) * operations : unit.scale;
  // Dividing first leaves a value in the row's own unit exactly as it was typed.
  const double converted = value * (scale / rowUnit.scale);
  return std::isfinite(converted) && converted > 0 ? std::optional(converted) : std::nullopt;
}

const SpecLine* SpecTable::lineFor(const RowName& row, std::string_view deviceName) const {
  const auto peaks = peaksOfRow(*this, row, deviceName);
  return peaks.empty() ? nullptr : std::ranges::max(peaks, {}, [](const SpecLine* line) {
    return line->value * line->unit.scale * (line->unit.quantity == Quantity::Time ? -1 : 1);
  });
}

std::optional<Peak> SpecTable::peakFor(const RowName& row, std::string_view deviceName,
                                       const Unit& rowUnit, std::optional<double> cyclesPerSecond,
                                       bool onCpu) const {
  std::optional<double> best;
  bool ofWholeMemory = false;
  for (const SpecLine* line : peaksOfRow(*this, row, deviceName)) {
    const auto value = line->valueIn(rowUnit, cyclesPerSecond);
    if (!value || (best && (*value > *best) != rowUnit.higherIsBetter())) continue;
    best = value;
    ofWholeMemory = line->ofWholeMemory;
  }
  if (!best) return std::nullopt;
  return Peak{*best, PeakKind::User, printable(std::filesystem::path(source).filename().string()),
              // A process may have too few of a CPU's cores to fill its memory's channels.
              ofWholeMemory && onCpu ? std::optional(0.0) : std::nullopt};
}

std::vector<const SpecLine*> SpecTable::linesFor(std::string_view deviceName) const {
  std::map<std::string, std::vector<const SpecLine*>> byRows;
  for (const SpecLine& line : lines) {
    if (line.coversDevice(deviceName)) byRows[line.rows.brief()].push_back(&line);
  }
  std::vector<const SpecLine*> chosen;
  for (const auto& [rows, rivals] : byRows) {
    std::ranges::copy(withoutReplaced(rivals), std::back_inserter(chosen));
  }
  std::ranges::sort(chosen, {}, &SpecLine::line);
  return chosen;
}

void SpecTable::requireKnownRows(const std::vector<RowName>& rows) const {
  for (const SpecLine& line : lines) {
    const auto isCovered = [&](const RowName& row) { return line.covers(row); };
    if (std::none_of(rows.begin(), rows.end(), isCovered)) {
      throw InputError(fmt::format("{}: line {}: {}", source, line.line, whyNoRow(line, rows)));
    }
  }
}

std::optional<double> cyclesPerSecondOf(const Result& result, const std::string& rowName) {
  if (const Row* row = result.findRow(rowName); row != nullptr && row->perCycle > 0) {
    return row->median * row->unit.scale / row->unit.countPerElement() / *row->perCycle;
  }
  const auto megahertz = parseNumber(result.fact("measured_clock_mhz"));
  const auto computeUnits = parseNumber(result.fact("compute_units"));
  if (!megahertz || !computeUnits) return std::nullopt;
  return *megahertz * 1e6 * *computeUnits;
}

}  // namespace clgauge
