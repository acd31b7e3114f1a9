#include "cli/tables.hpp"

#include "metric/metric.hpp"

namespace clgauge {

std::optional<SpecTable> tableOfFlag(const Arguments& arguments, const std::string& flag,
                                     TableKind kind) {
  if (!arguments.given(flag)) return std::nullopt;
  // An unset variable in a script must not turn a check off.
  if (arguments.text(flag).empty()) arguments.reject(flag, "a file's name");
  SpecTable table = readSpecTable(arguments.text(flag), kind, metricUnits());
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
