#pragma once

#include <string_view>
#include <vector>

#include "inventory/property_format.hpp"

namespace clgauge {

struct Property {
  std::string_view name;
  unsigned query;  // by number, since the headers name only what their release knew
  const PropertyFormat& format;
  // OpenCL versions and extensions, separated by blanks, any of which brings the property.
  std::string_view needs;
  bool addedLater = false;  // to its extension, so a driver that refuses it is not at fault
};

struct PropertyGroup {
  std::string_view title;
  std::string_view needs;  // of all its properties
  std::vector<Property> properties;
};

using PropertyTable = std::vector<PropertyGroup>;

// Listed with a device's properties, but asked of a kernel that was built for it.
constexpr unsigned kKernelGroupMultiple = 0x11B3;
// A driver answers these with pointers to its own texts. Their formats take those texts, joined.
constexpr unsigned kSpirvInstructionSets = 0x12B9;
constexpr unsigned kSpirvExtensions = 0x12BA;

const PropertyTable& platformProperties();
const PropertyTable& deviceProperties();
const PropertyTable& loaderProperties();

}  // namespace clgauge
