#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/result.hpp"

namespace clgauge {

struct RowComparison;

// The change in a captured application's kernel time: that of its rows, weighed by their shares.
struct ApplicationChange {
  std::string name;
  std::optional<double> change;  // after / before - 1; nothing if none of its rows has one
  std::optional<double> low;     // nothing unless each of those rows has an interval
  std::optional<double> high;
  double covered = 0;      // the share of the application's kernel time that those rows took
  std::string mostlyIn;    // the kernel that gives over half of the change, if one does
  std::size_t broken = 0;  // its rows that the new side failed or lost
};

// `runs` are those of the base side, whose context says whose kernel a row is.
std::vector<ApplicationChange> applicationChanges(const std::vector<Result>& runs,
                                                  const std::vector<RowComparison>& rows);

}  // namespace clgauge
