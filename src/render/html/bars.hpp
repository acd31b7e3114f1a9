#pragma once

#include <optional>
#include <vector>

#include "render/html/ink.hpp"

namespace clgauge {

struct Bar {
  struct Extent {
    double value = 0;
    double low = 0;  // a whisker from `low` to `high` shows the spread
    double high = 0;
    std::optional<double> limit;  // such as a peak: a mark, and a pale track up to it
  };

  Html name;
  Html figure;  // beside the bar
  Html remark;  // under the bar
  std::size_t ink = 0;
  std::optional<Extent> extent;  // none leaves the bar's place empty
};

// Horizontal bars on one linear scale from zero.
Html draw(const std::vector<Bar>& bars);

// One line of a compact chart.
struct Line {
  Html name;
  Html picture;  // one of the two bars below, or words in its place
  Html figure;
  Html remark;
  Html below;  // across the whole chart
};

// Empty for no lines.
Html draw(const std::vector<Line>& lines);

// From zero, on a scale that ends at `reach`.
Html shareBar(const Bar::Extent& extent, double reach, Tone tone);

// From the middle, on a scale that ends at `reach` each way. The limit is a band on both sides.
Html changeBar(const Bar::Extent& extent, double reach, Tone tone);

}  // namespace clgauge
