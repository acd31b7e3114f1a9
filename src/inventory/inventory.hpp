#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "device/discovery.hpp"
#include "device/query.hpp"
#include "inventory/property_table.hpp"

namespace clgauge {

struct ListedProperty {
  std::string_view group;
  std::string_view name;
  std::optional<PropertyValue> value;
  std::string error;  // why there is no value
};

using Listing = std::vector<ListedProperty>;

// A platform, a device or the loader, as far as listing it goes.
struct PropertySource {
  std::string version;  // "OpenCL 3.0 ..."; if it is unreadable, every version's queries are tried
  std::string extensions;
  std::function<Answer(unsigned query, std::size_t size)> ask;
};

// The properties of `table` that the source's version and extensions define.
// For an answer that is an array of pointers to texts.
Answer withTextsJoined(const Answer& pointers);

Listing listProperties(const PropertyTable& table, const PropertySource& source);

Listing listPlatform(const Platform& platform);
Listing listDevice(const Device& device);
Listing listLoader();  // empty if the ICD loader doesn't describe itself

}  // namespace clgauge
