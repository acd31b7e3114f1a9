#include "supervisor/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "measure/launch_lengths.hpp"

namespace clgauge {

Progress::Progress(const std::vector<SelectedRow>& rows, const Settings& settings)
    : settings_(settings), total_(rows.size()) {
  for (const SelectedRow& row : rows) left_[row.name.full()] = &row;
}

void Progress::rowEnded(const SelectedRow& row, double seconds) {
  if (left_.erase(row.name.full()) == 0 || plannedSeconds(row) > 0) return;
  for (Pace* pace : {&pace_, &paceOfFamily_[row.metric->family], &paceOfMetric_[row.metric]}) {
    pace->seconds += seconds;
    ++pace->rows;
  }
}

double Progress::plannedSeconds(const SelectedRow& row) const {
  return row.metric->windowSeconds > 0 ? soakSecondsOf(row, settings_) : 0;
}

// Rows differ tenfold in what they cost, so each is judged by the nearest kin that has run.
std::optional<double> Progress::secondsFor(const SelectedRow& row) const {
  constexpr std::size_t kFewestRows = 3;
  if (const double planned = plannedSeconds(row); planned > 0) return planned;
  if (pace_.rows < kFewestRows) return std::nullopt;
  Pace pace = pace_;
  const auto family = paceOfFamily_.find(row.metric->family);
  if (family != paceOfFamily_.end() && family->second.rows >= kFewestRows) pace = family->second;
  if (paceOfMetric_.contains(row.metric)) pace = paceOfMetric_.at(row.metric);
  return pace.seconds / static_cast<double>(pace.rows);
}

std::optional<double> Progress::secondsLeft() const {
  double sum = 0;
  for (const auto& [name, row] : left_) {
    const auto seconds = secondsFor(*row);
    if (!seconds) return std::nullopt;
    sum += *seconds;
  }
  return sum;
}

std::string Progress::lineFor(const SelectedRow& next) const {
  std::string left;
  if (const auto seconds = secondsLeft()) {
    left = fmt::format("about {} left{}: ", roughDuration(*seconds),
                       plannedSeconds(next) > 0 ? "" : " at this pace");
  }
  return fmt::format("[{}/{}] {}{}", total_ - left_.size() + 1, total_, left, next.name.brief());
}

std::string roughDuration(double seconds) {
  const double step = seconds < 10 ? 1 : 5;
  if (seconds < 90) return fmt::format("{} s", std::max(1.0, std::round(seconds / step)) * step);
  const long minutes = std::lround(seconds / 60);
  if (minutes < 60) return fmt::format("{} min", minutes);
  if (minutes % 60 == 0) return fmt::format("{} h", minutes / 60);
  return fmt::format("{} h {} min", minutes / 60, minutes % 60);
}

}  // namespace clgauge
