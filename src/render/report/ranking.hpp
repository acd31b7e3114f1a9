#pragma once

#include "analysis/check/outliers.hpp"
#include "analysis/figures/measures.hpp"
#include "render/html/plot.hpp"

namespace clgauge {

// One figure of every device of a fleet, the worst first. Outliers are those of `bench check`.
class Ranking {
 public:
  // `measure` has a figure for each of `fleet`. Both must outlive this.
  Ranking(const Measure& measure, const Runs& fleet, Noise noise);

  bool empty() const { return outliers_.peers == 0; }

  // A dot for each device, or where they are too many for that, their distribution.
  Html chart(std::size_t ink) const;

 private:
  Plot dots(std::size_t ink) const;
  Plot histogram(std::size_t ink) const;
  Html verdict() const;
  std::string nameOf(const FleetFigure& figure) const;

  const Measure& measure_;
  const Runs& fleet_;
  std::vector<FleetFigure> figures_;
  Outliers outliers_;
};

}  // namespace clgauge
