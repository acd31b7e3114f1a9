#include "device/facts.hpp"

#include <fmt/format.h>

namespace clgauge {

std::string_view nameOf(DeviceType type) {
  switch (type) {
    case DeviceType::Gpu:
      return "GPU";
    case DeviceType::Accelerator:
      return "ACCELERATOR";
    case DeviceType::Cpu:
      return "CPU";
    case DeviceType::Other:
      break;
  }
  return "OTHER";
}

std::string DeviceFacts::selector() const {
  return fmt::format("{}:{}", platformIndex, deviceIndex);
}

bool DeviceFacts::hasExtension(std::string_view extension) const {
  return fmt::format(" {} ", extensions).find(fmt::format(" {} ", extension)) != std::string::npos;
}

}  // namespace clgauge
