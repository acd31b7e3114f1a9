#include "render/report/sweep_cards.hpp"

#include <algorithm>
#include <set>

#include "render/html/ink.hpp"
#include "render/html/page.hpp"
#include "render/report/wording.hpp"
#include "results/row_name.hpp"

namespace clgauge {
namespace {

// From these ratios of greatest to least, a linear axis would flatten the small values.
constexpr double kLogarithmicX = 4;
constexpr double kLogarithmicY = 30;

// The part of a sweep that fits in one plot without two curves looking alike.
struct Panel {
  std::vector<const RunGroup*> setups;
  std::vector<const Sweep::Series*> series;
};

template <typename Item>
std::vector<std::vector<const Item*>> batchesOf(const std::vector<Item>& items, std::size_t size) {
  std::vector<std::vector<const Item*>> batches;
  for (const Item& item : items) {
    if (batches.empty() || batches.back().size() == size) batches.emplace_back();
    batches.back().push_back(&item);
  }
  return batches;
}

std::vector<Plot::Point> pointsOf(const Sweep::Series& series, const RunGroup& setup, bool alone) {
  const std::string whose = alone ? "" : setup.fullName() + ", ";
  std::vector<Plot::Point> points;
  for (const auto& [at, row] : series.steps) {
    const auto& figure = row->figures[setup.index];
    if (!figure) continue;
    points.push_back(
        {at, figure->value, figure->low, figure->high,
         fmt::format("{}{}: {}", whose, briefName(row->key), quantity(figure->value, row->unit))});
  }
  return points;
}

bool spans(const Plot& plot, double Plot::Point::*side, double ratio) {
  std::set<double> values;
  for (const Plot::Curve& curve : plot.curves) {
    for (const Plot::Point& point : curve.points) values.insert(point.*side);
  }
  return *values.rbegin() >= ratio * *values.begin();
}

// Only where one peak holds for everything in the plot.
std::vector<Plot::Rule> peakOf(const Panel& panel) {
  std::optional<Peak> peak;
  for (const RunGroup* setup : panel.setups) {
    for (const Sweep::Series* series : panel.series) {
      for (const Sweep::Step& step : series->steps) {
        const auto& figure = step.row->figures[setup->index];
        if (!figure) continue;
        if (!figure->peak || (peak && peak->value != figure->peak->value)) return {};
        peak = figure->peak;
      }
    }
  }
  if (!peak) return {};
  return {{peak->value, fmt::format("{} {}", nameOfPeak(*peak), formatFigure(peak->value))}};
}

Html legendOf(const Html& items) {
  return items.empty() ? items : html(R"(<ul class="legend">{}</ul>)", items);
}

// Inks tell the set-ups apart and dashes the series; a lone set-up leaves the inks to the series.
Html cardOf(const Review& review, const Sweep& sweep, const Panel& panel,
            const Annotator& annotate) {
  const bool alone = review.setups.size() == 1;
  Plot plot{.description = fmt::format("{} against {}", sweep.metric, sweep.parameter),
            .levels = peakOf(panel),
            .isTabulated = true};
  Html legend;
  for (const RunGroup* setup : panel.setups) {
    const std::size_t before = plot.curves.size();
    for (std::size_t index = 0; index < panel.series.size(); ++index) {
      auto points = pointsOf(*panel.series[index], *setup, alone);
      if (points.empty()) continue;
      plot.curves.push_back({alone ? index : setup->index, alone ? 0 : index, std::move(points)});
    }
    if (!alone && plot.curves.size() > before) legend += html("<li>{}</li>", setup->caption());
  }
  const auto isLine = [](const Plot::Curve& curve) { return curve.points.size() > 1; };
  if (std::ranges::none_of(plot.curves, isLine)) return {};
  Html seriesLegend;
  for (std::size_t index = 0; index < panel.series.size(); ++index) {
    const std::string& name = panel.series[index]->name;
    if (name.empty()) continue;
    seriesLegend += html("<li>{}{}</li>", alone ? marker(index) : dashSample(index), keyOf(name));
  }

  const Scale doubling = sweep.parameter == "bytes" ? Scale::Bytes : Scale::Octaves;
  plot.x = {sweep.parameter,
            spans(plot, &Plot::Point::x, kLogarithmicX) ? doubling : Scale::Fitted};
  plot.y = {std::string(sweep.unit.name),
            spans(plot, &Plot::Point::y, kLogarithmicY) ? Scale::Logarithmic : Scale::FromZero};
  plot.legend = legendOf(seriesLegend) + legendOf(legend);
  const Html readings = annotate ? annotate(plot, panel.setups) : Html();
  return card(keyOf(sweep.metric), directionOf(sweep.unit), review.noteOn(sweep.metric).description,
              draw(plot) + readings);
}

}  // namespace

Html sweepCards(const Review& review, const Sweep& sweep, const std::vector<RunGroup>& setups,
                const Annotator& annotate) {
  Html cards;
  for (const auto& series : batchesOf(sweep.series, review.setups.size() == 1 ? kInks : kDashes)) {
    for (const auto& batch : batchesOf(setups, kInks)) {
      cards += cardOf(review, sweep, {batch, series}, annotate);
    }
  }
  return cards;
}

}  // namespace clgauge
