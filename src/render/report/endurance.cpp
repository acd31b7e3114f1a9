// Charts of the rows that hold one load for a long time.
#include <algorithm>
#include <span>

#include "analysis/verdict/grouping.hpp"
#include "common/median.hpp"
#include "render/html/plot.hpp"
#include "render/report/chapters.hpp"
#include "render/report/wording.hpp"
#include "results/row_name.hpp"
#include "results/windows.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostCurves = 8;
constexpr std::size_t kMostPoints = 60;

struct Trace {
  const Run* run;
  const Row* row;
  std::size_t ink;
};

struct SensorCurve {
  const char* title;
  std::string key;  // of the counter; empty for the row's own rate
  std::string unit;
};

// A point stands for several windows, and its band keeps their extremes in sight.
Plot::Curve curveOf(const Trace& trace, const SensorCurve& reading, double secondsPerStep) {
  const auto times = perWindow(*trace.row, kElapsedKey);
  const auto values = reading.key.empty() ? trace.row->samples : perWindow(*trace.row, reading.key);
  const std::size_t group = (values.size() + kMostPoints - 1) / kMostPoints;
  Plot::Curve curve{trace.ink};
  for (std::size_t first = 0; first < values.size(); first += group) {
    const auto part = std::span(values).subspan(first, std::min(group, values.size() - first));
    const double value = medianOf({part.begin(), part.end()});
    const double seconds = times[first + part.size() - 1];
    curve.points.push_back({seconds / secondsPerStep, value, std::ranges::min(part),
                            std::ranges::max(part),
                            fmt::format("{}, after {:.0f} s: {} {}", whereaboutsOf(*trace.run),
                                        seconds, formatFigure(value), reading.unit)});
  }
  return curve;
}

Html cardsOf(std::string_view name, const std::vector<Trace>& traces) {
  const Row& first = *traces.front().row;
  const bool inMinutes = perWindow(first, kElapsedKey).back() > 300;
  Html cards;
  for (const SensorCurve& reading :
       {SensorCurve{"Rate", "", std::string(first.unit.name)},
        SensorCurve{"Clock", "clock_mhz", "MHz"}, SensorCurve{"Power", "power_watts", "W"},
        SensorCurve{"Temperature", "temperature_celsius", "°C"}}) {
    Plot plot{.description = fmt::format("{} of {} over time", reading.title, name),
              .x = {inMinutes ? "minutes" : "seconds"},
              .y = {reading.unit},
              .dots = true};
    for (const Trace& trace : traces) {
      Plot::Curve curve = curveOf(trace, reading, inMinutes ? 60 : 1);
      if (curve.points.size() > 1) plot.curves.push_back(std::move(curve));
    }
    if (!plot.curves.empty()) cards += card(html("{}", reading.title), "", "", draw(plot));
  }
  return cardGrid(cards);
}

}  // namespace

Section enduranceChapter(const Review& review) {
  std::map<std::string_view, std::vector<Trace>> tracesByRow;
  for (const RunGroup& setup : review.setups) {
    for (const Run* run : setup.runs) {
      for (const Row& row : run->result.rows) {
        if (perWindow(row, kElapsedKey).empty()) continue;
        tracesByRow[briefName(row.name)].push_back({run, &row, setup.index});
      }
    }
  }
  Html body;
  for (auto& [name, traces] : tracesByRow) {
    std::string scope = counted(traces.size(), "run");
    if (traces.size() > kMostCurves) {
      std::ranges::stable_sort(traces, {},
                               [](const Trace& each) { return each.row->samples.back(); });
      traces.resize(kMostCurves);
      scope = fmt::format("the {} of {} that ended slowest", kMostCurves, scope);
    }
    const Html cards = cardsOf(name, traces);
    if (!cards.empty()) body += html("<h3>{} <small>{}</small></h3>{}", name, scope, cards);
  }
  return {"endurance", "Under a lasting load",
          "Each curve is one run, window by window. A sound device keeps its rate, or settles at "
          "its power limit.",
          body};
}

}  // namespace clgauge
