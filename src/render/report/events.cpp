#include "render/report/events.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "common/timestamp.hpp"
#include "render/html/page.hpp"
#include "render/html/plot.hpp"
#include "render/report/wording.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostListed = 4;

double sizeOf(const Step& step) {
  return step.hasFigures() ? std::abs(std::log(step.after / step.before)) : HUGE_VAL;
}

// The headline whose figure the step's row gave, if any.
const Headline* headlineOf(const Step& step) {
  for (const Headline& headline : step.last->result.summary) {
    if (!headline.derived && headline.row == step.row) return &headline;
  }
  return nullptr;
}

// As the charts call it.
std::string keyOfStep(const Step& step) {
  if (step.row.empty()) return "every row";
  const Headline* headline = headlineOf(step);
  return headline == nullptr ? std::string(briefName(step.row)) : headline->key;
}

std::map<const Run*, std::size_t> placesIn(const History& history) {
  std::map<const Run*, std::size_t> places;
  for (std::size_t place = 0; place < history.steps.size(); ++place) {
    for (const Run* run : history.steps[place]) places[run] = place;
  }
  return places;
}

Html stepOf(const Step& step, bool namesDevice) {
  const std::string change = !step.hasFigures() ? std::string(nameOf(step.kind))
                                                : percentChange(step.before, step.after) +
                                                      (step.isLoss() ? ", worse" : ", better");
  std::string detail = namesDevice ? " on " + whereaboutsOf(*step.first) : "";
  if (step.kind == StepKind::Drift) {
    detail += " as a drift";
    if (step.last->time) detail += " until " + formatDate(*step.last->time);
  }
  return html("<span>{} {}{}</span> ", keyOf(keyOfStep(step)),
              tag(change, step.isLoss() ? Tone::Bad : Tone::Good), detail);
}

Html causeOf(const Event& event) {
  if (event.driver != nullptr) {
    return html("Driver {} → <b>{}</b>", event.driver->from, event.driver->to);
  }
  std::vector<std::string> changes;
  for (const ContextChange& change : event.steps.front()->context) {
    changes.push_back(fmt::format("{} {} → {}", change.key, change.before, change.after));
  }
  if (changes.empty()) return html("Nothing changed in the context");
  return html("{}{}", event.steps.front()->kind == StepKind::Drift ? "During the drift: " : "",
              listed(changes, 2));
}

Html stepsOf(const Event& event, bool namesDevices) {
  constexpr std::size_t kMostEventsFolded = 100;
  if (event.steps.empty()) return html("<p>No lasting step was found here.</p>");
  std::vector<Html> steps;
  for (const Step* step : event.steps) {
    if (steps.size() == kMostListed + kMostEventsFolded) {
      steps.push_back(html("…"));
      break;
    }
    steps.push_back(stepOf(*step, namesDevices));
  }
  return html(R"(<div class="steps">{}</div>)", folded(steps, kMostListed));
}

// Rings the steps of the row that the curve shows, which for a headline is the best of its rows.
void markSteps(Plot& plot, const History& history, const Events& events, const Measure& measure) {
  const auto places = placesIn(history);
  const auto isDrawn = [&](const Step* step) {
    return step->hasFigures() && (step->row == measure.key || keyOfStep(*step) == measure.key);
  };
  for (const auto& [start, event] : events) {
    const auto found = std::find_if(event.steps.begin(), event.steps.end(), isDrawn);
    if (found == event.steps.end()) continue;
    const Step& step = **found;
    const std::size_t place = places.contains(step.last) ? places.at(step.last) : start;
    const auto& figure = measure.figures[place];
    if (!figure) continue;
    std::string label = percentChange(step.before, step.after);
    if (step.kind == StepKind::Drift) label = "drift " + label;
    if (history.daily) label += " " + whereaboutsOf(*step.first);
    plot.notes.push_back({history.timeOf(place), figure->value, label, true});
  }
}

// A curve for each label, or without labels for each spell of one driver, in its set-up's ink.
std::vector<Plot::Curve> curvesOf(const Review& review, const History& history,
                                  const Measure& measure) {
  std::map<std::size_t, Plot::Curve> curves;
  for (std::size_t era = 0; era <= history.changes.size(); ++era) {
    const auto [first, end] = history.stepsOfEra(era);
    for (std::size_t step = first; step < end; ++step) {
      const auto& figure = measure.figures[step];
      if (!figure) continue;
      const double time = history.timeOf(step);
      const std::size_t ink = review.setupOf(*history.steps[step].back()).index;
      Plot::Curve& curve = curves[review.isLabelled() ? ink : era];
      curve.ink = ink;
      curve.points.push_back(
          {time, figure->value, figure->low, figure->high,
           fmt::format("{}: {}", history.daily ? formatDate(time) : formatDateAndTime(time),
                       quantity(figure->value, measure.unit))});
    }
  }
  std::vector<Plot::Curve> all;
  all.reserve(curves.size());
  for (auto& [key, curve] : curves) all.push_back(std::move(curve));
  return all;
}

}  // namespace

bool mattersMore(const Step* one, const Step* other) {
  const auto weight = [](const Step* step) {
    return std::pair(headlineOf(*step) != nullptr, sizeOf(*step));
  };
  return weight(one) > weight(other);
}

Events eventsOf(const History& history, const Trend& trend) {
  Events events;
  for (const DriverChange& change : history.changes) events[change.step].driver = &change;
  const auto places = placesIn(history);
  for (const Step& step : trend.steps) {
    const auto place = places.find(step.first);
    if (place != places.end()) events[place->second].steps.push_back(&step);
  }
  for (auto& [place, event] : events) {
    std::stable_sort(event.steps.begin(), event.steps.end(), mattersMore);
  }
  return events;
}

Html wordsOn(const Event& event, bool namesDevices) {
  return causeOf(event) + stepsOf(event, namesDevices);
}

Html historyCard(const Review& review, const History& history, const Events& events,
                 const Measure& measure) {
  std::set<double> times;
  for (std::size_t step = 0; step < measure.figures.size(); ++step) {
    if (measure.figures[step]) times.insert(history.timeOf(step));
  }
  if (times.size() < 2) return {};
  Plot plot{.description = measure.key + " over time",
            .x = {"", Scale::Time},
            .y = {std::string(measure.unit.name), Scale::Fitted},
            .curves = curvesOf(review, history, measure),
            .dots = true};
  for (const auto& [place, event] : events) {
    const double before = history.timeOf(place == 0 ? 0 : place - 1);
    plot.boundaries.push_back(
        {(before + history.timeOf(place)) / 2, std::to_string(plot.boundaries.size() + 1)});
  }
  markSteps(plot, history, events, measure);
  return card(keyOf(measure.key), directionOf(measure.unit), "", draw(plot));
}

}  // namespace clgauge
