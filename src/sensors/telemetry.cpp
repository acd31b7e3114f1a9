#include "sensors/telemetry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "device/sysfs.hpp"
#include "system/driver_call.hpp"

namespace clgauge {
namespace {

using namespace std::chrono_literals;

constexpr const char* kReadingSensors = "reading the card's sensors";

// Each sample takes the driver's locks for a moment, so few launches of a row may meet one.
constexpr auto kFirstSample = 50ms;
constexpr auto kSamplePeriod = 100ms;

// The figure looks back up to a second, and so also shows a run that has just ended.
Count lastingBusyPercent(const Sensors& sensors) {
  const auto deadline = std::chrono::steady_clock::now() + 1200ms;
  for (;;) {
    const Count percent = sensors.busyPercent();
    if (percent < kBusyPercent || std::chrono::steady_clock::now() > deadline) return percent;
    std::this_thread::sleep_for(25ms);
  }
}

Count unlessZero(std::uint64_t value) { return value == 0 ? Count() : value; }

void noteAllowedLink(const SensorFacts& facts, PcieLink slot, Health& health) {
  const PcieLink card = facts.cardLink;
  if (!card.known()) return;
  health.cardWidth = card.width;
  if (facts.generationAllowsForSlot) health.allowedGeneration = card.generation;
  if (!slot.known()) return;
  health.allowedGeneration = std::min(card.generation, slot.generation);
  health.allowedWidth = std::min(card.width, slot.width);
}

}  // namespace

Telemetry::Telemetry(const DeviceFacts& device, const std::filesystem::path& root) {
  const DriverCall call("opening the card's sensors");
  sensors_ = openSensors(device, root);
  if (!sensors_) return;
  facts_ = sensors_->sensorFacts();
  health_ = {.source = facts_.source,
             .serialNumber = facts_.serialNumber,
             .before = sensors_->healthCounts(),
             .powerLimitWatts = unlessZero(std::lround(facts_.powerLimitWatts))};
  const PcieLink slot = sysfs::slotLinkOf(sysfs::functionAt(device.pciAddress, root)).slot;
  noteAllowedLink(facts_, slot, health_);
  // What runs on the card's other partitions doesn't share this one.
  if (facts_.partitioned) {
    facts_.energyStepSeconds = 0;
  } else {
    health_.otherProcesses = sensors_->computeProcesses();
    health_.busyPercent =
        health_.otherProcesses > 0U ? sensors_->busyPercent() : lastingBusyPercent(*sensors_);
  }
  sampler_ = std::jthread([this](const std::stop_token& stop) { sampleRows(stop); });
}

Telemetry::~Telemetry() {
  const DriverCall call(kReadingSensors);
  sampler_ = {};
}

std::vector<std::string> Telemetry::startupWarnings() const {
  const std::string use = otherUseOf(health_);
  if (use.empty()) return {};
  return {use + "; figures may be low"};
}

void Telemetry::beginRow(bool usesBus) {
  const std::lock_guard lock(mutex_);
  row_ = window_ = ConditionsTally(facts_);
  ++rowsBegun_;
  inRow_ = true;
  rowUsesBus_ = usesBus;
  sinceRowBegan_ = {};
  rowChanged_.notify_all();
}

Conditions Telemetry::rowSoFar() const {
  const std::lock_guard lock(mutex_);
  return row_.conditions();
}

Conditions Telemetry::endWindow() {
  if (!sensors_) return {};
  const DriverCall call(kReadingSensors);
  std::unique_lock lock(mutex_);
  if (window_.empty()) addSample(lock);
  return std::exchange(window_, ConditionsTally(facts_)).conditions();
}

Conditions Telemetry::endRow() {
  if (!sensors_) return {};
  const DriverCall call(kReadingSensors);
  std::unique_lock lock(mutex_);
  inRow_ = false;
  rowChanged_.notify_all();
  if (row_.empty()) addSample(lock);
  return row_.conditions();
}

void Telemetry::readHealth() {
  if (!sensors_) return;
  const DriverCall call(kReadingSensors);
  health_.after = sensors_->healthCounts();
  health_.seconds = static_cast<std::uint64_t>(std::ceil(sinceStart_.seconds()));
}

Health Telemetry::health() const {
  const std::lock_guard lock(mutex_);
  Health now = health_;
  now.linkGeneration = unlessZero(bestLink_.generation);
  now.linkWidth = unlessZero(bestLink_.width);
  return now;
}

std::vector<std::string> Telemetry::closingWarnings() const {
  const Health now = health();
  for (const std::string& trouble : {linkFaultOf(now), linkDoubtOf(now)}) {
    if (!trouble.empty()) return {fmt::format("{}; {}", trouble, kLinkStep)};
  }
  return {};
}

void Telemetry::sampleRows(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (rowChanged_.wait(lock, stop, [&] { return inRow_; }) && !stop.stop_requested()) {
    const auto rowIsOver = [&, row = rowsBegun_] { return !inRow_ || rowsBegun_ != row; };
    for (auto pause = kFirstSample;
         !rowChanged_.wait_for(lock, stop, pause, rowIsOver) && !stop.stop_requested();
         pause = kSamplePeriod) {
      addSample(lock);
    }
  }
}

// The sensors are read with the lock released, so that a slow answer holds up no row.
void Telemetry::addSample(std::unique_lock<std::mutex>& lock) {
  const std::uint64_t row = rowsBegun_;
  const PcieLink most = facts_.cardLink;
  const bool readsLink = (rowUsesBus_ || !facts_.linkFollowsTraffic) &&
                         (bestLink_.generation < most.generation || bestLink_.width < most.width);
  // A row that is too short for the energy counter is spared the time that reading it takes.
  const double step = facts_.energyStepSeconds;
  const bool readsEnergy = step > 0 && sinceRowBegan_.seconds() > 3 * step;
  lock.unlock();
  const SensorSample sample = sensors_->sample();
  const bool underLoad =
      facts_.linkFollowsTraffic || (sample.clockReasons & clock_reason::kIdle) == 0;
  const PcieLink link = readsLink && underLoad ? sensors_->currentLink() : PcieLink{};
  const auto joules = readsEnergy ? sensors_->joules() : std::nullopt;
  const double seconds = sinceStart_.seconds();
  lock.lock();
  bestLink_ = {std::max(bestLink_.generation, link.generation),
               std::max(bestLink_.width, link.width)};
  if (row != rowsBegun_) return;
  for (ConditionsTally* tally : {&row_, &window_}) {
    tally->add(sample);
    if (joules) tally->addEnergy(seconds, *joules);
  }
}

}  // namespace clgauge
