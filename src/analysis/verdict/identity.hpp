#pragma once

#include <compare>
#include <string>

#include "results/result.hpp"

namespace clgauge {

// Which physical device a result is of. Its name is no part of that, since drivers rename devices.
struct DeviceId {
  std::string host;    // some vendors' UUIDs are only unique within a host
  std::string onHost;  // the UUID, or else the PCI address, or else the place in its platform

  auto operator<=>(const DeviceId&) const = default;
};

DeviceId identityOf(const Result& result);

// Devices of one model should be equally fast. A plain Google Benchmark file names no device, so
// its program stands in.
std::string modelOf(const Result& result);

// The same for all copies of one run, whatever their files are called. Two processes never give the
// same figures in the same second.
std::size_t fingerprintOf(const Result& result);

bool isOfCpu(const Result& result);

}  // namespace clgauge
