#include "measure/trials.hpp"

#include <algorithm>
#include <cmath>

#include "common/median.hpp"
#include "common/variation.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {
namespace {

constexpr std::size_t kEnough = 4;
constexpr double kWide = 0.01;

// Groups may have been traded for trips.
bool doSameWork(const Launch& one, const Launch& other) {
  const auto work = [](const Launch& launch) { return 1.0 * launch.groups * launch.trips; };
  return one.variant == other.variant && std::abs(work(one) / work(other) - 1) < 0.01;
}

}  // namespace

double Trials::operator()(const Launch& launch) {
  const WallClock wall;
  const double seconds = time_(launch);
  trials_.push_back({launch, seconds, wall.seconds()});
  return seconds;
}

Trials::Typical Trials::warmUp(const Launch& launch, double wallSeconds) {
  std::vector<double> seconds;
  std::vector<double> walls;
  double wall = 0;
  const auto count = [&](const Trial& trial) {
    seconds.push_back(trial.seconds);
    walls.push_back(trial.wallSeconds);
    wall += trial.wallSeconds;
  };
  for (std::size_t end = trials_.size();
       end > ignored_ && doSameWork(trials_[end - 1].launch, launch);) {
    count(trials_[--end]);
  }
  while (wall < wallSeconds) {
    (*this)(launch);
    count(trials_.back());
  }
  return {medianOf(seconds), medianOf(walls)};
}

double Trials::scatterOf(const Launch& launch) {
  std::vector<double> seconds;
  for (std::size_t index = ignored_; index < trials_.size(); ++index) {
    const Launch& tried = trials_[index].launch;
    if (tried.trips == launch.trips && doSameWork(tried, launch))
      seconds.push_back(trials_[index].seconds);
  }
  while (seconds.size() < 2 || (seconds.size() < kEnough && variationOf(seconds) < kWide)) {
    seconds.push_back((*this)(launch));
  }
  const double scatter = variationOf(seconds);
  if (scatter <= kPreciseEnough || seconds.size() < kEnough) return scatter;
  // One launch may have followed a pause. A row's median would pass over such a one too.
  if (seconds.size() == kEnough) seconds.push_back((*this)(launch));
  seconds.erase(std::max_element(seconds.begin(), seconds.end()));
  return variationOf(seconds);
}

}  // namespace clgauge
