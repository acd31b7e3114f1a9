#pragma once

#include "sensors/sensors.hpp"

// Sensors that Linux's own drivers offer as files. `function` is the card's folder in sysfs.
namespace clgauge {

std::unique_ptr<Sensors> amdgpuSensors(const std::filesystem::path& function);

// `driver` is "i915" or "xe".
std::unique_ptr<Sensors> intelSensors(const std::filesystem::path& function,
                                      const std::string& driver);

}  // namespace clgauge
