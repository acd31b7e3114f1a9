#include "device/pci_card.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "device/sysfs.hpp"
#include "vendors/products.hpp"

namespace clgauge {
namespace {

using sysfs::leadingNumber;
using sysfs::Path;

// A card behind a chipset or a switch gets no more than any link above it.
PcieLink hostLinkOf(const Path& function) {
  std::error_code missing;
  PcieLink narrowest;
  for (Path step = std::filesystem::canonical(function, missing); step.has_relative_path();
       step = step.parent_path()) {
    const auto [card, slot, current] = sysfs::slotLinkOf(step);
    // A link that runs wider than its slot ends in a port that a hypervisor made up.
    if (!card.known() || !slot.known() || current.width > slot.width) continue;
    const PcieLink link = {std::min(card.generation, slot.generation),
                           std::min(card.width, slot.width)};
    if (!narrowest.known() || bandwidthOf(link) < bandwidthOf(narrowest)) narrowest = link;
  }
  return narrowest;
}

unsigned topClockOf(const Path& function) {
  unsigned top = std::max(sysfs::highestClockState(function / "pp_dpm_sclk"),
                          leadingNumber(sysfs::firstLine(function / "tile0/gt0/freq0/rp0_freq")));
  for (const Path& card : sysfs::entriesOf(function / "drm")) {
    top = std::max(top, leadingNumber(sysfs::firstLine(card / "gt_RP0_freq_mhz")));
  }
  return top;
}

// Lines such as "simd_count 416".
std::map<std::string, unsigned> propertiesIn(const Path& folder) {
  std::map<std::string, unsigned> properties;
  for (const std::string& line : sysfs::linesOrNone(folder / "properties")) {
    const std::size_t blank = line.find(' ');
    properties[line.substr(0, blank)] = leadingNumber(line.substr(blank + 1));
  }
  return properties;
}

void readKfdNode(const std::string& address, const Path& root, PciCard& card) {
  for (const Path& folder : sysfs::entriesOf(root / "sys/class/kfd/kfd/topology/nodes")) {
    auto node = propertiesIn(folder);
    const unsigned place = node["location_id"];
    const std::string nodeAddress = fmt::format("{:04x}:{:02x}:{:02x}.{:x}", node["domain"],
                                                place >> 8U, (place >> 3U) & 31U, place & 7U);
    if (nodeAddress != address || node["simd_per_cu"] == 0) continue;
    card.amdTarget = node["gfx_target_version"];
    card.amdComputeUnits = node["simd_count"] / node["simd_per_cu"];
    card.memoryBusBits = propertiesIn(folder / "mem_banks/0")["width"];
  }
}

}  // namespace

PciCard readPciCard(const std::string& address, const Path& root) {
  if (address.empty()) return {};
  const Path function = sysfs::functionAt(address, root);
  PciCard card{.hostLink = hostLinkOf(function),
               .memoryClockMhz = sysfs::highestClockState(function / "pp_dpm_mclk"),
               .topClockMhz = topClockOf(function),
               .deviceId = leadingNumber(sysfs::firstLine(function / "device"))};
  readKfdNode(address, root, card);
  return card;
}

std::string withAmdDomain(const std::string& address, const Path& root) {
  const std::size_t colon = address.find(':');
  if (colon == std::string::npos) return address;
  std::vector<std::string> fitting;
  for (const Path& function : sysfs::entriesOf(root / "sys/bus/pci/devices")) {
    const std::string name = function.filename();
    if (!name.ends_with(address.substr(colon))) continue;
    if (leadingNumber(sysfs::firstLine(function / "vendor")) == kAmdVendor) fitting.push_back(name);
  }
  if (fitting.empty()) return address;
  return fitting.size() == 1 ? fitting.front() : "";
}

double bandwidthOf(PcieLink link) {
  constexpr std::array kGigabitsPerLane = {2.5 * 8 / 10,     5.0 * 8 / 10,     8.0 * 128 / 130,
                                           16.0 * 128 / 130, 32.0 * 128 / 130, 64.0 * 242 / 256};
  if (!link.known() || link.generation > kGigabitsPerLane.size()) return 0;
  return kGigabitsPerLane[link.generation - 1] * link.width / 8;
}

}  // namespace clgauge
