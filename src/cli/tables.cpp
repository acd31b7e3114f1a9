#include "cli/tables.hpp"

#include <algorithm>

#include "metric/metric.hpp"

namespace clgauge {
namespace {

constexpr const char* kWholeMemory = "global_memory";

// A line for the whole memory stands for one for each metric that the memory limits, unless the
// table has that one too.
void spreadOverMetrics(SpecTable& table) {
  std::vector<SpecLine> lines;
  for (const SpecLine& given : table.lines) {
    if (given.rows.metric != kWholeMemory || !given.rows.parameters.empty()) {
      lines.push_back(given);
      continue;
    }
    for (const Metric& metric : catalogue()) {
      const auto replacesIt = [&](const SpecLine& own) {
        return own.rows.brief() == metric.name && own.coversDevice(given.device);
      };
      if (metric.limitedBy != Resource::GlobalMemory ||
          std::ranges::any_of(table.lines, replacesIt))
        continue;
      lines.push_back(given);
      lines.back().rows.metric = metric.name;
      lines.back().ofWholeMemory = true;
    }
  }
  table.lines = std::move(lines);
}

}  // namespace

std::optional<SpecTable> tableOfFlag(const Arguments& arguments, const std::string& flag,
                                     TableKind kind) {
  if (!arguments.given(flag)) return std::nullopt;
  // An unset variable in a script must not turn a check off.
  if (arguments.text(flag).empty()) arguments.reject(flag, "a file's name");
  auto names = metricUnits();
  if (kind == TableKind::Peaks) names.emplace(kWholeMemory, units::kGBps);
  SpecTable table = readSpecTable(arguments.text(flag), kind, names);
  spreadOverMetrics(table);
  std::vector<RowName> rows;
  for (const Metric& metric : catalogue()) {
    for (const RowSpec& row : metric.rows) rows.push_back({metric.name, row.parameters});
    for (SpecLine& line : table.lines) {
      if (line.rows.metric == metric.name) line.multiplyAdds = metric.traits.multiplyAdds;
    }
  }
  table.requireKnownRows(rows);
  return table;
}

OutputGuard guardOfTables(const Arguments& arguments) {
  OutputGuard guard;
  for (const char* flag : {"spec", "expect"}) {
    if (arguments.given(flag)) guard.addInputs({arguments.text(flag)});
  }
  return guard;
}

}  // namespace clgauge
