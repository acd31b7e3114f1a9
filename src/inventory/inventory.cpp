#include "inventory/inventory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "device/error_names.hpp"
#include "device/opencl.hpp"
#include "inventory/hardware_listing.hpp"
#include "system/driver_call.hpp"

namespace clgauge {
namespace {

bool provides(const PropertySource& source, std::string_view needs) {
  if (needs.empty()) return true;
  const auto versionWords = split(source.version, ' ');
  // A driver that gives no version is asked everything.
  constexpr double kNewest = 99;
  const double version =
      versionWords.size() < 2 ? kNewest : parseNumber(versionWords[1]).value_or(kNewest);
  const auto extensions = split(source.extensions, ' ');
  const auto alternatives = split(needs, ' ');
  return std::any_of(alternatives.begin(), alternatives.end(), [&](const std::string& need) {
    if (const auto since = parseNumber(need)) return version >= *since;
    return std::find(extensions.begin(), extensions.end(), need) != extensions.end();
  });
}

ListedProperty read(std::string_view group, const Property& property,
                    const PropertySource& source) {
  const DriverCall call(property.name.data());  // a literal, so it ends in a NUL
  const Answer answer = source.ask(property.query, property.format.size);
  ListedProperty listed{.group = group, .name = property.name, .error = answer.error};
  if (!listed.error.empty()) return listed;
  listed.value = property.format.decode(answer.bytes);
  if (!listed.value)
    listed.error = fmt::format("malformed answer of {} bytes", answer.bytes.size());
  return listed;
}

Answer askOfAKernel(cl_device_id id, unsigned query, std::size_t size) {
  try {
    const cl::Device device(id, true);
    const cl::Program program(cl::Context(device), "kernel void probe(global int* p) { *p = 1; }");
    program.build();
    const cl::Kernel kernel(program, "probe");
    const auto call = [&](std::size_t room, void* place, std::size_t* needed) {
      return clGetKernelWorkGroupInfo(kernel(), id, query, room, place, needed);
    };
    return ask(call, size);
  } catch (const cl::Error& error) {
    return {.error = fmt::format("{}: {}", error.what(), errorName(error.err()))};
  }
}

}  // namespace

Answer withTextsJoined(const Answer& pointers) {
  Answer joined{.error = pointers.error};
  for (const char* text : valuesOf<const char*>(pointers.bytes)) {
    if (text != nullptr) joined.bytes += fmt::format("{} ", text);
  }
  return joined;
}

Listing listProperties(const PropertyTable& table, const PropertySource& source) {
  Listing listing;
  for (const PropertyGroup& group : table) {
    if (!provides(source, group.needs)) continue;
    for (const Property& property : group.properties) {
      if (!provides(source, property.needs)) continue;
      ListedProperty listed = read(group.title, property, source);
      if (!property.addedLater || listed.error != errorName(CL_INVALID_VALUE))
        listing.push_back(std::move(listed));
    }
  }
  return listing;
}

Listing listPlatform(const Platform& platform) {
  const DriverCall call("clGetPlatformInfo");
  const auto askIt = [&](unsigned query, std::size_t size) {
    return ask(clGetPlatformInfo, platform.id, query, size);
  };
  return listProperties(platformProperties(),
                        {textOf(askIt(CL_PLATFORM_VERSION, 0).bytes),
                         textOf(askIt(CL_PLATFORM_EXTENSIONS, 0).bytes), askIt});
}

Listing listDevice(const Device& device) {
  const auto askIt = [&](unsigned query, std::size_t size) {
    if (query == kKernelGroupMultiple) return askOfAKernel(device.id, query, size);
    const Answer answer = ask(clGetDeviceInfo, device.id, query, size);
    return query == kSpirvInstructionSets || query == kSpirvExtensions ? withTextsJoined(answer)
                                                                       : answer;
  };
  const DeviceFacts& facts = device.facts;
  Listing listing = listProperties(deviceProperties(), {facts.version, facts.extensions, askIt});
  const Listing rest = listHardware(facts, readHardware(device));
  listing.insert(listing.end(), rest.begin(), rest.end());
  return listing;
}

Listing listLoader() {
  // The call that replaced this one asks a platform, not the loader.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  void* address = clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD");
#pragma GCC diagnostic pop
  if (address == nullptr) return {};
  auto* getInfo = reinterpret_cast<cl_int (*)(cl_uint, std::size_t, void*, std::size_t*)>(address);
  const auto askIt = [&](unsigned query, std::size_t size) {
    return ask(std::bind_front(getInfo, query), size);
  };
  return listProperties(loaderProperties(), {.ask = askIt});
}

}  // namespace clgauge
