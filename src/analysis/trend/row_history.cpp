#include "analysis/trend/row_history.hpp"

#include <algorithm>
#include <map>

#include "analysis/verdict/run_verdict.hpp"

namespace clgauge {
namespace {

constexpr std::string_view kNotReached = "the run did not finish";

void addFigure(RowHistory& history, const Row& row, std::size_t place) {
  // Files that give a row as different quantities can't be set in one series; the later win.
  if (history.figures.empty() || row.unit.quantity != history.unit.quantity) {
    history = {.name = history.name, .unit = row.unit};
  }
  if (row.median <= 0) {
    return history.gaps.push_back({place, Gap::Kind::Unmeasured, "its figure is zero"});
  }
  history.gaps.clear();
  history.figures.push_back(row.median * (row.unit.scale / history.unit.scale));
  history.places.push_back(place);
}

bool speaksOf(const RowHistory& history, std::size_t place) {
  return (!history.places.empty() && history.places.back() == place) ||
         (!history.gaps.empty() && history.gaps.back().place == place);
}

}  // namespace

std::optional<std::size_t> RowHistory::lostFrom() const {
  // A row that only some runs measure, such as a weekly one, is absent from the others by habit.
  std::size_t habit = 1;
  for (std::size_t index = 1; index < places.size(); ++index) {
    habit = std::max(habit, places[index] - places[index - 1] - 1);
  }
  std::size_t unmeasured = 0;
  for (std::size_t index = 0; index < gaps.size(); ++index) {
    const Gap::Kind kind = gaps[index].kind;
    if (kind == Gap::Kind::Failed) return index;
    if (figures.empty()) continue;
    if (kind == Gap::Kind::Unmeasured) ++unmeasured;
    if (kind == Gap::Kind::Unsupported || unmeasured > 1) return index;
    if (figures.size() > 1 && index >= habit) return index;
  }
  return std::nullopt;
}

const Gap& RowHistory::tellingGap() const {
  const auto found = std::find_if(gaps.rbegin(), gaps.rend(),
                                  [](const Gap& gap) { return gap.kind != Gap::Kind::Absent; });
  return found == gaps.rend() ? gaps.front() : *found;
}

std::vector<RowHistory> rowHistoriesOf(const Runs& timeline) {
  using enum Gap::Kind;
  std::vector<RowHistory> rows;
  std::map<std::string, std::size_t> indices;
  const auto historyOf = [&](const std::string& name) -> RowHistory& {
    const auto [entry, isNew] = indices.try_emplace(name, rows.size());
    if (isNew) rows.push_back({.name = name});
    return rows[entry->second];
  };
  for (std::size_t place = 0; place < timeline.size(); ++place) {
    const Result& result = timeline[place]->result;
    for (const Row& row : result.rows) addFigure(historyOf(row.name), row, place);
    for (const Omission& omission : result.omitted) {
      const bool failed = omission.status == OmissionStatus::Failed;
      historyOf(omission.name)
          .gaps.push_back({place, failed ? Failed : Unsupported, omission.reason});
    }
    if (timeline[place]->rowsLeftOut > 0) continue;
    const Gap unfinished{place, Unmeasured, kNotReached};
    for (const std::string& name : rowsUnaccountedFor(result)) {
      historyOf(name).gaps.push_back(
          result.complete ? Gap{place, Failed, "it was asked for, but the file lacks it"}
                          : unfinished);
    }
    if (result.requested) continue;
    for (RowHistory& row : rows) {
      if (speaksOf(row, place)) continue;
      row.gaps.push_back(result.complete ? Gap{place, Absent, "it is absent from the file"}
                                         : unfinished);
    }
  }
  std::erase_if(rows, [](const RowHistory& row) { return row.figures.empty() && !row.lostFrom(); });
  return rows;
}

}  // namespace clgauge
