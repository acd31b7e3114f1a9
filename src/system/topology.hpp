#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>

// What the operating system says of processors and PCIe links. Zero and empty mean unknown.
// `root` stands for "/", so that tests can lay out another machine's files.
namespace clgauge {

// The host's DRAM, as its firmware describes it.
struct HostMemory {
  unsigned channels = 0;  // of 64 bits, with a module in them
  unsigned megatransfers = 0;
  bool channelsAreNamed = false;     // otherwise each module is counted as one, which is the most
  std::uint64_t lastCacheBytes = 0;  // of all processors together
};

struct HostCpu {
  std::string vendor;   // "GenuineIntel", "AuthenticAMD", or an Arm implementer such as "0x41"
  unsigned family = 0;  // 0 on Arm
  unsigned model = 0;   // on Arm, the part number
  bool hasFma = false;
  bool hasAvx512 = false;
  bool virtualMachine = false;
  unsigned onlineThreads = 0;
  unsigned usableThreads = 0;  // those that this process may run on
  unsigned usableCores = 0;    // and the cores that they belong to
  double quotaThreads = 0;     // a container's cap on CPU time; 0 if there is none
};

std::set<unsigned> threadsOfThisProcess();

// The vendor stays empty where the usable cores are of different models.
HostCpu readHostCpu(const std::set<unsigned>& usable, const std::filesystem::path& root = "/");

// No channels where the firmware's table is missing, or can't be taken at its word.
HostMemory readHostMemory(const std::filesystem::path& root = "/");

struct PcieLink {
  unsigned generation = 0;
  unsigned width = 0;

  bool known() const { return generation != 0 && width != 0; }
  bool operator==(const PcieLink&) const = default;
};

}  // namespace clgauge
