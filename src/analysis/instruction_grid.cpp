#include "analysis/instruction_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "results/row_name.hpp"

namespace clgauge {
namespace {

using Kind = InstructionGrid::Kind;

constexpr std::string_view kLatencyPrefix = "oplatency_";

struct Place {
  Kind kind;
  std::string operation;
  std::string type;
  std::string row;
};

std::size_t rankOf(const std::string& type) {
  constexpr std::array kOrder = {"half",  "bf16",   "float", "double", "i4",   "char", "uchar",
                                 "short", "ushort", "int",   "uint",   "long", "ulong"};
  return std::find(kOrder.begin(), kOrder.end(), type) - kOrder.begin();
}

bool isUnsigned(const std::string& type) {
  return type == "uchar" || type == "ushort" || type == "uint" || type == "ulong";
}

std::optional<Place> placeOf(const std::string& row) {
  if (!isInstructionRow(row)) return std::nullopt;
  const bool isLatency = row.starts_with(kLatencyPrefix);
  const RowName name = RowName::parse(row);
  const bool converts = !isLatency && name.find("to");
  const Kind ofRates = converts ? Kind::TwoTypes : Kind::OneType;
  Place place{isLatency ? Kind::Latency : ofRates, name.metric.substr(name.metric.find('_') + 1),
              "any", row};
  for (const auto& [parameter, value] : name.parameters) {
    if (parameter == (converts ? "to" : "type")) {
      place.type = value;
    } else {
      place.operation += fmt::format(" {} {}", parameter, value);
    }
  }
  // Few operations tell the signs apart, too few to spend columns on.
  if (!converts && isUnsigned(place.type)) {
    place.operation += " unsigned";
    place.type.erase(0, 1);
  }
  return place;
}

InstructionGrid gridOf(Kind kind, const std::vector<Place>& places) {
  InstructionGrid grid{kind};
  const auto columnOf = [&](const Place& place) -> std::size_t {
    return std::find(grid.types.begin(), grid.types.end(), place.type) - grid.types.begin();
  };
  for (const Place& place : places) {
    if (columnOf(place) == grid.types.size()) grid.types.push_back(place.type);
  }
  std::stable_sort(grid.types.begin(), grid.types.end(),
                   [](const auto& one, const auto& other) { return rankOf(one) < rankOf(other); });
  std::map<std::string, std::size_t> lineOf;
  for (const Place& place : places) {
    const auto [line, isNew] = lineOf.try_emplace(place.operation, grid.lines.size());
    if (isNew) grid.lines.push_back({place.operation, std::vector<std::string>(grid.types.size())});
    grid.lines[line->second].rows[columnOf(place)] = place.row;
  }
  return grid;
}

}  // namespace

std::string InstructionGrid::title() const {
  if (kind == Kind::Latency) return "Instruction latency";
  return kind == Kind::OneType ? "Instruction throughput" : "Conversions and mixed types";
}

std::string InstructionGrid::corner() const { return kind == Kind::TwoTypes ? "to:" : ""; }

std::string InstructionGrid::perCycleUnit() const {
  return kind == Kind::Latency ? "cycles" : "elements per cycle per compute unit";
}

bool isInstructionRow(const std::string& rowName) {
  return rowName.starts_with("op_") || rowName.starts_with(kLatencyPrefix);
}

std::vector<InstructionGrid> instructionGrids(const std::vector<std::string>& rowNames) {
  std::map<Kind, std::vector<Place>> places;
  for (const std::string& row : rowNames) {
    if (const auto place = placeOf(row)) places[place->kind].push_back(*place);
  }
  std::vector<InstructionGrid> grids;
  grids.reserve(places.size());
  for (const auto& [kind, ofKind] : places) grids.push_back(gridOf(kind, ofKind));
  return grids;
}

std::string gridFigure(double value) {
  if (value >= 1e9 || (value > 0 && value < 0.001)) return fmt::format("{:.1e}", value);
  const int decimals = value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string shareOfPublished(double figure, double fraction) {
  const double published = figure / fraction;
  // Close to the limit, the tenths are what differs.
  const int decimals = fraction >= 0.9 && fraction < 0.9995 ? 1 : 0;
  return fmt::format("{:.{}f}% of {}", 100 * fraction, decimals,
                     published >= 999.5 ? gridFigure(published) : fmt::format("{:.3g}", published));
}

}  // namespace clgauge
