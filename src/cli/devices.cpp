#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/measuring_flags.hpp"
#include "common/text.hpp"
#include "common/units.hpp"
#include "device/selection.hpp"
#include "supervisor/console.hpp"
#include "supervisor/drivers.hpp"
#include "system/supervision.hpp"
#include "system/terminal.hpp"

namespace clgauge {
namespace {

nlohmann::ordered_json toJson(const DeviceFacts& facts, bool isDefault) {
  return {{"selector", facts.selector()},
          {"name", facts.name},
          {"type", nameOf(facts.type)},
          {"platform", facts.platformName},
          {"driver_version", facts.driverVersion},
          {"uuid", facts.uuid},
          {"global_memory", facts.globalMemory},
          {"default", isDefault}};
}

ExitCode listDevices(const Arguments& arguments) {
  const Supervision supervision;
  const Drivers drivers = loadDrivers({.timeoutSeconds = timeoutSeconds(arguments)});
  for (const std::string& warning : drivers.warnings) printMessage("warning: " + warning);
  const auto devices = drivers.devices();
  const std::string preferred = selectDevice(devices, "", std::nullopt).facts.selector();
  for (const Platform& platform : drivers.platforms) {
    if (platform.devices.empty()) {
      printMessage(fmt::format("platform '{}' has no device", platform.name));
    }
  }

  if (arguments.isOn("json")) {
    auto list = nlohmann::ordered_json::array();
    for (const Device& device : devices) {
      list.push_back(toJson(device.facts, device.facts.selector() == preferred));
    }
    std::cout << nlohmann::ordered_json{{"devices", list}}.dump(2) << '\n';
    return ExitCode::Done;
  }
  for (const Device& device : devices) {
    const DeviceFacts& facts = device.facts;
    const std::string start = fmt::format("{}  {}  ", facts.selector(), nameOf(facts.type));
    const std::string rest =
        fmt::format("{}, {}, driver {}{}", facts.name, formatByteSize(facts.globalMemory),
                    facts.driverVersion, facts.selector() == preferred ? " (default)" : "");
    // A script gets one line for each device, however long.
    std::cout << (isTerminal(Stream::Output)
                      ? consoleStyle().beside(trimmed(start), rest, start.size())
                      : start + rest + '\n');
  }
  return ExitCode::Done;
}

const CommandRegistration kDevicesCommand({
    .name = "devices",
    .summary =
        "List the devices, each with the selector that picks it. Give that selector to --device.",
    .flags = {{"json", "", "Print JSON."}, timeoutFlag()},
    .examples = {"devices", "devices --json"},
    .run = listDevices,
    .group = CommandGroup::Exploring,
});

}  // namespace
}  // namespace clgauge
