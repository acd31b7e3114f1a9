#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/errors.hpp"

namespace clgauge {

struct CaptureRequest {
  std::vector<std::string> command;
  std::string folder;
  std::size_t top = 0;
  std::string kernelPattern;  // a POSIX extended regular expression
  std::uint64_t maxBytes = 0;
  std::uint64_t saveFrom = 0;
};

// Runs the application, writes the folder and prints the table. If the application failed, this
// process ends as it did. Throws InputError, before the application starts, for a bad request.
ExitCode capture(const CaptureRequest& request);

}  // namespace clgauge
