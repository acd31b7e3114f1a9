#pragma once

#include <cstdint>
#include <optional>

#include "device/facts.hpp"
#include "system/shared_library.hpp"
#include "system/topology.hpp"

namespace clgauge {

// What NVML says that a card can do. Zero means unknown.
struct NvmlFacts {
  unsigned cores = 0;
  unsigned maxClockMhz = 0;
  unsigned busBits = 0;
  unsigned maxMemoryClockMhz = 0;
  PcieLink maxLink;                 // of this card in this slot
  unsigned cardLinkGeneration = 0;  // of this card in any slot
  bool chipToChip = false;          // NVLink joins it to the host's processor
  bool partitioned = false;         // MIG or a virtual GPU: the facts are the whole card's
};

// Bits of NVML's reasons for the clock being where it is.
namespace clock_reason {
constexpr std::uint64_t kIdle = 0x1;
constexpr std::uint64_t kClockSetting = 0x2;
constexpr std::uint64_t kPowerCap = 0x4;
constexpr std::uint64_t kHardwareSlowdown = 0x8;
constexpr std::uint64_t kSyncBoost = 0x10;
constexpr std::uint64_t kSoftwareThermal = 0x20;
constexpr std::uint64_t kHardwareThermal = 0x40;
constexpr std::uint64_t kPowerBrake = 0x80;
constexpr std::uint64_t kDisplaySetting = 0x100;
}  // namespace clock_reason

// A card at one moment. Zero means unknown.
struct NvmlSample {
  unsigned clockMhz = 0;
  unsigned milliwatts = 0;
  unsigned celsius = 0;
  std::uint64_t clockReasons = 0;
};

// One card through NVIDIA's management library, which is loaded at run time and only ever read.
// Any thread may call it.
class NvmlCard {
 public:
  // Nothing for another vendor's device, without the library, or if it doesn't know the card.
  static std::optional<NvmlCard> open(const DeviceFacts& device);

  NvmlFacts facts() const;
  NvmlSample sample() const;
  PcieLink currentLink() const;
  unsigned computeProcesses() const;
  unsigned busyPercent() const;  // over the last second at most

 private:
  NvmlCard(SharedLibrary library, void* handle) : library_(library), handle_(handle) {}

  template <typename Value = unsigned, typename... Selectors>
  Value read(const char* function, Selectors... selectors) const;
  bool isPartitioned() const;

  SharedLibrary library_;
  void* handle_;
};

}  // namespace clgauge
