#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "device/conditions.hpp"
#include "device/discovery.hpp"
#include "device/nvml.hpp"

namespace clgauge {

// Watches a device through NVML while rows run. Without NVML it has no thread and reports nothing.
class Telemetry {
 public:
  explicit Telemetry(const Device& device);
  Telemetry(const Telemetry&) = delete;
  Telemetry& operator=(const Telemetry&) = delete;
  ~Telemetry();

  // Whether others are using the device. Call it before making a context, which would count.
  std::vector<std::string> startupWarnings() const;

  // A row that is begun again starts afresh.
  void beginRow();
  RowConditions endRow();

  // Whether the PCIe link stayed below its maximum under load.
  std::vector<std::string> closingWarnings() const;

 private:
  void sampleRows(const std::stop_token& stop);
  void addSample(std::unique_lock<std::mutex>& lock);

  std::optional<NvmlCard> card_;
  NvmlFacts facts_;

  mutable std::mutex mutex_;
  std::condition_variable_any rowChanged_;
  std::uint64_t rowsBegun_ = 0;
  bool inRow_ = false;
  std::vector<NvmlSample> samples_;
  PcieLink bestLink_;
  bool sawLoad_ = false;

  std::jthread sampler_;
};

}  // namespace clgauge
