#include "metric/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "results/row_filter.hpp"

namespace clgauge {
namespace {

std::vector<std::string> rowNamesOf(const std::vector<Metric>& metrics) {
  std::vector<std::string> names;
  for (const Metric& metric : metrics) {
    for (const RowSpec& row : metric.rows)
      names.push_back(RowName{metric.name, row.parameters}.full());
  }
  return names;
}

bool isUsers(const Metric& metric) { return metric.family == Family::User; }

SelectedRow rowOf(const Metric& metric, const RowSpec& spec) {
  return {&metric,
          {metric.name, spec.parameters},
          spec.limitedBy == Resource::None ? metric.limitedBy : spec.limitedBy,
          spec.unit.value_or(metric.unit),
          spec.workPerIteration};
}

}  // namespace

double SelectedRow::workPerIteration() const {
  if (ownWork > 0) return ownWork;
  if (metric->workParameter.empty()) return metric->workPerIteration;
  return static_cast<double>(name.number(metric->workParameter));
}

std::vector<SelectedRow> selectRows(const std::vector<Metric>& metrics, const std::string& filter) {
  const bool excludes = filter.starts_with('-');
  const RowFilter expression(filter);
  const bool hasUsers = std::any_of(metrics.begin(), metrics.end(), isUsers);
  std::vector<SelectedRow> rows;
  for (const Metric& metric : metrics) {
    if (metric.inclusion == Inclusion::ByName &&
        (excludes || filter.find(metric.name) == std::string::npos))
      continue;
    for (const RowSpec& spec : metric.rows) {
      SelectedRow row = rowOf(metric, spec);
      const bool byDefault =
          hasUsers ? isUsers(metric) : metric.isLevel0() && spec.use != RowUse::OnRequest;
      const bool wanted = filter.empty() ? byDefault : expression.matches(row.name.full());
      if (wanted) rows.push_back(std::move(row));
    }
  }
  if (!rows.empty()) return rows;
  std::vector<std::string> choices = rowNamesOf(metrics);
  choices.emplace_back("all");
  throw InputError(
      fmt::format("--benchmark_filter={} matches no row (the command 'metrics' lists them all){}",
                  filter, hintFor(filter, choices)));
}

std::vector<std::string> doubtsAboutFilter(const std::vector<Metric>& metrics,
                                           const std::string& filter) {
  // Only without brackets and escapes is each part between bars an expression of its own.
  if (filter.find_first_of("([{\\") != std::string::npos) return {};
  const std::vector<std::string> rows = rowNamesOf(metrics);
  std::vector<std::string> doubts;
  for (const std::string& part : split(filter.substr(filter.starts_with('-') ? 1 : 0), '|')) {
    const RowFilter expression(part);
    if (std::any_of(rows.begin(), rows.end(),
                    [&](const std::string& row) { return expression.matches(row); }))
      continue;
    doubts.push_back(
        fmt::format("'{}' in --benchmark_filter matches no row{}", part, hintFor(part, rows)));
  }
  return doubts;
}

SelectedRow findRow(const std::vector<Metric>& metrics, const std::string& name) {
  const RowName wanted = RowName::parse(name);
  for (const Metric& metric : metrics) {
    if (metric.name != wanted.metric) continue;
    for (const RowSpec& spec : metric.rows) {
      if (spec.parameters == wanted.parameters) return rowOf(metric, spec);
    }
  }
  throw InputError("this build has no row " + name);
}

}  // namespace clgauge
