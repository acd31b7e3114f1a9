#pragma once

#include <vector>

#include "measure/calibration.hpp"

namespace clgauge {

// The standard error, as a share of the mean, beyond which a longer repetition gains nothing.
constexpr double kPreciseEnough = 0.001;

// The launches of a row before its first repetition. It keeps their times, so that those which
// sizing made at the full size count towards the warm-up.
class Trials {
 public:
  // Medians, since a compiler on another thread can hold one launch up for a tenth of a second.
  struct Typical {
    double seconds = 0;
    double wallSeconds = 0;  // with the launch's check
  };

  // Unless it is typical, the very first launch is ignored, since it may have compiled the kernel.
  explicit Trials(TimeLaunch time, bool firstIsTypical = false)
      : time_(std::move(time)), ignored_(firstIsTypical ? 0 : 1) {}

  double operator()(const Launch& launch);

  // Launches until the latest launches of this size have taken `wallSeconds` together.
  Typical warmUp(const Launch& launch, double wallSeconds);

  // The standard deviation of this launch's time, as a share of its mean. Launches until there are
  // four to go by, unless fewer already differ widely.
  double scatterOf(const Launch& launch);

 private:
  struct Trial {
    Launch launch;
    double seconds;
    double wallSeconds;
  };

  TimeLaunch time_;
  std::size_t ignored_;
  std::vector<Trial> trials_;
};

}  // namespace clgauge
