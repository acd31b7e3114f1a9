#pragma once

#include <optional>

#include "render/report/sweep_cards.hpp"

// The figures that were read off a curve, as marks in its plot and as a list under it.
namespace clgauge {

struct CurveReading {
  Plot marks;
  Html figures;

  void add(const std::string& term, const std::string& text);
};

// One set-up's side of a sweep.
struct ReadSweep {
  struct Point {
    double x = 0;
    double y = 0;
  };

  struct Derived {
    double value = 0;
    std::string text;
    std::string row;
  };

  const Review& review;
  const Sweep& sweep;
  const RunGroup& setup;

  std::optional<Derived> derived(const std::string& key) const;
  std::vector<Point> points() const;  // by rising parameter, whatever the series
  const Sweep::Step* stepAt(const std::string& row) const;
};

using CurveReader = CurveReading (*)(const ReadSweep&);

// The marks are those of the first set-up that has any figures; all get their figures.
Annotator readingsOf(const Review& review, const Sweep& sweep, CurveReader read, bool logarithmic);

// For the sweep of a barrier or of branches; empty for any other.
Annotator executionReadings(const Review& review, const Sweep& sweep);

}  // namespace clgauge
