#include "analysis/figures/instruction_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "results/chart_kinds.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

using Kind = InstructionGrid::Kind;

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

std::optional<Place> placeOf(const std::string& row, const MetricTraits& traits) {
  if (!traits.isInstruction()) return std::nullopt;
  const bool isLatency = traits.chart == charts::kLatencyGrid;
  const RowName name = RowName::parse(row);
  const bool converts = !isLatency && name.find("to");
  const Kind ofRates = converts ? Kind::TwoTypes : Kind::OneType;
  Place place{isLatency ? Kind::Latency : ofRates, traits.operation, "any", row};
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

std::vector<InstructionGrid> instructionGrids(const std::vector<std::string>& rowNames,
                                              const TraitsByMetric& metrics) {
  std::map<Kind, std::vector<Place>> places;
  for (const std::string& row : rowNames) {
    if (const auto place = placeOf(row, traitsOf(metrics, row)))
      places[place->kind].push_back(*place);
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
