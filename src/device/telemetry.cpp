#include "device/telemetry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "system/watchdog.hpp"

namespace clgauge {
namespace {

using namespace std::chrono_literals;

// Each sample takes the driver's locks for a moment, so few launches of a row may meet one.
constexpr auto kFirstSample = 50ms;
constexpr auto kSamplePeriod = 100ms;

constexpr unsigned kBusyPercent = 10;

// The figure looks back up to a second, and so also shows a run that has just ended.
unsigned lastingBusyPercent(const NvmlCard& card) {
  const auto deadline = std::chrono::steady_clock::now() + 1200ms;
  for (;;) {
    const unsigned percent = card.busyPercent();
    if (percent < kBusyPercent || std::chrono::steady_clock::now() > deadline) return percent;
    std::this_thread::sleep_for(25ms);
  }
}

bool fallsShort(PcieLink link, PcieLink most) {
  return link.generation < most.generation || link.width < most.width;
}

}  // namespace

Telemetry::Telemetry(const Device& device) {
  const DriverCall call("starting NVML");
  card_ = NvmlCard::open(device.facts);
  if (!card_) return;
  facts_ = card_->facts();
  sampler_ = std::jthread([this](const std::stop_token& stop) { sampleRows(stop); });
}

Telemetry::~Telemetry() {
  const DriverCall call("reading NVML");
  sampler_ = {};
}

std::vector<std::string> Telemetry::startupWarnings() const {
  // What runs on the card's other partitions doesn't share this one.
  if (!card_ || facts_.partitioned) return {};
  const DriverCall call("reading NVML");
  if (const unsigned others = card_->computeProcesses(); others != 0) {
    return {fmt::format("the device is in use by {} other {} ({}% busy); figures may be low",
                        others, others == 1 ? "process" : "processes", card_->busyPercent())};
  }
  // Graphics work, and work in another container, comes with no process.
  if (const unsigned percent = lastingBusyPercent(*card_); percent >= kBusyPercent) {
    return {fmt::format("the device is already {}% busy; figures may be low", percent)};
  }
  return {};
}

void Telemetry::beginRow() {
  const std::lock_guard lock(mutex_);
  samples_.clear();
  ++rowsBegun_;
  inRow_ = true;
  rowChanged_.notify_all();
}

RowConditions Telemetry::endRow() {
  if (!card_) return {};
  const DriverCall call("reading NVML");
  std::unique_lock lock(mutex_);
  inRow_ = false;
  rowChanged_.notify_all();
  if (samples_.empty()) addSample(lock);
  return conditionsOf(samples_, facts_.maxClockMhz);
}

std::vector<std::string> Telemetry::closingWarnings() const {
  const std::lock_guard lock(mutex_);
  const PcieLink most = facts_.maxLink;
  const bool canTell = sawLoad_ && bestLink_.known() && most.known() && !facts_.chipToChip;
  if (!canTell || !fallsShort(bestLink_, most)) return {};
  return {
      fmt::format("the link ran at PCIe {} x{} under load, below its maximum of PCIe {} x{}; "
                  "check the card's seating and the slot's settings",
                  bestLink_.generation, bestLink_.width, most.generation, most.width)};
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

// NVML is read with the lock released, so that a slow answer holds up no row.
void Telemetry::addSample(std::unique_lock<std::mutex>& lock) {
  const std::uint64_t row = rowsBegun_;
  const bool linkInDoubt = fallsShort(bestLink_, facts_.maxLink);
  lock.unlock();
  const NvmlSample sample = card_->sample();
  const PcieLink link = linkInDoubt ? card_->currentLink() : PcieLink{};
  lock.lock();
  if (row == rowsBegun_) samples_.push_back(sample);
  sawLoad_ = sawLoad_ || (sample.clockReasons & clock_reason::kIdle) == 0;
  bestLink_ = {std::max(bestLink_.generation, link.generation),
               std::max(bestLink_.width, link.width)};
}

}  // namespace clgauge
