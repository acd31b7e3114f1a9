#pragma once

#include <optional>
#include <utility>

#include "sensors/nvml_device.hpp"
#include "sensors/sensors.hpp"

namespace clgauge {

// What NVML says that a card can do. Zero means unknown.
struct NvmlFacts {
  unsigned cores = 0;
  unsigned maxClockMhz = 0;
  unsigned busBits = 0;
  unsigned maxMemoryClockMhz = 0;
  PcieLink maxLink;                 // the generation that the slot allows; the card's own width
  unsigned cardLinkGeneration = 0;  // of this card in any slot
  bool chipToChip = false;          // NVLink joins it to the host's processor
  bool partitioned = false;         // MIG or a virtual GPU: the facts are the whole card's
};

// One card's facts and sensors, through NVIDIA's management library.
class NvmlCard : public Sensors {
 public:
  // As NvmlDevice::open.
  static std::optional<NvmlCard> open(const DeviceFacts& device);

  NvmlFacts facts() const;

  SensorFacts sensorFacts() const override;
  SensorSample sample() const override;
  std::optional<double> joules() const override;
  PcieLink currentLink() const override;
  HealthCounts healthCounts() const override { return healthCountsOf(card_); }
  Count computeProcesses() const override;
  Count busyPercent() const override;

 private:
  NvmlCard(NvmlDevice card, std::uint32_t capability)
      : card_(std::move(card)), capability_(capability) {}

  bool isPartitioned() const;
  unsigned milliwatts() const;

  NvmlDevice card_;
  std::uint32_t capability_;
};

}  // namespace clgauge
