#pragma once

#include <string>
#include <vector>

#include "analysis/figures/measures.hpp"

namespace clgauge {

// A metric's rows along one whole-number parameter.
struct Sweep {
  struct Step {
    double at = 0;
    const Measure* row = nullptr;
  };

  struct Series {
    std::string name;         // the other parameters, as in "pinned:1"; may be empty
    std::vector<Step> steps;  // rising
  };

  std::string metric;
  std::string parameter;  // "argument" for a bare number, as in Google Benchmark's `BM_sort/1024`
  Unit unit = units::kNanoseconds;
  std::vector<Series> series;
};

// One for each metric with three rows or more along a parameter: the one that gives the longest
// series. They point into `rows`.
std::vector<Sweep> sweepsOf(const std::vector<Measure>& rows);

}  // namespace clgauge
