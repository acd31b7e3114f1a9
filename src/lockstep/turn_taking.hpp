#pragma once

#include <functional>
#include <optional>
#include <random>
#include <vector>

namespace clgauge {

// The seconds of each side's launches; equal places are one turn.
struct Turns {
  std::vector<double> a;
  std::vector<double> b;
};

struct TurnTaking {
  std::function<double()> launchA;  // each gives its launch's seconds
  std::function<double()> launchB;
  std::function<bool()> outOfTime;
  double threshold = 0;
  std::optional<std::size_t> count;  // of turns, if that is fixed

  // A turn is one launch of each side, in random order. Without a count, turns go on until they fix
  // the ratio well within the threshold, or their time is up.
  Turns run(std::mt19937& random) const;
};

}  // namespace clgauge
