#pragma once

#include "results/accuracy.hpp"

namespace clgauge {

// One operation's worst error on two sides. The inputs are the same in every run, so there is no
// noise to allow for.
struct AccuracyChange {
  Accuracy before;
  Accuracy after;

  bool isLoss() const;
  bool isGain() const;
  std::string sentence() const;
};

// Nothing unless both sides have an error.
std::optional<AccuracyChange> accuracyChange(const std::vector<const Row*>& before,
                                             const std::vector<const Row*>& after);

}  // namespace clgauge
