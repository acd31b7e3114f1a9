#include "sensors/conditions.hpp"

#include <algorithm>

namespace clgauge {
namespace {

using namespace clock_reason;

// The hardware's own brakes skip cycles, which the clock's reading may not show. The driver's
// limits count only when they cost something: it also flags them at full speed, and at rest.
std::uint64_t reasonsThatSlowed(const SensorSample& sample, unsigned maxClockMhz) {
  constexpr std::uint64_t kBrakes = kHardwareSlowdown | kHardwareThermal | kPowerBrake;
  const bool atFullSpeed = maxClockMhz != 0 && sample.clockMhz >= 0.99 * maxClockMhz;
  const bool idle = (sample.clockReasons & kIdle) != 0;
  return atFullSpeed || idle ? sample.clockReasons & kBrakes : sample.clockReasons;
}

}  // namespace

void ConditionsTally::add(const SensorSample& sample) {
  ++samples_;
  if (sample.clockMhz != 0) ++samplesByClock_[sample.clockMhz];
  if (sample.watts > 0) ++powerSamples_;
  sumOfWatts_ += sample.watts;
  highestWatts_ = std::max(highestWatts_, sample.watts);
  highestCelsius_ = std::max(highestCelsius_, sample.celsius);
  reasons_ |= reasonsThatSlowed(sample, maxClockMhz_);
}

void ConditionsTally::addEnergy(double seconds, double joules) {
  // A counter that fell has wrapped around, or was cleared.
  if (!firstEnergy_ || joules < lastEnergy_.joules) firstEnergy_ = {seconds, joules};
  lastEnergy_ = {seconds, joules};
}

std::optional<double> ConditionsTally::medianClockMhz() const {
  std::size_t total = 0;
  for (const auto& [megahertz, count] : samplesByClock_) total += count;
  std::optional<double> lowerMiddle;
  std::size_t passed = 0;
  for (const auto& [megahertz, count] : samplesByClock_) {
    passed += count;
    if (!lowerMiddle && 2 * passed >= total) lowerMiddle = megahertz;
    if (lowerMiddle && 2 * passed > total) return (*lowerMiddle + megahertz) / 2;
  }
  return std::nullopt;
}

std::optional<double> ConditionsTally::countedWatts() const {
  // A reading may be one step old, so this many keep the error within 5%.
  constexpr double kLeastSteps = 20;
  if (!firstEnergy_) return std::nullopt;
  const double seconds = lastEnergy_.seconds - firstEnergy_->seconds;
  const double joules = lastEnergy_.joules - firstEnergy_->joules;
  if (seconds < kLeastSteps * energyStepSeconds_ || joules <= 0) return std::nullopt;
  return joules / seconds;
}

Conditions ConditionsTally::conditions() const {
  const auto counted = countedWatts();
  Conditions summed{.clockMhz = medianClockMhz(),
                    .highestWatts = counted,
                    .meanWatts = counted,
                    .countedWatts = counted,
                    .throttled = namesOfClockReasons(reasons_)};
  if (powerSamples_ != 0) {
    summed.highestWatts = highestWatts_;
    summed.meanWatts = sumOfWatts_ / static_cast<double>(powerSamples_);
  }
  if (highestCelsius_ > 0) summed.temperatureCelsius = highestCelsius_;
  return summed;
}

}  // namespace clgauge
