#include "analysis/check/hosts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/text.hpp"

namespace clgauge {
namespace {

struct Host {
  std::size_t firstOrigin = 0;
  std::set<DeviceId> devices;
};

std::map<std::string, Host> hostsIn(const std::vector<Origin>& origins) {
  // A run that fell back to the CPU must not stand in for the card that it missed.
  const bool cpusCount = std::none_of(origins.begin(), origins.end(), [](const Origin& origin) {
    return origin.counts && !origin.isCpu;
  });
  std::map<std::string, Host> hosts;
  for (std::size_t index = 0; index < origins.size(); ++index) {
    const Origin& origin = origins[index];
    if (origin.host.empty() && !origin.counts) continue;
    Host& host = hosts.try_emplace(origin.host, Host{index}).first->second;
    if (origin.counts && (cpusCount || !origin.isCpu)) host.devices.insert(origin.id);
  }
  return hosts;
}

void noteSmallerHosts(const std::map<std::string, Host>& hosts, CheckReport& report) {
  std::map<std::size_t, std::vector<std::size_t>> byCount;
  for (const auto& [name, host] : hosts) byCount[host.devices.size()].push_back(host.firstOrigin);
  for (const auto& [count, origins] : byCount) {
    const auto& [most, fullest] = *byCount.rbegin();
    if (count == most) continue;
    report.notes.push_back(fmt::format(
        "fewer devices than other hosts: {} on {}, against {} on {}; --expect_devices makes that a "
        "finding",
        count, hostsOf(origins, report, "hosts"), most, hostsOf(fullest, report, "hosts")));
  }
}

}  // namespace

void judgeHosts(std::size_t expected, CheckReport& report) {
  const auto hosts = hostsIn(report.origins);
  if (expected == 0) return noteSmallerHosts(hosts, report);
  std::vector<std::size_t> larger;
  for (const auto& [name, host] : hosts) {
    if (host.devices.size() > expected) larger.push_back(host.firstOrigin);
    if (host.devices.size() >= expected) continue;
    report.findings.push_back(
        {.kind = FindingKind::MissingDevice,
         .origin = host.firstOrigin,
         .message = fmt::format("{} has results that count for {}, and {} expected", name,
                                counted(host.devices.size(), "device"),
                                expected == 1 ? "1 was" : fmt::format("{} were", expected)),
         .nextStep = "see whether the `devices` command lists every card there, and measure those "
                     "that are missing"});
  }
  if (larger.empty()) return;
  report.notes.push_back(fmt::format("more than the expected {} on {}", counted(expected, "device"),
                                     hostsOf(larger, report, "hosts")));
}

}  // namespace clgauge
