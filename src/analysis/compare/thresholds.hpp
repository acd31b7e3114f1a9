#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/row_filter.hpp"

namespace clgauge {

// The smallest change that matters, as a fraction: one in general, and others for some rows.
class Thresholds {
 public:
  Thresholds(double general = 0.05) : general_(general) {}

  // Takes one value of --threshold: PERCENT or REGEX=PERCENT. Throws InputError for anything else.
  void add(const std::string& value);

  double general() const { return general_; }
  // Where several expressions match the row, the last one counts.
  double of(std::string_view row) const;

  // Throws InputError for an expression that matches none of these. It would silently leave the
  // rows that were meant at the general threshold.
  void requireMatchesAmong(const std::vector<std::string>& rows) const;

  std::string text() const;  // "5%, but 20% for ^api_"

 private:
  struct Special {
    std::string expression;
    RowFilter rows;
    double threshold = 0;
  };

  double general_;
  std::vector<Special> specials_;
};

}  // namespace clgauge
