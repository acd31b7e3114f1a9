#include "results/lost_entries.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace clgauge {
namespace {

// Families count from 0, and so do the rows of each.
double holesInNumbering(const std::vector<RowEntries>& rows) {
  std::map<double, std::set<double>> families;
  for (const RowEntries& row : rows) {
    const auto family = row.first->number("family_index");
    const auto instance = row.first->number("per_family_instance_index");
    if (family && instance) families[*family].insert(*instance);
  }
  if (families.empty()) return 0;
  double holes = families.rbegin()->first + 1 - static_cast<double>(families.size());
  for (const auto& [family, instances] : families) {
    holes += *instances.rbegin() + 1 - static_cast<double>(instances.size());
  }
  return holes;
}

}  // namespace

bool showsLostEntries(const Result& result, const std::vector<RowEntries>& rows) {
  // An omitted row may have used up a number.
  if (holesInNumbering(rows) > static_cast<double>(result.omitted.size())) return true;

  std::set<std::string_view> names;
  for (const RowEntries& row : rows) names.insert(row.name);
  for (const Omission& omission : result.omitted) names.insert(omission.name);
  std::set<std::string_view> metrics;
  for (const std::string_view name : names) metrics.insert(name.substr(0, name.find('/')));
  const auto lacksItsRow = [&](const Headline& headline) {
    return !headline.derived && !headline.row.empty() && !names.contains(headline.row);
  };
  const auto lacksRows = [&](const auto& traits) { return !metrics.contains(traits.first); };
  return std::ranges::any_of(result.summary, lacksItsRow) ||
         std::ranges::any_of(result.metrics, lacksRows);
}

}  // namespace clgauge
