#include "system/topology.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <tuple>

#include "system/kernel_text.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;
using sysfs::firstLine;
using sysfs::leadingNumber;
using Fields = std::map<std::string, std::string>;

std::map<unsigned, Fields> fieldsByThread(const fs::path& cpuinfo) {
  std::map<unsigned, Fields> threads;
  Fields* current = nullptr;
  for (const std::string& line : sysfs::linesOrNone(cpuinfo)) {
    const auto colon = line.find(':');
    if (colon == std::string::npos || colon == 0) continue;
    const std::string key = line.substr(0, line.find_last_not_of(" \t", colon - 1) + 1);
    const std::string value = line.substr(std::min(colon + 2, line.size()));
    if (key == "processor") current = &threads[leadingNumber(value)];
    if (current != nullptr) (*current)[key] = value;
  }
  return threads;
}

HostCpu modelOf(Fields fields) {
  const bool isArm = fields.contains("CPU implementer");
  const std::string flags = fmt::format(" {} ", fields[isArm ? "Features" : "flags"]);
  const auto has = [&](const char* flag) {
    return flags.find(fmt::format(" {} ", flag)) != std::string::npos;
  };
  return {.vendor = fields[isArm ? "CPU implementer" : "vendor_id"],
          .family = leadingNumber(fields["cpu family"]),
          .model = leadingNumber(fields[isArm ? "CPU part" : "model"]),
          .hasFma = has("fma") || has("asimd"),
          .hasAvx512 = has("avx512f"),
          .virtualMachine = has("hypervisor")};
}

// A text that the threads of one core share; empty if the system doesn't say.
std::string coreOf(unsigned thread, const Fields& fields, const fs::path& root) {
  std::string siblings = firstLine(
      root / fmt::format("sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", thread));
  if (!siblings.empty() || !fields.contains("physical id") || !fields.contains("core id")) {
    return siblings;
  }
  return fmt::format("{}/{}", fields.at("physical id"), fields.at("core id"));
}

// The tightest of any level; 0 if there is none.
double quotaThreads(const fs::path& root) {
  double least = 0;
  for (const fs::path& group : sysfs::enclosingCgroups("cpu", root)) {
    double quota = 0;
    double period = 0;
    // The first file is version 2's, and the others are version 1's.
    std::istringstream(fmt::format("{} {} {}", firstLine(group / "cpu.max"),
                                   firstLine(group / "cpu.cfs_quota_us"),
                                   firstLine(group / "cpu.cfs_period_us"))) >>
        quota >> period;
    if (quota > 0 && period > 0 && (least == 0 || quota / period < least)) least = quota / period;
  }
  return least;
}

}  // namespace

std::set<unsigned> threadsOfThisProcess() {
  std::array<cpu_set_t, 8> mask{};  // one set holds only 1,024
  std::set<unsigned> threads;
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0) return threads;
  for (unsigned thread = 0; thread < 8 * sizeof mask; ++thread) {
    if (CPU_ISSET_S(thread, sizeof mask, mask.data())) threads.insert(thread);
  }
  return threads;
}

HostCpu readHostCpu(const std::set<unsigned>& usable, const fs::path& root) {
  const auto online = fieldsByThread(root / "proc/cpuinfo");
  HostCpu cpu;
  std::set<std::tuple<std::string, unsigned, unsigned>> models;
  std::set<std::string> cores;
  for (const unsigned thread : usable) {
    if (!online.contains(thread)) return {};
    cpu = modelOf(online.at(thread));
    models.emplace(cpu.vendor, cpu.family, cpu.model);
    cores.insert(coreOf(thread, online.at(thread), root));
  }
  if (models.size() > 1) cpu.vendor.clear();
  cpu.onlineThreads = online.size();
  cpu.usableThreads = usable.size();
  cpu.usableCores = cores.contains("") ? 0 : cores.size();
  cpu.quotaThreads = quotaThreads(root);
  return cpu;
}

}  // namespace clgauge
