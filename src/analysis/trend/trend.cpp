#include "analysis/trend/trend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "analysis/compare/comparison.hpp"
#include "analysis/trend/shifts.hpp"
#include "analysis/trend/timelines.hpp"
#include "analysis/verdict/grouping.hpp"
#include "common/text.hpp"
#include "common/timestamp.hpp"

namespace clgauge {
namespace {

std::string reasonOf(const Gap& gap) {
  const char* status = gap.kind == Gap::Kind::Unsupported ? "unsupported"
                       : gap.kind == Gap::Kind::Absent    ? "missing"
                                                          : "failed";
  return fmt::format("{}: {}", status, gap.reason);
}

// A step by its row, its first run, whether it has figures and whether it is recent.
using StepKeys = std::set<std::tuple<std::string, const Run*, bool, bool>>;

// Adds one timeline and its steps to a trend.
class TimelineJudge {
 public:
  TimelineJudge(const Runs& runs, TimelineState state, double risk, Trend& trend, StepKeys& told)
      : runs_(runs), state_(state), risk_(risk), trend_(trend), told_(told) {}

  void judge(const std::vector<RowHistory>& rows) {
    Timeline timeline{runs_, state_};
    for (const RowHistory& row : rows) timeline.rows.push_back(judgeRow(row));
    if (state_ == TimelineState::Current) {
      doubtLatestRun();
    } else if (state_ != TimelineState::Superseded) {
      add({.kind = StepKind::Stopped,
           .first = runs_.back(),
           .last = runs_.back(),
           .reason = "the device has no later run, though the history goes on",
           .recent = state_ == TimelineState::JustStopped});
    }
    trend_.timelines.push_back(std::move(timeline));
  }

 private:
  Shifts shiftsOf(const RowHistory& row, std::size_t count) const {
    if (count < kLeastSeries) return {};
    return findShifts(
        {row.figures.begin(), row.figures.begin() + static_cast<std::ptrdiff_t>(count)},
        trend_.rules.thresholds.of(row.name), risk_);
  }

  RowTrend judgeRow(const RowHistory& row) {
    RowTrend verdict{row.name, row.figures.size(), row.figures.size() >= kLeastSeries};
    const Shifts shifts = shiftsOf(row, row.figures.size());
    addShifts(row, shifts.lasting);
    if (shifts.latestChange && row.places.back() + 1 == runs_.size()) {
      verdict.doubt =
          fmt::format("the latest run alone is off by {:+.1f}%", 100 * *shifts.latestChange);
      const bool isWorse = (*shifts.latestChange < 0) == row.unit.higherIsBetter();
      verdict.latestLoss = isWorse ? std::abs(*shifts.latestChange) : 0;
    }
    if (const auto lost = row.lostFrom()) {
      addLoss(row, *lost);
      verdict.judged = true;
    } else if (!row.gaps.empty() && row.tellingGap().place + 1 == runs_.size()) {
      verdict.doubt = "in the latest run, " + reasonOf(row.tellingGap());
    }
    return verdict;
  }

  // Noise can hide a shift for many runs. So it is recent if the history, less its recent runs,
  // did not show it yet, or if it was still going on in them.
  void addShifts(const RowHistory& row, const std::vector<Shift>& shifts) {
    if (shifts.empty()) return;
    const std::size_t older =
        row.figures.size() - std::min(row.figures.size(), trend_.rules.recent);
    const std::vector<Shift> known = shiftsOf(row, older).lasting;
    for (std::size_t index = 0; index < shifts.size(); ++index) {
      const Shift& shift = shifts[index];
      const bool wasKnown = std::ranges::any_of(known, [&](const Shift& earlier) {
        return (earlier.after < earlier.before) == (shift.after < shift.before) &&
               (index == 0 || earlier.last > shifts[index - 1].last);
      });
      addShift(row, shift, (!wasKnown || shift.last >= older) && isRecent(row.places.back()));
    }
  }

  void addShift(const RowHistory& row, Shift shift, bool recent) {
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
         .recent = recent,
         .context = changesBetween(row.places[shift.first - 1], last)});
  }

  // A row that fails is a loss for as long as it does. One that is merely gone becomes old news.
  void addLoss(const RowHistory& row, std::size_t lostFrom) {
    const Gap& gap = row.tellingGap();
    const bool fails = gap.kind == Gap::Kind::Failed || gap.kind == Gap::Kind::Unmeasured;
    const bool failsNow =
        fails && gap.place + 1 == runs_.size() && state_ == TimelineState::Current;
    const bool isNews =
        row.gaps.size() - lostFrom <= trend_.rules.recent && isRecent(row.gaps.back().place);
    const std::size_t first = row.gaps.front().place;
    Step step{.kind = StepKind::Lost,
              .row = row.name,
              .first = runs_[first],
              .last = runs_[first],
              .reason = reasonOf(gap),
              .recent = failsNow || isNews || (fails && isRecent(gap.place))};
    if (!row.places.empty()) step.context = changesBetween(row.places.back(), first);
    add(std::move(step));
  }

  void doubtLatestRun() {
    const Result& latest = runs_.back()->result;
    const char* doubt = !latest.complete             ? "did not finish"
                        : !latest.oddEntries.empty() ? "has entries that cannot be read"
                        : runs_.back()->rowsMeasured() == 0 && !latest.omitted.empty()
                            ? "measured nothing"
                            : nullptr;
    if (doubt == nullptr) return;
    const std::string clause =
        fmt::format("the latest run, {}, {}", printable(runs_.back()->file), doubt);
    if (std::ranges::count(trend_.open, clause) == 0) trend_.open.push_back(clause);
  }

  // A pool and one of its runners may both show a step, which is then told once.
  void add(Step step) {
    const bool couldBeOfAnyDevice = step.first->rowsMeasured() == 0;
    const bool isNew = told_.emplace(step.row, step.first, step.hasFigures(), step.recent).second;
    if (!isNew && !couldBeOfAnyDevice) return;
    step.timeline = trend_.timelines.size();
    trend_.steps.push_back(std::move(step));
  }

  bool isRecent(std::size_t place) const {
    return state_ == TimelineState::Current && runs_.size() - place <= trend_.rules.recent;
  }

  // Many rows step at one place, so the answers are kept.
  const std::vector<ContextChange>& changesBetween(std::size_t from, std::size_t to) {
    const auto [entry, isNew] = changes_.try_emplace({from, to});
    if (isNew) entry->second = contextChanges({runs_[from]->result}, {runs_[to]->result});
    return entry->second;
  }

  const Runs& runs_;
  TimelineState state_;
  double risk_;
  Trend& trend_;
  StepKeys& told_;
  std::map<std::pair<std::size_t, std::size_t>, std::vector<ContextChange>> changes_;
};

// Copies of a run would make one bad night look lasting, or push a loss out of the recent runs.
Runs withoutCopies(const Runs& runs, const RowLog& log) {
  Runs distinct;
  for (const Runs& copies : groupBy(runs, [&](const Run& run) {
         return std::tuple(log.fingerprintOf(run), run.time, run.time ? "" : run.file);
       })) {
    distinct.push_back(copies.front());
  }
  return distinct;
}

// A run whose date is missing or absurd may be the latest. One with an absurd date is left out.
void doubtDates(Runs& runs, Trend& trend) {
  constexpr double kTenYears = 3653 * kSecondsPerDay;
  std::vector<double> times;
  for (const Run* run : runs) {
    if (run->time) times.push_back(*run->time);
  }
  if (times.empty()) return;
  const auto middle = times.begin() + static_cast<std::ptrdiff_t>(times.size() / 2);
  std::nth_element(times.begin(), middle, times.end());
  const auto isAbsurd = [&](const Run* run) {
    return run->time && std::abs(*run->time - *middle) > kTenYears;
  };
  std::vector<std::string> files;
  for (const Run* run : runs) {
    if (!run->time || isAbsurd(run)) files.push_back(printable(run->file));
  }
  if (files.empty()) return;
  trend.open.push_back(fmt::format("the date is missing or over ten years from the others' in {}",
                                   listed(files, 3)));
  std::erase_if(runs, isAbsurd);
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
  constexpr std::array kNames = {"step", "drift", "lost", "stopped"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::vector<std::pair<const Timeline*, const RowTrend*>> Trend::currentRows() const {
  std::vector<std::pair<const Timeline*, const RowTrend*>> rows;
  for (const Timeline& timeline : timelines) {
    if (timeline.state != TimelineState::Current) continue;
    for (const RowTrend& row : timeline.rows) rows.emplace_back(&timeline, &row);
  }
  return rows;
}

std::size_t Trend::rowsJudged() const {
  return std::ranges::count_if(currentRows(), [](auto row) { return row.second->judged; });
}

std::size_t Trend::recentLosses() const {
  return std::count_if(steps.begin(), steps.end(), [](const Step& step) { return step.fails(); });
}

Verdict Trend::verdict() const {
  Verdict verdict(
      fmt::format("no row has the {} runs on one device that a step needs", kLeastSeries),
      kWordsOnChanges);
  const auto rows = currentRows();
  const auto doubts =
      std::ranges::count_if(rows, [](auto row) { return !row.second->doubt.empty(); });
  const std::size_t losses = recentLosses();
  std::string tally =
      fmt::format("{} recent {} among {}; {} of {} judged", losses, losses == 1 ? "loss" : "losses",
                  counted(steps.size(), "step"), rowsJudged(), counted(rows.size(), "row"));
  if (doubts > 0) tally += fmt::format("; the next run decides on {}", counted(doubts, "row"));
  if (losses > 0) verdict.failed(tally);
  if (rowsJudged() > 0) verdict.shown(tally);
  for (const std::string& clause : open) verdict.leftOpen(clause);
  if (unreadable.empty()) return verdict;
  // Such a file has no known age. A loss that is known all the same keeps its exit code.
  const std::string clause = counted(unreadable.size(), "file") + " cannot be read";
  losses > 0 ? verdict.leftOpen(clause) : verdict.unreadable(clause);
  return verdict;
}

Trend findTrend(const Runs& runs, const TrendRules& rules) {
  RowLog log;
  for (const Run* run : runs) log.add(*run);
  return findTrend(runs, log, rules);
}

Trend findTrend(const Runs& given, const RowLog& log, const TrendRules& rules) {
  Runs runs = withoutCopies(given, log);
  Trend trend{.rules = rules, .notes = notesOn(runs)};
  doubtDates(runs, trend);
  const std::vector<Runs> timelines = timelinesOf(runs);
  std::vector<std::vector<RowHistory>> rows;
  double series = 0;
  for (const Runs& timeline : timelines) {
    rows.push_back(log.historiesOf(timeline));
    for (const RowHistory& row : rows.back()) series += row.figures.size() >= kLeastSeries ? 1 : 0;
  }
  // All rows of all devices share the risk of a false alarm.
  const double risk = (1 - kConfidence) / std::max(1.0, series);
  const std::vector<TimelineState> states = statesOf(timelines, rules.recent);
  StepKeys told;
  for (std::size_t index = 0; index < timelines.size(); ++index) {
    TimelineJudge(timelines[index], states[index], risk, trend, told).judge(rows[index]);
  }

  const Chronology chronology(runs);
  std::stable_sort(trend.steps.begin(), trend.steps.end(), [&](const Step& one, const Step& other) {
    return chronology.isBefore(one.first, other.first);
  });
  return trend;
}

}  // namespace clgauge
