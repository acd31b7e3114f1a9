#pragma once

#include "cli/command.hpp"
#include "cli/measuring_flags.hpp"
#include "system/watchdog.hpp"

namespace clgauge {

// For commands that only query drivers: ends the process with exit 1 once `--timeout` passes.
Watchdog watchListing(const Arguments& arguments);

}  // namespace clgauge
