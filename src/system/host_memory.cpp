#include <algorithm>
#include <map>
#include <regex>

#include "common/text.hpp"
#include "common/units.hpp"
#include "system/kernel_text.hpp"
#include "system/topology.hpp"

namespace clgauge {
namespace {

// One slot of the firmware's SMBIOS table.
struct MemorySlot {
  std::map<std::string, std::string> fields;

  std::string text(const std::string& key) const {
    return fields.contains(key) ? fields.at(key) : "";
  }
  unsigned number(const std::string& key) const { return sysfs::leadingNumber(text(key)); }
  std::string place() const { return lowerCase(text("LOCATOR") + "/" + text("BANK_LOCATOR")); }

  // Some firmware gives the configured clock, which is half the rate of transfers.
  unsigned megatransfers() const {
    const unsigned rated = number("SPEED_MTS");
    const unsigned configured = number("CONFIGURED_SPEED_MTS");
    if (configured == 0) return rated;
    return 2 * configured <= rated + rated / 100 ? 2 * configured : configured;
  }
};

// Only root may read the table itself, but udev keeps a copy for everyone, in lines such as
// "E:MEMORY_DEVICE_0_SIZE=34359738368".
std::vector<MemorySlot> filledSlots(const std::filesystem::path& root) {
  constexpr std::string_view kStart = "E:MEMORY_DEVICE_";
  std::map<std::string, MemorySlot> slots;
  for (const std::string& line : sysfs::linesOrNone(root / "run/udev/data/+dmi:id")) {
    const auto key = line.find('_', kStart.size());
    const auto equals = line.find('=');
    if (!line.starts_with(kStart) || equals == std::string::npos || key > equals) continue;
    slots[line.substr(0, key)].fields[line.substr(key + 1, equals - key - 1)] =
        line.substr(equals + 1);
  }
  std::vector<MemorySlot> filled;
  for (const auto& [name, slot] : slots) {
    if (slot.text("PRESENT") != "0") filled.push_back(slot);
  }
  return filled;
}

// Slots of one channel differ only in the number of their DIMM or bank. Two whose names don't
// differ at all must be on two processors.
unsigned namedChannels(const std::vector<MemorySlot>& slots) {
  const std::regex slotNumber("(dimm[ _]?[a-z]?|bank ?)[0-9]+");
  std::map<std::string, unsigned> namesakes;
  std::set<std::pair<std::string, unsigned>> channels;
  for (const MemorySlot& slot : slots) {
    channels.emplace(std::regex_replace(slot.place(), slotNumber, "$1"), namesakes[slot.place()]++);
  }
  return channels.size();
}

std::uint64_t lastCacheBytes(const std::filesystem::path& root) {
  std::map<std::string, std::uint64_t> bySharers;
  for (const auto& thread : sysfs::entriesOf(root / "sys/devices/system/cpu")) {
    const auto cache = thread / "cache/index3";
    bySharers[sysfs::firstLine(cache / "shared_cpu_list")] =
        parseByteSize(sysfs::firstLine(cache / "size")).value_or(0);
  }
  std::uint64_t total = 0;
  for (const auto& [sharers, bytes] : bySharers) total += bytes;
  return total;
}

}  // namespace

HostMemory readHostMemory(const std::filesystem::path& root) {
  const std::vector<MemorySlot> slots = filledSlots(root);
  HostMemory memory{.channelsAreNamed = true};
  for (const MemorySlot& slot : slots) {
    // A module is 64 bits wide. Firmware often misstates the width of soldered memory.
    if (!slot.text("FORM_FACTOR").ends_with("DIMM") || slot.number("DATA_WIDTH") > 72 ||
        slot.megatransfers() < 400)
      return {};
    memory.megatransfers = std::max(memory.megatransfers, slot.megatransfers());
    if (slot.place().find("channel") == std::string::npos) memory.channelsAreNamed = false;
  }
  // A hypervisor may show all of a guest's memory as one module.
  if (slots.empty() || (slots.size() == 1 && !memory.channelsAreNamed)) return {};
  memory.channels = memory.channelsAreNamed ? namedChannels(slots) : slots.size();
  memory.lastCacheBytes = lastCacheBytes(root);
  return memory;
}

}  // namespace clgauge
