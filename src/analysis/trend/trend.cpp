#include "analysis/trend/trend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/compare/comparison.hpp"
#include "analysis/trend/shifts.hpp"
#include "analysis/trend/timelines.hpp"

namespace clgauge {
namespace {

const Omission kZero{.reason = "its figure is zero"};
const Omission kNotReached{.reason = "the run did not finish"};

// What one timeline says of one row. A place is a run's index in the timeline.
struct RowHistory {
  std::string name;
  Unit unit = units::kNanoseconds;
  std::vector<double> figures;
  std::vector<std::size_t> places;                                 // of the figures
  std::vector<std::pair<std::size_t, const Omission*>> omissions;  // since the last figure
  bool everFailed = false;

  void add(const Row& row, std::size_t place) {
    if (figures.empty()) unit = row.unit;
    // Files that give a row as different quantities can't be set in one series; the later win.
    if (row.unit.quantity != unit.quantity) *this = {.name = name, .unit = row.unit};
    if (row.median <= 0) return omissions.push_back({place, &kZero});
    omissions.clear();
    figures.push_back(row.median * (row.unit.scale / unit.scale));
    places.push_back(place);
  }
};

std::vector<RowHistory> rowHistoriesOf(const Runs& runs) {
  std::vector<RowHistory> rows;
  std::map<std::string_view, std::size_t> indices;
  const auto historyOf = [&](const std::string& name) -> RowHistory& {
    const auto [entry, isNew] = indices.try_emplace(name, rows.size());
    if (isNew) rows.push_back({.name = name});
    return rows[entry->second];
  };
  for (std::size_t place = 0; place < runs.size(); ++place) {
    for (const Row& row : runs[place]->result.rows) historyOf(row.name).add(row, place);
    for (const Omission& omission : runs[place]->result.omitted) {
      RowHistory& row = historyOf(omission.name);
      row.omissions.emplace_back(place, &omission);
      row.everFailed |= omission.status == OmissionStatus::Failed;
    }
    if (runs[place]->result.complete) continue;
    for (RowHistory& row : rows) {
      if (row.places.empty() || row.places.back() == place) continue;
      if (row.omissions.empty() || row.omissions.back().first != place) {
        row.omissions.emplace_back(place, &kNotReached);
      }
    }
  }
  // A row that the device never supported is no news.
  std::erase_if(rows, [](const RowHistory& row) {
    return row.figures.empty() && !row.omissions.empty() && !row.everFailed;
  });
  return rows;
}

std::string reasonOf(const Omission& omission) {
  return fmt::format("{}: {}", nameOf(omission.status), omission.reason);
}

// Adds one timeline and its steps to a trend.
class TimelineJudge {
 public:
  TimelineJudge(const Runs& runs, Trend& trend) : runs_(runs), trend_(trend) {}

  void judge(const std::vector<RowHistory>& rows, double risk) {
    Timeline timeline{runs_};
    for (const RowHistory& row : rows) timeline.rows.push_back(judgeRow(row, risk));
    trend_.timelines.push_back(std::move(timeline));
  }

 private:
  RowTrend judgeRow(const RowHistory& row, double risk) {
    RowTrend verdict{row.name, row.figures.size(), row.figures.size() >= kLeastSeries};
    if (verdict.judged) {
      const Shifts shifts = findShifts(row.figures, trend_.rules.threshold, risk);
      for (const Shift& shift : shifts.lasting) addShift(row, shift);
      if (shifts.latestChange && row.places.back() + 1 == runs_.size()) {
        verdict.doubt =
            fmt::format("the latest run alone is off by {:+.1f}%", 100 * *shifts.latestChange);
      }
    }
    if (row.omissions.size() >= 2 && !row.figures.empty()) {
      addLoss(row);
      verdict.judged = true;
    } else if (!row.omissions.empty() && row.omissions.back().first + 1 == runs_.size()) {
      verdict.doubt = "in the latest run, " + reasonOf(*row.omissions.back().second);
    }
    return verdict;
  }

  void addShift(const RowHistory& row, Shift shift) {
    const bool drifts = shift.first < shift.last;
    // Where the noise leaves a choice, a change in the context settles it.
    const auto changesAt = [&](std::size_t at) {
      return changesBetween(row.places[at - 1], row.places[at]).size();
    };
    for (const std::size_t other : shift.otherPlaces) {
      if (changesAt(other) > changesAt(shift.first)) shift.first = shift.last = other;
    }
    const std::size_t last = row.places[shift.last];
    add({.kind = drifts ? StepKind::Drift : StepKind::Step,
         .row = row.name,
         .first = runs_[row.places[shift.first]],
         .last = runs_[last],
         .unit = row.unit,
         .before = shift.before,
         .after = shift.after,
         .recent = isRecent(row.figures.size() - shift.last, row.places.back()),
         .context = changesBetween(row.places[shift.first - 1], last)});
  }

  void addLoss(const RowHistory& row) {
    const std::size_t first = row.omissions.front().first;
    add({.kind = StepKind::Lost,
         .row = row.name,
         .first = runs_[first],
         .last = runs_[first],
         .reason = reasonOf(*row.omissions.front().second),
         .recent = isRecent(row.omissions.size(), row.omissions.back().first),
         .context = changesBetween(row.places.back(), first)});
  }

  void add(Step step) {
    step.timeline = trend_.timelines.size();
    trend_.steps.push_back(std::move(step));
  }

  // A row that only some runs measure counts its own runs, for as long as it is still measured.
  bool isRecent(std::size_t runsOfRow, std::size_t lastPlaceOfRow) const {
    return std::max(runsOfRow, runs_.size() - lastPlaceOfRow) <= trend_.rules.recent;
  }

  // Many rows step at one place, so the answers are kept.
  const std::vector<ContextChange>& changesBetween(std::size_t from, std::size_t to) {
    const auto [entry, isNew] = changes_.try_emplace({from, to});
    if (isNew) entry->second = contextChanges({runs_[from]->result}, {runs_[to]->result});
    return entry->second;
  }

  const Runs& runs_;
  Trend& trend_;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<ContextChange>> changes_;
};

// A run that died before it reached a device may not say which, nor with what statistic. It counts
// against every timeline of its host that it could belong to.
std::vector<Runs> timelinesWithDeadRuns(const Runs& runs) {
  Runs live;
  Runs dead;
  for (const Run* run : runs) {
    const Result& result = run->result;
    (!result.complete && !result.context.contains("timer") && result.rows.empty() ? dead : live)
        .push_back(run);
  }
  if (live.empty()) return timelinesOf(runs);
  std::vector<Runs> timelines = timelinesOf(live);
  const Chronology chronology(runs);
  for (Runs& timeline : timelines) {
    const Result& last = timeline.back()->result;
    for (const Run* run : dead) {
      const auto agrees = [&](const char* key) {
        return run->result.fact(key).empty() || run->result.fact(key) == last.fact(key);
      };
      if (!agrees("host_name") || !agrees("device_name") || !agrees("device_selector")) continue;
      const auto later = [&](const Run* other) { return chronology.isBefore(run, other); };
      timeline.insert(std::find_if(timeline.begin(), timeline.end(), later), run);
    }
  }
  return timelines;
}

std::vector<std::string> notesOn(const Runs& runs) {
  std::size_t undated = 0;
  std::size_t unfinished = 0;
  std::set<std::string> statistics;
  for (const Run* run : runs) {
    undated += run->time ? 0 : 1;
    unfinished += run->result.complete ? 0 : 1;
    statistics.insert(statisticOf(run->result));
  }
  std::vector<std::string> notes;
  if (undated > 0) {
    notes.push_back(fmt::format(
        "Files with no readable date: {} of {}. Each is placed after the file given before it.",
        undated, runs.size()));
  }
  if (unfinished > 0) {
    notes.push_back(fmt::format("Runs that did not finish: {} of {}. Their finished rows count.",
                                unfinished, runs.size()));
  }
  if (statistics.size() > 1) {
    notes.emplace_back("Runs that were made with different statistics are judged apart.");
  }
  return notes;
}

}  // namespace

std::string_view nameOf(StepKind kind) {
  if (kind == StepKind::Step) return "step";
  return kind == StepKind::Drift ? "drift" : "lost";
}

std::size_t Trend::rowsJudged() const {
  std::size_t judged = 0;
  for (const Timeline& timeline : timelines) {
    for (const RowTrend& row : timeline.rows) judged += row.judged ? 1 : 0;
  }
  return judged;
}

std::size_t Trend::recentLosses() const {
  return std::count_if(steps.begin(), steps.end(), [](const Step& step) { return step.fails(); });
}

const UnreadableRun* Trend::recentUnreadable() const {
  return !unreadable.empty() && unreadable.back().recent ? &unreadable.back() : nullptr;
}

Trend findTrend(const Runs& runs, const TrendRules& rules) {
  Trend trend{.rules = rules, .notes = notesOn(runs)};
  const std::vector<Runs> timelines = timelinesWithDeadRuns(runs);
  std::vector<std::vector<RowHistory>> rows;
  double series = 0;
  for (const Runs& timeline : timelines) {
    rows.push_back(rowHistoriesOf(timeline));
    for (const RowHistory& row : rows.back()) series += row.figures.size() >= kLeastSeries ? 1 : 0;
  }
  // All rows of all devices share the risk of a false alarm.
  const double risk = (1 - kConfidence) / std::max(1.0, series);
  for (std::size_t index = 0; index < timelines.size(); ++index) {
    TimelineJudge(timelines[index], trend).judge(rows[index], risk);
  }

  const Chronology chronology(runs);
  std::stable_sort(trend.steps.begin(), trend.steps.end(), [&](const Step& one, const Step& other) {
    return chronology.isBefore(one.first, other.first);
  });
  return trend;
}

}  // namespace clgauge
