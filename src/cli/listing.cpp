#include "cli/listing.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <iostream>

namespace clgauge {

Watchdog watchListing(const Arguments& arguments) {
  const double seconds = timeoutSeconds(arguments);
  return {seconds, [seconds](const std::string& call) {
            std::cerr << fmt::format("clgauge: no answer from the driver in {} s: {}\n", seconds,
                                     call);
            std::_Exit(static_cast<int>(ExitCode::Failed));
          }};
}

}  // namespace clgauge
