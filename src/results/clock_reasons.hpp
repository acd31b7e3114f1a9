#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clgauge {

// Bits of the reasons for a clock being where it is. The values are NVML's.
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
constexpr std::uint64_t kHeat = kSoftwareThermal | kHardwareThermal;
}  // namespace clock_reason

// A row's "throttled" is a list of fixed names, such as "power cap, temperature".
std::string namesOfClockReasons(std::uint64_t reasons);
std::uint64_t clockReasonsNamed(std::string_view names);

}  // namespace clgauge
