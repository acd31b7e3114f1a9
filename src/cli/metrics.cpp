#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/metric_text.hpp"
#include "common/text.hpp"
#include "supervisor/console.hpp"

namespace clgauge {
namespace {

void printJson(const std::vector<Metric>& chosen) {
  auto metrics = nlohmann::ordered_json::array();
  for (const Metric& metric : chosen) {
    auto rows = nlohmann::ordered_json::array();
    for (const RowSpec& row : metric.rows) {
      rows.push_back({{"name", RowName{metric.name, row.parameters}.full()},
                      {"default", metric.isLevel0() && row.use != RowUse::OnRequest},
                      {"headline", row.use == RowUse::Headline}});
      if (row.unit) rows.back()["unit"] = row.unit->name;
    }
    metrics.push_back({{"name", metric.name},
                       {"level0", metric.isLevel0()},
                       {"unit", metric.unit.name},
                       {"description", metric.measures},
                       {"method", metric.method},
                       {"versus_shoc", metric.versusShoc},
                       {"real_time_for", iterationOf(metric)},
                       {"rows", rows}});
  }
  std::cout << nlohmann::ordered_json{{"metrics", metrics}}.dump(2) << '\n';
}

// `name` is a family's, a metric's or that of one of its rows.
std::vector<Metric> metricsNamed(const std::string& name) {
  if (name.empty() || name == "all") return catalogue();
  std::vector<Metric> chosen;
  std::vector<std::string> names = familyNames();
  for (const Metric& metric : catalogue()) {
    if (metric.name == RowName::parse(name).metric) return {metric};
    if (metric.family == familyNamed(name)) chosen.push_back(metric);
    names.push_back(metric.name);
  }
  if (!chosen.empty()) return chosen;
  throw InputError(
      fmt::format("unknown metric '{}'{}", name, didYouMean(RowName::parse(name).metric, names)));
}

ExitCode listMetrics(const Arguments& arguments) {
  const std::string name = arguments.operands().empty() ? "" : arguments.operands().front();
  const auto chosen = metricsNamed(name);
  if (arguments.isOn("json")) {
    printJson(chosen);
  } else if (arguments.isOn("markdown")) {
    std::cout << metricsAsMarkdown(chosen);
  } else if (name.empty()) {
    std::cout << metricsOverview(chosen, consoleStyle());
  } else if (familyNamed(name)) {
    std::cout << metricsList(chosen, consoleStyle());
  } else {
    std::cout << metricsInFull(chosen, consoleStyle());
  }
  return ExitCode::Done;
}

const CommandRegistration kMetricsCommand({
    .name = "metrics",
    .summary = "List what can be measured, or describe one metric. NAME is a metric, a family "
               "such as memory, or all. This needs no device.",
    .operands = {"[NAME]", 0, 1},
    .flags = {{"json", "", "Print JSON, with the name of every row."},
              {"markdown", "", "Print the manual's page, docs/metrics.md."}},
    .examples = {"metrics", "metrics memory", "metrics gmem_readbw", "metrics --json"},
    .run = listMetrics,
    .group = CommandGroup::Exploring,
});

}  // namespace
}  // namespace clgauge
