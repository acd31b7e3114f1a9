#pragma once

#include <algorithm>
#include <optional>

namespace clgauge {

// A GPU's clock, which may rise above the one that was measured at the start. An H100 can stay
// 0.75% higher for minutes, but for a moment after a heavy load it also overshoots by 2%. So a rise
// is read again: soon at first, and less often the longer it has lasted. Times are in seconds.
class RaisedClock {
 public:
  explicit RaisedClock(double usualMhz) : usual_(usualMhz), latest_(usualMhz) {}

  double megahertz() const { return latest_; }

  bool isDueAt(double now) const {
    constexpr double kLongestWait = 2;
    return isRaised() && now - readAt_ >= std::min((readAt_ - raisedAt_) / 2, kLongestWait);
  }

  // A lower reading than the usual one is of a throttled card, which must show as slow.
  void take(double reading, double now) {
    if (reading > kSame * latest_) raisedAt_ = now;
    latest_ = std::max(usual_, reading);
    readAt_ = now;
  }

 private:
  static constexpr double kSame = 1.002;

  bool isRaised() const { return latest_ > kSame * usual_; }

  double usual_;
  double latest_;
  double raisedAt_ = 0;
  double readAt_ = 0;
};

}  // namespace clgauge
