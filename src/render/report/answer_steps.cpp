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
    return html("The trend is not known: {}.", verdict.reason());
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
  if (trend.recentLosses() > 0) {
    detail += html(" It fails this history for {} recent {}.", trend.recentLosses(),
                   trend.recentLosses() == 1 ? "loss" : "losses");
  } else if (!trend.steps.empty()) {
    detail += html(" No loss came to light in the last {}.", recent);
  }
  return detail;
}

// Of that row, in the history that holds the run. With no row, of the first headline.
Html chartOf(const Review& review, const Run* run, const std::string& row) {
  for (const History& history : review.histories) {
    const auto holdsRun = [&](const Runs& step) { return std::ranges::count(step, run) > 0; };
    if (run != nullptr && std::ranges::none_of(history.steps, holdsRun)) continue;
    const auto measures =
        row.empty() ? review.featured(history.steps) : std::vector{rowMeasure(history.steps, row)};
    if (measures.empty()) continue;
    return historyCard(review, history, eventsOf(history, review.trend), measures.front());
  }
  return {};
}

Html besideChart(const Html& chart, const std::vector<Html>& entries) {
  constexpr std::size_t kUnfolded = 6;
  return html(R"(<div class="cards filling">{}{}</div>)", chart,
              entries.empty()
                  ? Html()
                  : html(R"(<div class="aside">{}</div>)", entryList(entries, kUnfolded)));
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
  const Step* main = events.empty() ? nullptr : events.front().steps.front();
  const Html chart =
      main == nullptr ? chartOf(review, nullptr, "") : chartOf(review, main->first, main->row);
  return {review.trend.verdict().outcome(), sentenceOn(review), detailOf(review),
          besideChart(chart, entries)};
}

std::optional<OpeningAnswer> latestRunAnswer(const Review& review) {
  constexpr std::size_t kMostListed = 100;
  std::vector<std::pair<const RowTrend*, const Run*>> drops;
  for (const auto& [timeline, row] : review.trend.currentRows()) {
    if (row->latestLoss > 0) drops.emplace_back(row, timeline->runs.back());
  }
  if (drops.empty()) return std::nullopt;
  std::ranges::stable_sort(drops, std::greater(), [](auto drop) { return drop.first->latestLoss; });
  const auto [worst, latest] = drops.front();
  const std::size_t count = drops.size();
  drops.resize(std::min(count, kMostListed));
  std::vector<Html> entries;
  for (const auto& [row, run] : drops) {
    const bool namesDevice = review.trend.timelines.size() > 1;
    entries.push_back(
        entry(tag(percent(row->latestLoss) + " worse", Tone::Warning),
              html("{}{}", keyOf(row->name), namesDevice ? " on " + whereaboutsOf(*run) : "")));
  }
  return OpeningAnswer{
      Outcome::NoAnswer,
      html("The latest run, of {}, is worse in {}, by {}{}.", dayOf(*latest), counted(count, "row"),
           count > 1 ? "up to " : "", percent(worst->latestLoss)),
      html("One run makes no step, so <code>bench trend</code> leaves this to the next run."),
      besideChart(chartOf(review, latest, worst->name), entries)};
}

}  // namespace clgauge
