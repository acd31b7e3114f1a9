#pragma once

#include <map>
#include <string>
#include <vector>

#include "peaks/hardware.hpp"
#include "support/run.hpp"

// The devices of test/devices, whose files have the form of `bench info --json`.
namespace clgauge::test {

struct PosedDevice {
  std::string name;        // of its file, without ".json"
  nlohmann::json listing;  // the device's object there
  std::string platformName;

  // The driver's answer to each query that the listing has.
  std::map<unsigned, std::string> answers() const;

  // What the product makes of those answers, and of what the listing has from sysfs and NVML.
  DeviceFacts facts() const;
  HardwareFacts hardware() const;

  // Makes PoCL give those answers, and refuse what is beyond the device's limits.
  Environment onPocl() const;
};

// All but the CPUs, whose peaks come from the host. A file's second device is named "FILE#2".
const std::vector<PosedDevice>& posedDevices();
const PosedDevice& posedDevice(const std::string& name);

}  // namespace clgauge::test
