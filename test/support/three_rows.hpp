#pragma once

#include <string>

#include "support/measure.hpp"

// Three rows in running order, for tests that put a fault into the middle one.
namespace clgauge::test {

inline const std::string kBefore = "maxspflops/width:4";
inline const std::string kVictim = "gmem_readbw/width:4";
inline const std::string kAfter = "ocl_queue/span:round_trip";
inline const std::string kThreeRows = filterFor({kBefore, kVictim, kAfter});

inline Environment inTheVictim(Environment faults) {
  faults.insert({{"KERNEL", "read_tiles"}, {"AT", "3"}});
  return withFaults(faults);
}

}  // namespace clgauge::test
