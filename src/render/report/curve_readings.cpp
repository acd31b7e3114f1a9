#include "render/report/curve_readings.hpp"

#include <algorithm>

#include "render/report/wording.hpp"

namespace clgauge {

void CurveReading::add(const std::string& term, const std::string& text) {
  figures += html("<div><dt>{}</dt><dd>{}</dd></div>", term, text);
}

std::optional<ReadSweep::Derived> ReadSweep::derived(const std::string& key) const {
  for (const Measure& measure : review.headlines) {
    const auto& figure = measure.figures[setup.index];
    if (measure.key != key || !figure) continue;
    const double scale = measure.unit.quantity == Quantity::Bytes ? measure.unit.scale : 1;
    return Derived{figure->value * scale, quantity(figure->value, measure.unit), figure->readAt};
  }
  return std::nullopt;
}

std::vector<ReadSweep::Point> ReadSweep::points() const {
  std::vector<Point> all;
  for (const Sweep::Series& series : sweep.series) {
    for (const auto& [at, row] : series.steps) {
      const auto& figure = row->figures[setup.index];
      if (figure && figure->value > 0 && at > 0) all.push_back({at, figure->value});
    }
  }
  std::stable_sort(all.begin(), all.end(), [](auto one, auto other) { return one.x < other.x; });
  return all;
}

const Sweep::Step* ReadSweep::stepAt(const std::string& row) const {
  for (const Sweep::Series& series : sweep.series) {
    for (const Sweep::Step& step : series.steps) {
      if (step.row->key == row && step.row->figures[setup.index]) return &step;
    }
  }
  return nullptr;
}

Annotator readingsOf(const Review& review, const Sweep& sweep, CurveReader read, bool logarithmic) {
  return
      [&review, &sweep, read, logarithmic](Plot& plot, const std::vector<const RunGroup*>& setups) {
        if (logarithmic) plot.y.scale = Scale::Logarithmic;
        Html under;
        for (const RunGroup* setup : setups) {
          const CurveReading reading = read({review, sweep, *setup});
          if (reading.figures.empty()) continue;
          if (under.empty()) {
            plot.boundaries = reading.marks.boundaries;
            plot.notes = reading.marks.notes;
            plot.curves.insert(plot.curves.begin(), reading.marks.curves.begin(),
                               reading.marks.curves.end());
            // A roof of its own would be confused with the peak's line.
            if (!reading.marks.curves.empty()) plot.levels.clear();
          }
          under += html(R"(<div class="readings">{}<dl>{}</dl></div>)",
                        setups.size() > 1 ? setup->caption() : Html(), reading.figures);
        }
        return under;
      };
}

}  // namespace clgauge
