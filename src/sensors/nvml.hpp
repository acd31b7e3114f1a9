#pragma once

#include <optional>

#include "sensors/sensors.hpp"
#include "system/shared_library.hpp"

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

// One card through NVIDIA's management library, which is loaded at run time.
class NvmlCard : public Sensors {
 public:
  // Nothing for another vendor's device, without the library, or if it doesn't know the card.
  static std::optional<NvmlCard> open(const DeviceFacts& device);

  NvmlFacts facts() const;

  SensorFacts sensorFacts() const override;
  SensorSample sample() const override;
  std::optional<double> joules() const override;
  PcieLink currentLink() const override;
  HealthCounts healthCounts() const override;
  Count computeProcesses() const override;
  Count busyPercent() const override;

 private:
  NvmlCard(SharedLibrary library, void* handle, std::uint32_t capability)
      : library_(library), handle_(handle), capability_(capability) {}

  template <typename Value = unsigned, typename... Selectors>
  std::optional<Value> ask(const char* function, Selectors... selectors) const;
  // Zero in place of no answer.
  template <typename Value = unsigned, typename... Selectors>
  Value read(const char* function, Selectors... selectors) const;
  bool isPartitioned() const;
  unsigned milliwatts() const;

  SharedLibrary library_;
  void* handle_;
  std::uint32_t capability_;
};

}  // namespace clgauge
