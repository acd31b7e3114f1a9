#include "render/report/ranking.hpp"

#include <algorithm>

#include "render/report/wording.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kMostNamed = 5;
constexpr std::size_t kMostDots = 200;
constexpr std::size_t kBins = 48;

}  // namespace

Ranking::Ranking(const Measure& measure, const Runs& fleet, Noise noise)
    : measure_(measure), fleet_(fleet) {
  for (std::size_t device = 0; device < fleet.size(); ++device) {
    const auto& figure = measure.figures[device];
    if (!figure || figure->derived) continue;
    const Headline* headline = fleet[device]->result.findHeadline(measure.key);
    figures_.push_back(
        {device, figure->value, headline == nullptr ? 0 : headline->cv, !figure->mayFitCache});
  }
  std::stable_sort(figures_.begin(), figures_.end(), [&](const auto& one, const auto& other) {
    return measure.unit.higherIsBetter() ? one.value < other.value : one.value > other.value;
  });
  outliers_ = outliersAmong(figures_, measure.unit, noise);
  if (outliers_.median <= 0) outliers_.worse.clear();
  // What may come from cache is shown only where it is low all the same.
  figures_.erase(std::remove_if(figures_.begin() + std::ssize(outliers_.worse), figures_.end(),
                                [](const FleetFigure& figure) { return !figure.setsNorm; }),
                 figures_.end());
}

Html Ranking::chart(std::size_t ink) const {
  Plot plot = figures_.size() > kMostDots ? histogram(ink) : dots(ink);
  plot.legend = html(R"(<p class="legend">{}</p>)", verdict());
  return draw(plot);
}

Plot Ranking::dots(std::size_t ink) const {
  Plot plot{.description = measure_.key + " of each device",
            .x = {"devices, worst first"},
            .y = {std::string(measure_.unit.name), Scale::Fitted},
            .curves = {{ink}},
            .levels = {{outliers_.median}},
            .dots = true};
  auto& points = plot.curves.front().points;
  for (const FleetFigure& figure : figures_) {
    const double value = figure.value;
    points.push_back({static_cast<double>(points.size() + 1), value, value, value,
                      fmt::format("{}: {}", nameOf(figure), quantity(value, measure_.unit))});
  }
  if (!outliers_.worse.empty())
    plot.notes = {{1, figures_.front().value, nameOf(figures_.front())}};
  return plot;
}

// One device far from the rest would squeeze them all into one bin, so the axis ends at the
// outliers on one side, and short of the best thousandth on the other. The last bin on each side
// takes those.
Plot Ranking::histogram(std::size_t ink) const {
  const double worst = outliers_.worse.empty() ? figures_.front().value : outliers_.bound;
  const double best = figures_[figures_.size() - 2 - figures_.size() / 1000].value;
  const double width =
      std::max({std::abs(best - worst), outliers_.median / 1000, 1e-9}) / (kBins - 2);
  const double start = std::min(worst, best) - width;
  std::vector<double> counts(kBins);
  for (const FleetFigure& figure : figures_) {
    ++counts[static_cast<std::size_t>(
        std::clamp((figure.value - start) / width, 0.0, kBins - 1.0))];
  }
  Plot plot{.description = "How many devices reach each figure of " + measure_.key,
            .x = {std::string(measure_.unit.name), Scale::Fitted},
            .y = {"devices"},
            .curves = {{.ink = ink, .guide = true}}};
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    for (const std::size_t edge : {bin, bin + 1}) {
      plot.curves.front().points.push_back(
          {start + width * static_cast<double>(edge), counts[bin], 0, counts[bin]});
    }
  }
  if (outliers_.worse.empty()) return plot;
  const std::size_t count = outliers_.worse.size();
  const double beyond = worst + (measure_.unit.higherIsBetter() ? -width : width) / 2;
  plot.boundaries = {{worst}};
  plot.notes = {{beyond, static_cast<double>(count), fmt::format("{} past this", count), true}};
  return plot;
}

Html Ranking::verdict() const {
  const Html median = html("<small>Median of {}: {}.</small>", counted(outliers_.peers, "device"),
                           quantity(outliers_.median, measure_.unit));
  if (outliers_.worse.empty()) return median + html("<small>No outlier.</small>");
  std::vector<std::string> names;
  names.reserve(outliers_.worse.size());
  for (const FleetFigure& figure : outliers_.worse) {
    names.push_back(
        fmt::format("{} ({})", nameOf(figure), percentChange(outliers_.median, figure.value)));
  }
  return median + html("<span>{} {}</span>", tag(counted(names.size(), "outlier"), Tone::Bad),
                       listed(names, kMostNamed));
}

std::string Ranking::nameOf(const FleetFigure& figure) const {
  return whereaboutsOf(*fleet_[figure.origin]);
}

}  // namespace clgauge
