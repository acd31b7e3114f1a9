#pragma once

#include <string>
#include <vector>

#include "render/html/axis.hpp"
#include "render/html/markup.hpp"

namespace clgauge {

constexpr std::size_t kDashes = 3;

// Curves over two axes. It takes any width and keeps its text at one size.
struct Plot {
  struct Side {
    std::string title;
    Scale scale = Scale::FromZero;
  };

  struct Point {
    double x = 0;
    double y = 0;
    double low = 0;  // a band from `low` to `high` shows the spread
    double high = 0;
    std::string tip;
  };

  struct Curve {
    std::size_t ink = 0;
    std::size_t dash = 0;       // 0 is solid
    std::vector<Point> points;  // by rising x
    bool guide = false;         // not measured, so drawn without markers
  };

  // A line across the whole plot.
  struct Rule {
    double at = 0;
    std::string label;
  };

  // A ringed place with its name.
  struct Note {
    double x = 0;
    double y = 0;
    std::string label;
    bool onCurve = false;  // the name then goes above or below, clear of a level stretch
  };

  std::string description;  // for screen readers
  Side x;
  Side y;
  std::vector<Curve> curves;
  std::vector<Rule> levels;      // at a y, such as a peak
  std::vector<Rule> boundaries;  // at an x, by rising x
  std::vector<Note> notes;
  bool dots = false;  // in place of markers, where the curves need no telling apart
  Html legend;
  bool isTabulated = false;  // a table has its values, so paper needs no list of them
};

// With its legend, and a folded list of its values. Empty for a plot with no point.
Html draw(const Plot& plot);

// A stretch of line in that dash, for a legend.
Html dashSample(std::size_t dash);

}  // namespace clgauge
