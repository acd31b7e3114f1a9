#include "device/pci_card.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <vector>

#include "device/sysfs.hpp"
#include "vendors/products.hpp"

namespace clgauge {
namespace {

using sysfs::Path;

// Decimal, or hexadecimal after "0x"; 0 if the text begins with no number.
unsigned numberAt(const std::string& text, std::size_t position = 0) {
  return std::strtoul(text.c_str() + position, nullptr, 0);
}

std::vector<Path> entriesOf(const Path& folder) {
  std::error_code missing;
  return {std::filesystem::directory_iterator(folder, missing), {}};
}

std::vector<std::string> linesOf(const Path& file) {
  return sysfs::lines(file).value_or(std::vector<std::string>());
}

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

// Lines such as "3: 1249Mhz *".
unsigned highestClockState(const Path& file) {
  unsigned highest = 0;
  for (const std::string& line : linesOf(file)) {
    highest = std::max(highest, numberAt(line, line.find(':') + 1));
  }
  return highest;
}

unsigned topClockOf(const Path& function) {
  unsigned top = std::max(highestClockState(function / "pp_dpm_sclk"),
                          numberAt(sysfs::firstLine(function / "tile0/gt0/freq0/rp0_freq")));
  for (const Path& card : entriesOf(function / "drm")) {
    top = std::max(top, numberAt(sysfs::firstLine(card / "gt_RP0_freq_mhz")));
  }
  return top;
}

// Lines such as "simd_count 416".
std::map<std::string, unsigned> propertiesIn(const Path& folder) {
  std::map<std::string, unsigned> properties;
  for (const std::string& line : linesOf(folder / "properties")) {
    const std::size_t blank = line.find(' ');
    properties[line.substr(0, blank)] = numberAt(line, blank + 1);
  }
  return properties;
}

void readKfdNode(const std::string& address, const Path& root, PciCard& card) {
  for (const Path& folder : entriesOf(root / "sys/class/kfd/kfd/topology/nodes")) {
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
               .memoryClockMhz = highestClockState(function / "pp_dpm_mclk"),
               .topClockMhz = topClockOf(function),
               .deviceId = numberAt(sysfs::firstLine(function / "device"))};
  readKfdNode(address, root, card);
  return card;
}

std::string withAmdDomain(const std::string& address, const Path& root) {
  const std::size_t colon = address.find(':');
  if (colon == std::string::npos) return address;
  std::vector<std::string> fitting;
  for (const Path& function : entriesOf(root / "sys/bus/pci/devices")) {
    const std::string name = function.filename();
    if (!name.ends_with(address.substr(colon))) continue;
    if (numberAt(sysfs::firstLine(function / "vendor")) == kAmdVendor) fitting.push_back(name);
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
