#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/result.hpp"

namespace clgauge {

constexpr const char* kMaxUlpKey = "max_ulp";
constexpr const char* kAllowedUlpKey = "allowed_ulp";

// Of an operation on reals, in units in the last place.
struct Accuracy {
  double maxUlp = 0;                 // the worst error seen
  std::optional<double> allowedUlp;  // none where OpenCL sets no bound

  std::map<std::string, double> counters() const;
};

std::optional<Accuracy> accuracyOf(const Row& row);
// Of one row in several runs.
std::optional<Accuracy> worstAccuracyOf(const std::vector<const Row*>& rows);

std::string ulpText(double ulps);  // "0.5", "2.31", "8192", "1.3e+07"

}  // namespace clgauge
