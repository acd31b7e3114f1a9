#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "device/discovery.hpp"

namespace clgauge {

struct Rank {
  std::size_t global = 0;
  std::size_t local = 0;  // among the processes of this node
};

// What Slurm, Open MPI or another launcher says in `environment`; nothing without a launcher.
std::optional<Rank> launcherRank(const std::map<std::string, std::string>& environment);

// The device that `--device=selector` means; an empty selector gives the default.
// Throws InputError, listing the choices, if there is no such device or more than one.
Device selectDevice(const std::vector<Device>& devices, const std::string& selector,
                    const std::optional<Rank>& rank);

}  // namespace clgauge
