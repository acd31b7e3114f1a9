#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "worker/protocol.hpp"

namespace clgauge {

// What a worker found when it built a row alone and sized it for turns.
struct Sizing {
  bool takesTurns = false;  // if not, the row was not built and the rest is unknown
  bool spins = false;       // the driver's threads stay busy between launches
  bool isCostly = false;    // a launch may take minutes
  Launch launch;
  double seconds = 0;  // of that launch
  double work = 0;     // these four as in the row's Shape
  std::uint64_t maxGroups = 0;
  std::uint32_t maxTrips = 0;
  std::vector<std::string> variants;
  std::uint64_t heldBytes = 0;  // of all the row's buffers
  std::uint64_t keptBytes = 0;  // of the one among them that it shares with its metric's next row

  double workOf(const Launch& some) const { return work * some.groups * some.trips; }
};

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Sizing, takesTurns, launch, seconds, work,
                                                maxGroups, maxTrips, variants, heldBytes, keptBytes,
                                                spins, isCostly)

}  // namespace clgauge
