#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

#include "system/kernel_text.hpp"
#include "system/topology.hpp"

// Reads a PCI card's files in sysfs. One that is missing or can't be read gives nothing.
namespace clgauge::sysfs {

Path functionAt(const std::string& pciAddress, const Path& root);

// Of lines such as "3: 1249Mhz *".
unsigned highestClockState(const Path& file);
// Of the first of these files that holds more than zero; otherwise 0.
double firstPositive(const Path& folder, std::initializer_list<const char*> files);

// The card's hwmon folder of this name. Its number changes from boot to boot.
Path hwmonNamed(const Path& function, const std::string& name);

// The PCIe link that ends in the card's edge connector.
struct SlotLink {
  PcieLink card;  // the most that each end can do
  PcieLink slot;
  PcieLink current;
};

SlotLink slotLinkOf(const Path& function);

}  // namespace clgauge::sysfs
