#include <fmt/format.h>

#include <iostream>

#include "cli/measuring_flags.hpp"
#include "common/json.hpp"
#include "common/text.hpp"
#include "device/selection.hpp"
#include "render/style.hpp"
#include "supervisor/console.hpp"
#include "supervisor/drivers.hpp"
#include "system/supervision.hpp"

namespace clgauge {
namespace {

void printProperty(const Message& property, const Style& style) {
  constexpr std::size_t kValueColumn = 56;
  const std::string name = "    " + property.at("name").get<std::string>();
  std::string value = property.at("readable");
  if (value.empty()) value = "(none)";
  if (name.size() < kValueColumn && kValueColumn + columnsOf(value) <= style.columns) {
    std::cout << fmt::format("{:{}}{}\n", name, kValueColumn, value);
  } else {
    std::cout << name << '\n' << style.paragraph(value, 8);
  }
}

void printSection(const std::string& heading, const Message& properties) {
  const Style style = consoleStyle();
  std::cout << style.bold(heading) << '\n';
  std::string group;
  for (const Message& property : properties) {
    const auto itsGroup = property.at("group").get<std::string>();
    if (std::exchange(group, itsGroup) != itsGroup) {
      std::cout << "  " << style.bold(group) << '\n';
    }
    printProperty(property, style);
  }
  std::cout << std::endl;
}

ExitCode showInfo(const Arguments& arguments) {
  const Supervision supervision;
  const Drivers drivers = loadDrivers({.timeoutSeconds = timeoutSeconds(arguments)});
  for (const std::string& warning : drivers.warnings) printMessage("warning: " + warning);
  if (drivers.platforms.empty()) throw NoDeviceError(drivers.whyNoDevice);
  const std::string selector(trimmed(arguments.text("device")));
  const std::vector<Device> shown =
      selector.empty() ? devicesOf(drivers.platforms)
                       : selectDevices(drivers.devices(), selector, launcherRank(ownEnvironment()));

  // Text is printed section by section, so that what is listed survives a driver that then hangs.
  const auto section = [&](const std::string& heading, Message request, Json object) {
    request["request"] = "properties";
    const Message properties = drivers.worker->ask(request);
    if (!arguments.isOn("json") && !properties.empty()) printSection(heading, properties);
    for (const Message& property : properties) {
      object[property.at("name").get<std::string>()] =
          Json::parse(property.at("value").get<std::string>());
    }
    return object;
  };
  Json platforms = Json::array();
  for (std::size_t index = 0; index < drivers.platforms.size(); ++index) {
    std::vector<Device> devices = shown;
    std::erase_if(devices, [&](const Device& each) { return each.facts.platformIndex != index; });
    if (devices.empty() && !selector.empty()) continue;
    platforms.push_back(section(devices.empty() ? "Platform (no devices)" : "Platform",
                                {{"platform", index}}, Json::object()));
    Json& list = platforms.back()["devices"] = Json::array();
    for (const Device& device : devices) {
      const DeviceFacts& facts = device.facts;
      list.push_back(section("Device " + facts.selector(),
                             {{"platform", index}, {"device", facts.deviceIndex}},
                             {{"selector", facts.selector()}}));
    }
  }
  const Json loader = section("ICD loader", Message::object(), Json::object());
  if (arguments.isOn("json")) {
    std::cout << Json{{"platforms", platforms}, {"loader", loader}}.dump(2) << '\n';
  }
  if (shown.empty()) throw NoDeviceError(drivers.whyNoDevice);
  return ExitCode::Done;
}

const CommandRegistration kInfoCommand({
    .name = "info",
    .summary = "List every property of each platform and device.",
    .flags = {deviceFlag(), {"json", "", "Print JSON."}, timeoutFlag()},
    .examples = {"info", "info --device=gpu --json"},
    .run = showInfo,
    .group = CommandGroup::Exploring,
});

}  // namespace
}  // namespace clgauge
