#pragma once

#include <string>

#include "device/discovery.hpp"

// Which file really serves a platform. Only a worker may ask.
namespace clgauge {

// Its path with every link followed; empty if it can't be told.
std::string driverLibraryOf(const Platform& platform);

// The ID that the linker gave it, in hexadecimal, or else "crc32:" and a checksum of the file.
std::string driverBuildIdOf(const Platform& platform);

}  // namespace clgauge
