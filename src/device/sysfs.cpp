#include "device/sysfs.hpp"

#include <algorithm>
#include <cmath>

namespace clgauge::sysfs {
namespace {

// `which` is "max" or "current".
PcieLink linkOf(const Path& function, const std::string& which) {
  // A link that is down reads 0 or 255 lanes, and only a virtual machine's port has 32.
  constexpr double kWidest = 16;
  const double gigatransfers = number(function / (which + "_link_speed")).value_or(0);
  const double width = number(function / (which + "_link_width")).value_or(0);
  if (gigatransfers < 2.5 || width < 1 || width > kWidest) return {};
  // 2.5, 5, 8, 16, 32 and 64 GT/s.
  const double generation = std::round(std::log2(gigatransfers));
  return {static_cast<unsigned>(generation), static_cast<unsigned>(width)};
}

// The outer port of the switch in an MI210, an MI300X or a Vega 10 has the vendor ID of AMD's
// processors and chipsets. Its inner port has that of the graphics division, except in a Vega 10.
bool isSwitchOfAmdCard(const Path& outer, const Path& inner) {
  return firstLine(outer / "vendor") == "0x1022" &&
         (firstLine(inner / "vendor") == "0x1002" || firstLine(outer / "device") == "0x1470");
}

}  // namespace

Path functionAt(const std::string& pciAddress, const Path& root) {
  return root / "sys/bus/pci/devices" / pciAddress;
}

unsigned highestClockState(const Path& file) {
  unsigned highest = 0;
  for (const std::string& line : linesOrNone(file)) {
    highest = std::max(highest, leadingNumber(line.substr(line.find(':') + 1)));
  }
  return highest;
}

double firstPositive(const Path& folder, std::initializer_list<const char*> files) {
  for (const char* file : files) {
    if (const double value = number(folder / file).value_or(0); value > 0) return value;
  }
  return 0;
}

Path hwmonNamed(const Path& function, const std::string& name) {
  for (const Path& entry : entriesOf(function / "hwmon")) {
    if (firstLine(entry / "name") == name) return entry;
  }
  return function / "hwmon";
}

// From the root port down, the functions pair up as the two ends of each link. AMD and Intel
// cards hold a switch of their own, so the card begins at the first lower end by its maker.
SlotLink slotLinkOf(const Path& function) {
  std::error_code missing;
  std::vector<Path> ends;
  for (Path step = std::filesystem::canonical(function, missing); step.has_relative_path();
       step = step.parent_path()) {
    if (std::filesystem::exists(step / "max_link_speed", missing)) ends.insert(ends.begin(), step);
  }
  const std::string maker = firstLine(function / "vendor");
  for (std::size_t lower = 1; lower < ends.size(); lower += 2) {
    const bool isCardsSwitch =
        lower + 1 < ends.size() && isSwitchOfAmdCard(ends[lower], ends[lower + 1]);
    if (firstLine(ends[lower] / "vendor") != maker && !isCardsSwitch) continue;
    return {.card = linkOf(ends[lower], "max"),
            .slot = linkOf(ends[lower - 1], "max"),
            .current = linkOf(ends[lower], "current")};
  }
  return {};
}

}  // namespace clgauge::sysfs
