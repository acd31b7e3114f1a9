#include "analysis/compare/applications.hpp"

#include <algorithm>
#include <map>

#include "analysis/compare/comparison.hpp"
#include "common/text.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

struct WeighedRow {
  const RowComparison* row = nullptr;
  std::string kernel;
  double share = 0;

  // A file that counts its work gives a rate.
  double timeChange(double change) const {
    return row->unit.isRate() ? 1 / (1 + change) - 1 : change;
  }
};

// The rows' intervals hold all at once, so the same weighing of their ends holds for the sum.
ApplicationChange changeOfApplication(const std::string& name, std::vector<WeighedRow> rows) {
  ApplicationChange result{.name = name};
  result.broken = std::ranges::count_if(
      rows, [](const WeighedRow& each) { return each.row->before && !each.row->after; });
  std::erase_if(rows, [](const WeighedRow& each) { return !each.row->change || each.share <= 0; });
  if (rows.empty()) return result;

  double shares = 0, change = 0, low = 0, high = 0;
  std::map<std::string, double> byKernel;
  for (const WeighedRow& each : rows) {
    const double part = each.share * each.timeChange(*each.row->change);
    shares += each.share;
    change += part;
    byKernel[each.kernel] += part;
    const Interval interval = each.row->interval.value_or(Interval());
    low += each.share * std::min(each.timeChange(interval.low), each.timeChange(interval.high));
    high += each.share * std::max(each.timeChange(interval.low), each.timeChange(interval.high));
  }
  result.covered = std::min(shares, 1.0);
  result.change = change / shares;
  if (std::ranges::all_of(rows, [](const WeighedRow& each) { return bool(each.row->interval); })) {
    result.low = low / shares;
    result.high = high / shares;
  }
  double sameWay = 0;
  for (const auto& [kernel, part] : byKernel) sameWay += part * change > 0 ? part : 0;
  for (const auto& [kernel, part] : byKernel) {
    if (sameWay != 0 && part / sameWay > 0.5) result.mostlyIn = kernel;
  }
  return result;
}

}  // namespace

std::vector<ApplicationChange> applicationChanges(const std::vector<Result>& runs,
                                                  const std::vector<RowComparison>& rows) {
  const auto factOf = [&](const std::string& key) {
    const auto run =
        std::ranges::find_if(runs, [&](auto& each) { return each.context.contains(key); });
    return run == runs.end() ? std::string() : run->fact(key);
  };
  constexpr std::string_view kPrefix = "user_";
  std::map<std::string, double> rowsOfMetric;
  for (const RowComparison& row : rows) ++rowsOfMetric[RowName::parse(row.name).metric];
  std::map<std::string, std::vector<WeighedRow>> byApplication;
  for (const RowComparison& row : rows) {
    const std::string metric = RowName::parse(row.name).metric;
    if (!metric.starts_with(kPrefix)) continue;
    const std::string application = factOf(metric + "_application");
    const auto share = parseNumber(factOf(metric + "_share"));
    if (application.empty() || !share) continue;
    // The rows of a sweep divide their kernel's share.
    byApplication[application].push_back(
        {&row, metric.substr(kPrefix.size()), *share / rowsOfMetric[metric]});
  }
  std::vector<ApplicationChange> changes;
  changes.reserve(byApplication.size());
  for (const auto& [name, own] : byApplication) changes.push_back(changeOfApplication(name, own));
  return changes;
}

}  // namespace clgauge
