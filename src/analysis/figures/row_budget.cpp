#include "analysis/figures/row_budget.hpp"

namespace clgauge {

void RowBudget::admit(Run& run) {
  constexpr std::size_t kLeastWholeRuns = 3;
  constexpr std::size_t kFewDevices = 6;
  Result& result = run.result;
  std::size_t& whole = wholeRuns_[result.fact("device_name") + '\n' +
                                  result.fact("driver_version") + '\n' + run.label];
  devices_.insert(identityOf(result));
  if (rows_ < mostRows_ || devices_.size() <= kFewDevices || whole < kLeastWholeRuns) {
    rows_ += result.rows.size();
    ++whole;
    return;
  }
  std::vector<Row> kept;
  for (Row& row : result.rows) {
    const bool featured = result.summary.empty() && kept.size() < kMostFeaturedRows;
    if (!featured && !row.mayFitCache && row.throttled.empty()) continue;
    kept.push_back({.name = std::move(row.name),
                    .unit = row.unit,
                    .median = row.median,
                    .cv = row.cv,
                    .mayFitCache = row.mayFitCache,
                    .throttled = std::move(row.throttled)});
  }
  kept.shrink_to_fit();
  run.rowsLeftOut = result.rows.size() - kept.size();
  result.rows = std::move(kept);
}

}  // namespace clgauge
