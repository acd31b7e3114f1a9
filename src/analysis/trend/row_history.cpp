#include "analysis/trend/row_history.hpp"

#include <algorithm>
#include <set>

#include "analysis/verdict/identity.hpp"
#include "analysis/verdict/run_verdict.hpp"

namespace clgauge {
namespace {

constexpr Gap kNotReached{.kind = Gap::Kind::Unmeasured, .reason = "the run did not finish"};
constexpr Gap kLostFromFile{.kind = Gap::Kind::Failed,
                            .reason = "it was asked for, but the file lacks it"};

void addFigure(RowHistory& history, double figure, const Unit& unit, std::size_t place) {
  // Files that give a row as different quantities can't be set in one series; the later win.
  if (history.figures.empty() || unit.quantity != history.unit.quantity) {
    history = {.name = history.name, .unit = unit};
  }
  if (figure <= 0) {
    return history.gaps.push_back({place, Gap::Kind::Unmeasured, "its figure is zero"});
  }
  history.gaps.clear();
  history.figures.push_back(figure * (unit.scale / history.unit.scale));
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

const Unit* RowLog::kept(const Unit& unit) {
  const auto known = std::ranges::find(units_, unit);
  return known == units_.end() ? &units_.emplace_back(unit) : &*known;
}

void RowLog::add(const Run& run) {
  using enum Gap::Kind;
  const Result& result = run.result;
  Logged& logged = runs_[&run] = {.fingerprint = clgauge::fingerprintOf(result)};
  logged.readings.reserve(result.rows.size());
  for (const Row& row : result.rows) {
    logged.readings.push_back({kept(row.name), kept(row.unit), row.median});
  }
  for (const Omission& omission : result.omitted) {
    const Gap::Kind kind = omission.status == OmissionStatus::Failed ? Failed : Unsupported;
    logged.gaps.emplace_back(kept(omission.name), Gap{0, kind, *kept(omission.reason)});
  }
  for (const std::string& name : rowsUnaccountedFor(result)) {
    logged.gaps.emplace_back(kept(name), result.complete ? kLostFromFile : kNotReached);
  }
  if (result.requested) return;
  logged.silence = !result.complete        ? kNotReached
                   : result.hasLostEntries ? kLostFromFile
                                           : Gap{0, Absent, "it is absent from the file"};
}

// A trend still asks a run for its context, why it was throttled, and whether it omitted any row.
void RowLog::addAndShrink(Run& run) {
  add(run);
  Result& whole = run.result;
  Result rest{.complete = whole.complete, .oddEntries = whole.oddEntries};
  for (const auto& fact : whole.context) {
    if (!fact.first.starts_with("health_")) rest.context.insert(fact);
  }
  std::set<std::string> throttles = {""};
  for (const Row& row : whole.rows) {
    if (throttles.insert(row.throttled).second) rest.rows.push_back({.throttled = row.throttled});
  }
  if (!whole.omitted.empty()) rest.omitted = {whole.omitted.front()};
  run.rowsLeftOut = whole.rows.size() - rest.rows.size();
  whole = std::move(rest);
}

std::vector<RowHistory> RowLog::historiesOf(const Runs& timeline) const {
  std::vector<RowHistory> rows;
  std::unordered_map<const std::string*, std::size_t> indices;
  const auto historyOf = [&](const std::string* name) -> RowHistory& {
    const auto [entry, isNew] = indices.try_emplace(name, rows.size());
    if (isNew) rows.push_back({.name = *name});
    return rows[entry->second];
  };
  for (std::size_t place = 0; place < timeline.size(); ++place) {
    const Logged& run = runs_.at(timeline[place]);
    for (const auto& [name, unit, figure] : run.readings) {
      addFigure(historyOf(name), figure, *unit, place);
    }
    for (const auto& [name, gap] : run.gaps) {
      historyOf(name).gaps.push_back({place, gap.kind, gap.reason});
    }
    if (!run.silence) continue;
    for (RowHistory& row : rows) {
      if (!speaksOf(row, place))
        row.gaps.push_back({place, run.silence->kind, run.silence->reason});
    }
  }
  std::erase_if(rows, [](const RowHistory& row) { return row.figures.empty() && !row.lostFrom(); });
  return rows;
}

}  // namespace clgauge
