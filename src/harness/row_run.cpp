#include "harness/row_run.hpp"

#include <fmt/ranges.h>

#include <regex>

#include "results/errors.hpp"
#include "results/text.hpp"

namespace clgauge {
namespace {

std::regex compileFilter(const std::string& filter, const std::string& expression) {
  try {
    return std::regex(expression, std::regex::extended);
  } catch (const std::regex_error& error) {
    throw InputError(fmt::format(
        "--benchmark_filter={} is not a POSIX extended regular expression ({}); for any text "
        "write .*",
        filter, error.what()));
  }
}

[[noreturn]] void rejectUnmatched(const std::vector<Metric>& metrics, const std::string& filter) {
  const bool namesARow = filter.find('/') != std::string::npos;
  std::vector<std::string> choices = {"all"};
  for (const Metric& metric : metrics) {
    choices.push_back(metric.name);
    for (const RowSpec& row : metric.rows) {
      if (namesARow) choices.push_back(RowName{metric.name, row.parameters}.brief());
    }
  }
  throw InputError(fmt::format(
      "--benchmark_filter={} matches no row; did you mean {}? The command 'metrics' lists them all",
      filter, nearestChoice(filter, choices)));
}

}  // namespace

double RowRun::workPerIteration() const {
  if (metric->workParameter.empty()) return metric->workPerIteration;
  return static_cast<double>(name.number(metric->workParameter));
}

double RowRun::iterations() const {
  if (!plan) return 1;
  return plan->shape.work * plan->launch.groups * plan->launch.trips *
         static_cast<double>(plan->launches) / workPerIteration();
}

std::string RowRun::variant() const {
  if (!plan || plan->shape.variants.empty()) return {};
  return plan->shape.variants.at(plan->launch.variant);
}

std::string RowRun::label() const {
  if (!plan) return {};
  std::vector<std::string> parts = {plan->shape.label, variant()};
  if (plan->shape.maxGroups > 1) parts.push_back(fmt::format("{} a launch", plan->launch.groups));
  if (plan->shape.maxTrips > 1) parts.push_back(fmt::format("{} trips", plan->launch.trips));
  if (launchTooShortForHost) parts.emplace_back("includes launch overhead");
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<RowRun> selectRows(const std::vector<Metric>& metrics, const std::string& filter) {
  const bool excludes = filter.starts_with('-');
  const std::regex expression =
      compileFilter(filter, filter == "all" || filter.empty() ? "." : filter.substr(excludes));
  std::vector<RowRun> rows;
  for (const Metric& metric : metrics) {
    for (const RowSpec& spec : metric.rows) {
      RowName name{metric.name, spec.parameters};
      const bool wanted = filter.empty() ? metric.level0 && spec.use != RowUse::OnRequest
                                         : std::regex_search(name.full(), expression) != excludes;
      if (!wanted) continue;
      const Resource limit = spec.limitedBy == Resource::None ? metric.limitedBy : spec.limitedBy;
      rows.push_back({.metric = &metric, .name = std::move(name), .limitedBy = limit});
    }
  }
  if (rows.empty()) rejectUnmatched(metrics, filter);
  return rows;
}

}  // namespace clgauge
