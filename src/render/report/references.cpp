#include "render/report/references.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "render/report/wording.hpp"

namespace clgauge {
namespace {

const SpecLine* lineOf(const ReferenceColumn& column, const Measure& measure) {
  // A headline's row has the parameters that its key leaves out.
  const auto named =
      std::find_if(measure.figures.begin(), measure.figures.end(),
                   [](const auto& figure) { return figure && !figure->row.empty(); });
  const std::string& row = named == measure.figures.end() ? measure.key : (*named)->row;
  return column.table.lineFor(RowName::parse(row), column.device);
}

}  // namespace

std::optional<double> ReferenceColumn::valueOf(const Measure& measure) const {
  const SpecLine* line = lineOf(*this, measure);
  return line == nullptr ? std::nullopt : line->valueIn(measure.unit, std::nullopt);
}

std::optional<double> ReferenceColumn::perCycleOf(const Measure& measure) const {
  const SpecLine* line = lineOf(*this, measure);
  return line != nullptr && line->unit.isPerCycle() ? std::optional(line->value) : std::nullopt;
}

bool ReferenceColumn::coversAny(const std::vector<Measure>& measures) const {
  return std::any_of(measures.begin(), measures.end(),
                     [&](const Measure& measure) { return lineOf(*this, measure) != nullptr; });
}

Html ReferenceColumn::label() const {
  return html(R"(<span title="{}">{}</span> {})", source, title, tag("published, not measured"));
}

std::vector<ReferenceColumn> referenceColumnsOf(const SpecTable& table) {
  const std::string file = std::filesystem::path(table.source).filename().string();
  std::set<std::string> devices;
  for (const SpecLine& line : table.lines) devices.insert(line.device);
  devices.erase("");
  if (devices.empty()) return {{file, "Given with --spec", table}};
  std::vector<ReferenceColumn> columns;
  columns.reserve(devices.size());
  for (const std::string& device : devices) {
    columns.push_back({fmt::format("{} ({})", file, device), "Given with --spec", table, device});
  }
  return columns;
}

}  // namespace clgauge
