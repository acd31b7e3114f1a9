#include "measure/calibration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

// Noise only ever adds time, so every decision here rests on the least of several timings.
namespace clgauge {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

class Calibrator {
 public:
  Calibrator(const Shape& shape, double targetSeconds, const TimeLaunch& time)
      : shape_(shape), target_(targetSeconds), time_(time) {}

  Launch run() {
    // The first launch of a kernel may compile it.
    time_(launch_);
    if (shape_.maxGroups == 1 && shape_.maxTrips == 1 && shape_.variants.size() < 2) return launch_;
    // Most of a loop's sizing is done on launches of a quarter of the length, which cost less.
    const bool loops = shape_.maxTrips > 1;
    aim_ = loops ? target_ / 4 : target_;
    growAndConfirm();
    if (chooseVariant()) growAndConfirm();
    if (!loops) return launch_;

    double quarterSeconds = 0;
    const bool grows = launch_.trips >= 16 && timeGrows(quarterSeconds);
    aim_ = target_;
    if (grows) {
      grow();
    } else {
      growAndConfirm();
    }
    tradeGroupsForTrips();
    if (!grows) requireTimeToGrowWithTrips();
    return launch_;
  }

 private:
  double leastOf(int tries, const Launch& launch) const {
    double least = kNever;
    for (int i = 0; i < tries; ++i) least = std::min(least, time_(launch));
    return least;
  }

  // Halvings of the most, so that launches tile a working set and fill every unit alike.
  std::uint32_t groupsUpTo(double wanted) const {
    std::uint64_t groups = shape_.maxGroups;
    while (groups > 1 && static_cast<double>(groups) > wanted) groups /= 2;
    return static_cast<std::uint32_t>(groups);
  }

  std::uint32_t tripsUpTo(double wanted) const {
    return static_cast<std::uint32_t>(std::clamp<double>(wanted, 1, shape_.maxTrips));
  }

  // Groups come first: a launch that leaves units idle is wrong however long it lasts.
  Launch enlarged(double factor) const {
    Launch next = launch_;
    if (launch_.groups < shape_.maxGroups) {
      next.groups = std::max(launch_.groups, groupsUpTo(2 * factor * launch_.groups));
    } else if (factor > 1.05) {
      next.trips = tripsUpTo(std::ceil(1.01 * factor * launch_.trips));
    }
    return next;
  }

  // False if the launch was long enough already, or as large as it can be.
  bool grow() {
    constexpr double kLargestStep = 8;
    for (bool grew = false;; grew = true) {
      const Launch next = enlarged(std::min(aim_ / seconds_, kLargestStep));
      if (next.groups == launch_.groups && next.trips == launch_.trips) return grew;
      launch_ = next;
      seconds_ = time_(launch_);
    }
  }

  // A launch that was held up seems long enough when it isn't, so it is timed again.
  void growAndConfirm() {
    seconds_ = time_(launch_);
    grow();
    do {
      if (shape_.maxTrips == 1 && launch_.groups == shape_.maxGroups) return;
      seconds_ = std::min(seconds_, time_(launch_));
    } while (grow());
  }

  bool chooseVariant() {
    constexpr int kRounds = 5;
    const double margin = shape_.variantMargin;
    for (std::size_t variant = 1; variant < shape_.variants.size(); ++variant) {
      Launch rival = launch_;
      rival.variant = variant;
      // An unknown form may be many times slower, so it too starts small.
      if (!keepsUp(rival)) continue;
      double rivalSeconds = leastOf(2, rival);
      for (int round = 0; round < kRounds && margin * rivalSeconds < seconds_; ++round) {
        seconds_ = std::min(seconds_, time_(launch_));
        rivalSeconds = std::min(rivalSeconds, time_(rival));
      }
      if (margin * rivalSeconds < seconds_) {
        launch_ = rival;
        seconds_ = rivalSeconds;
      }
    }
    return launch_.variant != 0;
  }

  bool keepsUp(Launch rival) const {
    if (rival.trips >= 16) {
      rival.trips /= 16;
    } else {
      rival.groups = groupsUpTo(rival.groups / 16.0);
    }
    Launch holder = rival;
    holder.variant = launch_.variant;
    return leastOf(3, rival) < 3 * time_(holder);
  }

  // On a slow device the full grid leaves time for so few trips that starting a group shows.
  void tradeGroupsForTrips() {
    constexpr std::uint32_t kEnoughTrips = 256;
    const auto rate = [](const Launch& launch, double seconds) {
      return static_cast<double>(launch.groups) * launch.trips / seconds;
    };
    while (launch_.trips < kEnoughTrips && launch_.groups >= 4) {
      Launch traded = launch_;
      traded.groups = groupsUpTo(launch_.groups / 4.0);
      traded.trips = tripsUpTo(4.0 * launch_.trips);
      const double seconds = leastOf(2, traded);
      if (rate(traded, seconds) < 1.01 * rate(launch_, seconds_)) return;
      launch_ = traded;
      seconds_ = seconds;
    }
  }

  // Four times the trips must take at least twice the time.
  bool timeGrows(double& quarterSeconds) {
    // Short launches are the noisy ones, and a folded kernel makes only short ones.
    const int leastTries = seconds_ < aim_ / 2 ? 8 : 2;
    constexpr int kMostTries = 16;
    Launch quarter = launch_;
    quarter.trips /= 4;
    quarterSeconds = kNever;
    for (int tries = 1; tries <= kMostTries; ++tries) {
      quarterSeconds = std::min(quarterSeconds, time_(quarter));
      seconds_ = std::min(seconds_, time_(launch_));
      if (tries >= leastTries && seconds_ >= 2 * quarterSeconds) return true;
    }
    return false;
  }

  void requireTimeToGrowWithTrips() {
    // More trips may yet outgrow a fixed cost; they are added only while time stays nearly flat.
    double quarterSeconds = 0;
    while (launch_.trips < 4 || !timeGrows(quarterSeconds)) {
      if (launch_.trips == shape_.maxTrips) {
        throw std::runtime_error(fmt::format(
            "the work was folded away: time doesn't grow with the trip count ({} trips took "
            "{:.3g} ms, and {} took {:.3g} ms)",
            launch_.trips / 4, 1e3 * quarterSeconds, launch_.trips, 1e3 * seconds_));
      }
      launch_.trips = tripsUpTo(4.0 * launch_.trips);
      seconds_ = leastOf(2, launch_);
    }
  }

  const Shape& shape_;
  double target_;
  double aim_ = 0;  // the length that launches grow to at present
  const TimeLaunch& time_;
  Launch launch_;
  double seconds_ = kNever;
};

}  // namespace

Launch calibrate(const Shape& shape, double targetSeconds, const TimeLaunch& time) {
  return Calibrator(shape, targetSeconds, time).run();
}

}  // namespace clgauge
