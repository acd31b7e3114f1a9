#include "analysis/verdict/identity.hpp"

namespace clgauge {

DeviceId identityOf(const Result& result) {
  const std::string host = result.fact("host_name");
  // All the devices of a CPU's driver have one UUID.
  if (!isOfCpu(result)) {
    for (const char* key : {"device_uuid", "pci_address"}) {
      if (const std::string id = result.fact(key); !id.empty()) return {host, id};
    }
  }
  // A platform's number changes with the drivers that are installed, so its name is used instead.
  const std::string selector = result.fact("device_selector");
  const std::string place =
      result.fact("platform_name") + ':' + selector.substr(selector.find(':') + 1);
  return {host, result.fact("device_name").empty() ? modelOf(result) + place : place};
}

std::string modelOf(const Result& result) {
  const std::string device = result.fact("device_name");
  return device.empty() ? result.fact("executable") : device;
}

bool isOfCpu(const Result& result) { return result.fact("device_type") == "CPU"; }

}  // namespace clgauge
