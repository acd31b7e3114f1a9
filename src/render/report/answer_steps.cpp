// What `trend` says of a history.
#include <algorithm>
#include <set>

#include "common/timestamp.hpp"
#include "render/html/page.hpp"
#include "render/report/answers.hpp"
#include "render/report/events.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostStepsListed = 3;

std::string dayOf(const Run& run) { return run.time ? formatDate(*run.time) : run.file; }

// The steps that began with each run, the latest first.
std::vector<Event> latestFirst(const Trend& trend) {
  std::vector<Event> events;
  for (const Step& step : trend.steps) {
    if (events.empty() || events.back().steps.front()->first != step.first) events.emplace_back();
    events.back().steps.push_back(&step);
  }
  for (Event& event : events) std::stable_sort(event.steps.begin(), event.steps.end(), mattersMore);
  std::reverse(events.begin(), events.end());
  return events;
}

Html sentenceOn(const Review& review) {
  const auto& steps = review.trend.steps;
  const Verdict verdict = review.trend.verdict();
  if (verdict.outcome() == Outcome::NoAnswer)
    return html("No answer on the trend: {}.", verdict.reason());
  if (steps.empty()) return html("No lasting change in {}.", counted(review.runs.size(), "run"));
  for (const Step& step : steps) {
    if (step.kind != StepKind::Stopped) continue;
    if (!step.fails() && steps.size() > 1) continue;
    return html("{} on {} has had no run since {}.", deviceNameOf(*step.first),
                whereaboutsOf(*step.first), dayOf(*step.first));
  }
  std::set<std::string> worse, better, days;
  for (const Step& step : steps) {
    (step.isLoss() ? worse : better).insert(step.row);
    days.insert(dayOf(*step.first));
  }
  std::vector<std::string> moves;
  if (!worse.empty()) moves.push_back(counted(worse.size(), "row") + " got worse");
  if (!better.empty()) moves.push_back(counted(better.size(), "row") + " got better");
  const std::string latest = dayOf(*steps.back().first);
  if (days.size() == 1) return html("{}, starting on {}.", listed(moves), latest);
  return html("{}, on {}; the latest is {}.", listed(moves), counted(days.size(), "date"), latest);
}

Html detailOf(const Review& review) {
  const Trend& trend = review.trend;
  const std::string recent = counted(trend.rules.recent, "run");
  Html detail = html("<code>bench trend</code> looked for lasting steps of more than {:g}% in {}.",
                     100 * trend.rules.thresholds.general(), counted(trend.rowsJudged(), "row"));
  if (review.runsBehindRows < review.runs.size()) {
    return html("This rests on a sample of {}; <code>bench trend</code> reads them all.",
                counted(review.runsBehindRows, "run"));
  }
  if (trend.recentLosses() > 0) {
    detail += html(" {} It fails this history for {} recent {}.", tag("fail", Tone::Bad),
                   trend.recentLosses(), trend.recentLosses() == 1 ? "loss" : "losses");
  } else if (!trend.steps.empty()) {
    detail += html(" No loss came to light in the last {}.", recent);
  }
  std::size_t doubts = 0;
  for (const Timeline& timeline : trend.timelines) {
    for (const RowTrend& row : timeline.rows) doubts += row.doubt.empty() ? 0 : 1;
  }
  if (doubts == 0) return detail;
  return detail +
         html(" The latest run is off in {}, but one run makes no step.", counted(doubts, "row"));
}

// Of the row that matters most in the latest event, or with no event, of the first headline.
Html chartOf(const Review& review, const Step* step) {
  for (const History& history : review.histories) {
    const Events events = eventsOf(history, review.trend);
    if (step == nullptr) {
      const auto measures = review.featured(history.steps);
      if (!measures.empty()) return historyCard(review, history, events, measures.front());
    }
    const bool holdsStep = std::any_of(events.begin(), events.end(), [&](const auto& event) {
      return std::ranges::count(event.second.steps, step) > 0;
    });
    if (holdsStep)
      return historyCard(review, history, events, rowMeasure(history.steps, step->row));
  }
  return {};
}

}  // namespace

OpeningAnswer stepsAnswer(const Review& review) {
  const auto events = latestFirst(review.trend);
  std::vector<Html> entries;
  for (std::size_t index = 0; index < std::min(events.size(), kMostStepsListed); ++index) {
    entries.push_back(entry(html("<b>{}</b>", dayOf(*events[index].steps.front()->first)),
                            wordsOn(events[index], review.trend.timelines.size() > 1)));
  }
  if (events.size() > kMostStepsListed) {
    entries.push_back(entry(html("Earlier"), html(R"(See <a href="#trend">Over time</a>.)")));
  }
  const Html chart = chartOf(review, events.empty() ? nullptr : events.front().steps.front());
  return {sentenceOn(review), detailOf(review),
          html(R"(<div class="cards filling">{}{}</div>)", chart, entryList(entries))};
}

}  // namespace clgauge
