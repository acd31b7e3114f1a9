#include "render/acceptance_table.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "results/health.hpp"

namespace clgauge {
namespace {

std::string deviceOf(const Result& result) {
  constexpr std::size_t kNameColumns = 21;
  const auto lines = wrapped(printable(result.fact("device_name")), kNameColumns);
  return fmt::format("{} {}", result.fact("device_selector"), lines.empty() ? "" : lines.front());
}

// Without a peak, the figure itself.
std::string figureOf(const Headline* headline) {
  if (headline == nullptr) return "-";
  if (headline->peak) return fmt::format("{:.0f}%", 100 * headline->value / headline->peak->value);
  return fmt::format("{} {}", formatFigure(headline->value), headline->unit.name);
}

std::string linkOf(const Health& health) {
  if (!health.linkGeneration || !health.linkWidth) return "unknown";
  return fmt::format("{} x{}", *health.linkGeneration, *health.linkWidth);
}

}  // namespace

AcceptanceTable::AcceptanceTable(std::vector<Column> columns) : columns_(std::move(columns)) {
  table_.columns = {{.title = "Device", .fit = Table::Fit::Wrapped},
                    {.title = "PCI address", .fit = Table::Fit::Optional}};
  for (const auto& [title, headline] : columns_) table_.columns.push_back({title});
  table_.columns.insert(table_.columns.end(), {{"PCIe"}, {"ECC"}, {"Verdict"}});
}

void AcceptanceTable::add(const Result& result, bool passed) {
  const std::string address = result.fact("pci_address");
  std::vector<Table::Cell> cells = {deviceOf(result), address.empty() ? "unknown" : address};
  for (const auto& [title, headline] : columns_) {
    cells.emplace_back(figureOf(result.findHeadline(headline)));
  }
  const Health health = healthOf(result).value_or(Health{});
  cells.emplace_back(linkOf(health));
  cells.emplace_back(formatCount(health.latest(&HealthCounts::eccUncorrected)));
  cells.emplace_back(passed ? "PASS" : "FAIL", passed ? Tone::Good : Tone::Bad);
  table_.add(std::move(cells));
}

}  // namespace clgauge
