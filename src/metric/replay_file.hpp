#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/units.hpp"
#include "device/device_context.hpp"
#include "metric/seen_launch.hpp"

namespace clgauge {

// What a kernel file says besides the launch.
struct ReplayHeading {
  std::string name;
  std::vector<std::string> remarks;  // a line each
  Unit unit = units::kNanoseconds;
  double work = 0;  // of the launch, where the unit is a rate
};

// Writes a launch that is about to be enqueued as a kernel file, with its data beside it. To learn
// the outputs it makes the launch itself, and then puts the memory back as it was. It writes
// nothing if a kernel file could not describe the launch, or check it. All files of the folder get
// the same time, so that an edit shows.
void writeReplay(const DeviceContext& shared, const SeenLaunch& launch,
                 const ReplayHeading& heading, const std::filesystem::path& folder);

}  // namespace clgauge
