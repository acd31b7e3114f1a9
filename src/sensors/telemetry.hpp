#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "sensors/conditions.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {

// Watches a device's sensors while rows run, and reads its health before and after. A device
// without sensors gets no thread, and all its readings are unknown.
class Telemetry {
 public:
  // Comes before any context on the device, which would count as someone else using it.
  explicit Telemetry(const DeviceFacts& device, const std::filesystem::path& root = "/");
  Telemetry(const Telemetry&) = delete;
  Telemetry& operator=(const Telemetry&) = delete;
  ~Telemetry();

  bool hasSensors() const { return sensors_ != nullptr; }
  // Whether others were using the device.
  std::vector<std::string> startupWarnings() const;

  // A row that is begun again starts afresh.
  void beginRow(bool usesBus = false);
  Conditions rowSoFar() const;
  // Since the last call, or since the row began.
  Conditions endWindow();
  Conditions endRow();

  // Reads the error counters again, as those after the run.
  void readHealth();
  Health health() const;
  // Whether the PCIe link stayed below what the card and its slot allow.
  std::vector<std::string> closingWarnings() const;

 private:
  void sampleRows(const std::stop_token& stop);
  void addSample(std::unique_lock<std::mutex>& lock);

  std::unique_ptr<Sensors> sensors_;
  SensorFacts facts_;
  Health health_{.source = "none"};
  WallClock sinceStart_;

  mutable std::mutex mutex_;
  std::condition_variable_any rowChanged_;
  std::uint64_t rowsBegun_ = 0;
  bool inRow_ = false;
  bool rowUsesBus_ = false;
  WallClock sinceRowBegan_;
  ConditionsTally row_;
  ConditionsTally window_;
  PcieLink bestLink_;  // under load

  std::jthread sampler_;
};

}  // namespace clgauge
