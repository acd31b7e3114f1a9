#include "analysis/compare/context_changes.hpp"
#include "common/timestamp.hpp"
#include "render/report/chapters.hpp"
#include "render/report/events.hpp"
#include "render/report/wording.hpp"

namespace clgauge {
namespace {

Html headingOf(const History& history) {
  Runs runs;
  for (const Runs& step : history.steps) runs.insert(runs.end(), step.begin(), step.end());
  std::string scope = history.daily ? "daily median of " + counted(devicesOf(runs).size(), "device")
                                    : whereaboutsOf(*runs.back());
  const std::string statistic = statisticOf(runs.back()->result);
  if (statistic != "mean") scope += ", statistic " + statistic;
  return html("<h3>{} <small>{} · {} · {}</small></h3>", deviceNameOf(*runs.back()), scope,
              counted(runs.size(), "run"), periodOf(runs));
}

}  // namespace

Section trendChapter(const Review& review) {
  Html body;
  for (const History& history : review.histories) {
    const Events events = eventsOf(history, review.trend);
    std::vector<Html> entries;
    for (const auto& [place, event] : events) {
      entries.push_back(
          entry(html("<b>{}</b> · {}", entries.size() + 1, formatDate(history.timeOf(place))),
                wordsOn(event, history.daily)));
    }
    Html cards;
    for (const Measure& measure : review.featured(history.steps)) {
      cards += historyCard(review, history, events, measure);
    }
    if (cards.empty() && entries.empty()) continue;
    body += headingOf(history) + entryList(entries) + cardGrid(cards);
  }
  return {"trend", "Over time",
          "A numbered line marks each change of driver, and each place where a row began a lasting "
          "step or drift of more than 5%. A ring marks the curve's own steps. These axes need not "
          "start at zero.",
          body};
}

}  // namespace clgauge
