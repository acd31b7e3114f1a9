#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/result.hpp"
#include "results/row_name.hpp"
#include "tables/table_units.hpp"

namespace clgauge {

enum class TableKind { Peaks, Limits };

// One peak or limit, and the rows and devices that it is for.
struct SpecLine {
  std::size_t line = 0;
  RowName rows;        // a metric, and the parameters that a row must have, `type` among them
  std::string device;  // words of a name, in lower case; empty for every device
  double value = 0;    // in `unit`; above zero
  TableUnit unit;
  bool multiplyAdds = false;   // as its metric declares
  bool ofWholeMemory = false;  // made from a line for `global_memory`

  bool covers(const RowName& row) const;
  bool coversDevice(std::string_view deviceName) const;

  // `cyclesPerSecond` is the measured clock times the compute units; `per_cycle` needs it.
  std::optional<double> valueIn(const Unit& rowUnit, std::optional<double> cyclesPerSecond) const;
};

// A table of theoretical peaks (`--spec`) or of limits (`--expect`).
struct SpecTable {
  std::string source;  // the file, as messages name it
  std::vector<SpecLine> lines;

  // A line replaces one that it narrows. Where several are left for a row, all apply, so these two
  // give the one that asks most. Null, or nothing, if no line covers the row.
  const SpecLine* lineFor(const RowName& row, std::string_view deviceName) const;
  std::optional<Peak> peakFor(const RowName& row, std::string_view deviceName, const Unit& rowUnit,
                              std::optional<double> cyclesPerSecond, bool onCpu = false) const;

  // Those for the device, less any that a line for the same rows narrows.
  std::vector<const SpecLine*> linesFor(std::string_view deviceName) const;

  // Throws InputError for a line that covers none of `rows`, as a mistyped type or parameter does.
  void requireKnownRows(const std::vector<RowName>& rows) const;
};

// The measured clock times the compute units: as behind the row's `per_cycle`, else the context's.
std::optional<double> cyclesPerSecondOf(const Result& result, const std::string& rowName);

// Both throw InputError, naming the file, the line and the cause. `text` is UTF-8.
SpecTable parseSpecTable(std::string_view text, const std::string& source, TableKind kind,
                         const std::map<std::string, Unit>& metricUnits);
SpecTable readSpecTable(const std::filesystem::path& path, TableKind kind,
                        const std::map<std::string, Unit>& metricUnits);

}  // namespace clgauge
