#include "render/report/curve_readings.hpp"
#include "render/report/wording.hpp"
#include "results/chart_kinds.hpp"

namespace clgauge {
namespace {

CurveReading readDivergence(const ReadSweep& subject) {
  CurveReading reading;
  const auto points = subject.points();
  if (points.size() < 2) return reading;
  const auto width = subject.derived(subject.sweep.metric + "_width");
  reading.add("Work-items in lockstep", width ? fmt::format("{}", width->value) : "not shown");
  reading.add(fmt::format("{} ways against {}", points.back().x, points.front().x),
              multiple(points.back().y / points.front().y) + " the time");
  if (width && width->value > 1) {
    reading.marks.boundaries.push_back({width->value, fmt::format("width {}", width->value)});
  }
  return reading;
}

CurveReading readGroupSizes(const ReadSweep& subject) {
  CurveReading reading;
  const auto points = subject.points();
  if (!points.empty())
    reading.add(fmt::format("{} work-items", points.front().x),
                quantity(points.front().y, subject.sweep.unit));
  if (const auto slope = subject.derived(subject.sweep.metric + "_per_item")) {
    reading.add("Each further work-item", slope->text);
  }
  return reading;
}

}  // namespace

Annotator executionReadings(const Review& review, const Sweep& sweep) {
  const std::string& kind = traitsOf(review.metrics, sweep.metric).chart;
  if (kind == charts::kDivergence) return readingsOf(review, sweep, readDivergence, false);
  if (kind == charts::kGroupSizes) return readingsOf(review, sweep, readGroupSizes, false);
  return {};
}

}  // namespace clgauge
