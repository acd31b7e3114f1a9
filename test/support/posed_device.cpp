#include "support/posed_device.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "common/text.hpp"
#include "inventory/hardware_listing.hpp"
#include "support/measure.hpp"

namespace clgauge::test {
namespace {

using nlohmann::json;

std::string bytesOf(std::uint64_t number, std::size_t size) {
  return {reinterpret_cast<const char*>(&number), size};
}

// The product can name a bit, so trying each one finds those that have these names.
std::uint64_t bitsNamed(const json& names, const PropertyFormat& format) {
  std::uint64_t bits = 0;
  for (std::uint64_t bit = 1; bit != 0; bit <<= 1U) {
    const PropertyValue value = format.decode(bytesOf(bit, sizeof bit)).value_or(PropertyValue{});
    const auto* named = std::get_if<std::vector<std::string>>(&value.data);
    if (named == nullptr || named->empty()) continue;
    if (std::find(names.begin(), names.end(), named->front()) != names.end()) bits |= bit;
  }
  return bits;
}

// Nothing for a query that failed, for a list of records, and for an address or a UUID, which would
// lead to some other card of the machine that runs the test.
std::optional<std::string> encoded(const json& value, const PropertyFormat& format) {
  if (value.is_boolean()) return bytesOf(value.get<bool>() ? 1 : 0, format.size);
  if (value.is_number()) return bytesOf(value, format.size);
  if (value.is_string() && format.size == 0) return value.get<std::string>() + '\0';
  if (!value.is_array()) return std::nullopt;
  if (format.size == sizeof(std::uint64_t)) return bytesOf(bitsNamed(value, format), format.size);
  if (value.empty() || !value.front().is_number()) return std::nullopt;
  const bool takesWords = format.decode(bytesOf(0, sizeof(std::uint32_t))).has_value();
  std::string bytes;
  for (const json& number : value) bytes += bytesOf(number, takesWords ? 4 : 8);
  return bytes;
}

DeviceQuery queryFrom(const std::map<unsigned, std::string>& answers) {
  return {[answers](unsigned property, std::size_t /*size*/) {
    return answers.contains(property) ? Answer{answers.at(property)} : Answer{.error = "not posed"};
  }};
}

// PoCL compiles no other vendor's extensions, and none of the PTX that NVIDIA's query would select.
std::string runnableOnPocl(const std::string& extensions) {
  const std::set<std::string> runnable = {"cl_khr_fp64", "cl_amd_device_attribute_query",
                                          "cl_intel_device_attribute_query",
                                          "cl_intel_required_subgroup_size"};
  Words kept = split(extensions, ' ');
  std::erase_if(kept, [&](const std::string& name) { return !runnable.contains(name); });
  return fmt::format("{}", fmt::join(kept, " "));
}

std::vector<PosedDevice> readDevices() {
  std::vector<PosedDevice> devices;
  const std::filesystem::directory_iterator folder(CLGAUGE_SOURCE_DIR "/test/devices");
  for (const auto& file : std::set<std::filesystem::path>(begin(folder), end(folder))) {
    if (file.extension() != ".json") continue;
    const json dump = json::parse(readFile(file), nullptr, false);
    if (!dump.contains("platforms")) {
      throw std::runtime_error(file.string() + " is not what `bench info --json` prints");
    }
    int count = 0;
    for (const json& platform : dump.at("platforms")) {
      for (const json& listing : platform.at("devices")) {
        PosedDevice device{file.stem(), listing, platform.value("CL_PLATFORM_NAME", "")};
        if (device.facts().isCpu()) continue;
        if (++count > 1) device.name += fmt::format("#{}", count);
        devices.push_back(device);
      }
    }
  }
  return devices;
}

}  // namespace

std::map<unsigned, std::string> PosedDevice::answers() const {
  std::map<unsigned, std::string> all;
  for (const PropertyGroup& group : deviceProperties()) {
    for (const Property& property : group.properties) {
      const auto value = listing.find(property.name);
      if (value == listing.end()) continue;
      if (const auto bytes = encoded(*value, property.format)) all[property.query] = *bytes;
    }
  }
  return all;
}

DeviceFacts PosedDevice::facts() const {
  DeviceFacts read{.platformName = platformName};
  readDeviceFacts(queryFrom(answers()), read);
  return read;
}

HardwareFacts PosedDevice::hardware() const {
  HardwareFacts read = readVendorFacts(queryFrom(answers()), facts());
  const auto fill = [&](const NamedFields& fields) {
    for (const auto& [key, field] : fields) *field = listing.value(std::string(key), 0U);
  };
  fill(fieldsOf(read.pci));
  if (listing.contains(kPartitionedName)) {
    read.nvml = NvmlFacts{.chipToChip = listing.value(std::string(kChipToChipName), false),
                          .partitioned = listing.at(std::string(kPartitionedName))};
    fill(fieldsOf(*read.nvml));
  }
  return read;
}

Environment PosedDevice::onPocl() const {
  constexpr unsigned kExtensions = 0x1030;
  const DeviceFacts posed = facts();
  Environment faults;
  for (const auto& [query, bytes] : answers()) {
    faults[fmt::format("INFO_{}", query)] =
        fmt::format("bytes:{:02x}", fmt::join(valuesOf<std::uint8_t>(bytes), ""));
  }
  faults[fmt::format("INFO_{}", kExtensions)] = "text:" + runnableOnPocl(posed.extensions);
  if (posed.maxAllocation != 0) faults["ALLOCATION_LIMIT"] = std::to_string(posed.maxAllocation);
  if (posed.globalMemory != 0) faults["MEMORY_LIMIT"] = std::to_string(posed.globalMemory);
  // PoCL takes many seconds to compile a GPU's 2,048 multiply-adds unless they stay a loop.
  faults["REPLACE"] = "unroll\n    for (uint link = 0; link < RISES";
  faults["WITH"] = "no" + faults["REPLACE"];
  Environment environment = withFaults(faults);
  environment["POCL_MAX_WORK_GROUP_SIZE"] = std::to_string(posed.maxGroupSize);
  return environment;
}

const std::vector<PosedDevice>& posedDevices() {
  static const std::vector<PosedDevice> devices = readDevices();
  return devices;
}

const PosedDevice& posedDevice(const std::string& name) {
  for (const PosedDevice& device : posedDevices()) {
    if (device.name == name) return device;
  }
  throw std::runtime_error("test/devices has no " + name);
}

}  // namespace clgauge::test
