#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "capture/recorded.hpp"
#include "device/device_context.hpp"

namespace clgauge {

// What a kernel declares of one argument.
struct Declared {
  enum class Space { Value, Local, Memory };

  std::string name;
  std::string type;  // without a pointer's star
  Space space = Space::Value;
  bool isReadOnly = false;
};

// The recorded launch on the device that the application used, with any contents and any build.
// It loads the driver.
class Replay {
 public:
  // `folder` has the program. Throws NoDeviceError if this process doesn't see that device.
  Replay(const RecordedLaunch& launch, const std::filesystem::path& folder);

  const DeviceFacts& facts() const { return device_.facts; }

  // `prefix` goes before the source.
  cl::Kernel build(const std::string& prefix, const std::string& options) const;
  std::vector<Declared> signatureOf(const cl::Kernel& kernel) const;

  // Takes each memory's contents, and gives those of the memories that are `wanted` afterwards.
  std::vector<std::string> run(cl::Kernel& kernel, const std::vector<Declared>& signature,
                               const std::vector<std::string_view>& contents,
                               const std::vector<bool>& wanted) const;

 private:
  cl::Memory makeMemory(const MemoryRecord& record, std::string_view contents) const;

  const RecordedLaunch& launch_;
  Device device_;
  DeviceContext context_;
};

}  // namespace clgauge
