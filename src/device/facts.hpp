#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clgauge {

enum class DeviceType { Gpu, Accelerator, Cpu, Other };
std::string_view nameOf(DeviceType type);  // "GPU", "ACCELERATOR", "CPU", "OTHER"

// What a driver says of a device. Texts are printable; a query that failed leaves its default.
// Sizing and selection are functions of this alone, so that tests can pose as any device.
struct DeviceFacts {
  std::size_t platformIndex = 0;
  std::size_t deviceIndex = 0;
  std::string platformName;
  std::string platformVersion;
  std::string name;
  std::string vendor;
  std::uint32_t vendorId = 0;
  std::string version;
  std::string driverVersion;
  std::string uuid;        // 8-4-4-4-12 in lower case; empty if unknown
  std::string pciAddress;  // "0000:3b:00.0"; empty if unknown
  std::string extensions;
  DeviceType type = DeviceType::Other;
  bool usable = true;      // available, and has a compiler
  bool simulated = false;  // claims to be both a CPU and a GPU, as Oclgrind does

  std::uint32_t computeUnits = 0;
  std::uint32_t clockMhz = 0;
  std::uint32_t nativeFloatWidth = 1;
  std::uint32_t nvidiaCapability = 0;  // 90 for compute capability 9.0; 0 for other vendors
  std::size_t maxGroupSize = 1;
  bool hasFp64 = false;
  bool hasSubGroups = false;

  std::uint64_t globalMemory = 0;
  std::uint64_t maxAllocation = 0;
  std::uint64_t cacheBytes = 0;
  std::uint64_t localMemory = 0;
  std::uint64_t constantMemory = 0;
  bool sharesHostMemory = false;

  bool hasImages = false;
  std::size_t maxImageWidth = 0;
  std::size_t maxImageHeight = 0;

  std::string selector() const;    // "PLATFORM:DEVICE"
  unsigned versionNumber() const;  // 310 for OpenCL 3.1; 0 if unknown
  // Whether the device lists it, or is of an OpenCL version that made it core.
  bool hasExtension(std::string_view extension) const;
  // The -cl-std option for its newest language; empty before OpenCL 2.0. Without one, a compiler
  // takes OpenCL C 1.2, and need not declare what came later.
  std::string newestLanguage() const;
  bool isGpuOrAccelerator() const {
    return type == DeviceType::Gpu || type == DeviceType::Accelerator;
  }
  bool isCpu() const { return type == DeviceType::Cpu; }
};

}  // namespace clgauge
