#include "sensors/sensors.hpp"

#include "device/sysfs.hpp"
#include "sensors/kernel_drivers.hpp"
#include "sensors/nvml.hpp"

namespace clgauge {

std::unique_ptr<Sensors> openSensors(const DeviceFacts& device, const std::filesystem::path& root) {
  if (auto card = NvmlCard::open(device)) return std::make_unique<NvmlCard>(std::move(*card));
  if (device.isCpu() || device.pciAddress.empty()) return nullptr;
  const std::filesystem::path function = sysfs::functionAt(device.pciAddress, root);
  std::error_code unbound;
  const std::string driver = std::filesystem::read_symlink(function / "driver", unbound).filename();
  if (driver == "amdgpu") return amdgpuSensors(function);
  if (driver == "i915" || driver == "xe") return intelSensors(function, driver);
  return nullptr;
}

}  // namespace clgauge
