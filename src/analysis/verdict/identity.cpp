#include "analysis/verdict/identity.hpp"

#include <fmt/format.h>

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

std::size_t fingerprintOf(const Result& result) {
  const auto [host, onHost] = identityOf(result);
  std::string all =
      fmt::format("{} {} {} {} {} {}", result.fact("date"), host, onHost,
                  result.fact("device_selector"), result.fact("driver_version"), result.complete);
  all += result.fact("ab_round");
  for (const Row& row : result.rows) all += fmt::format(" {} {} {}", row.name, row.median, row.cv);
  for (const Omission& row : result.omitted)
    all += fmt::format(" {} {}", row.name, nameOf(row.status));
  for (const OddEntry& entry : result.oddEntries) all += entry.name;
  if (result.requested) all += std::to_string(result.requested->size());
  return std::hash<std::string>()(all);
}

bool isOfCpu(const Result& result) { return result.fact("device_type") == "CPU"; }

}  // namespace clgauge
