#pragma once

#include <map>
#include <string>

#include "device/facts.hpp"
#include "results/result.hpp"

namespace clgauge {

// What a later reader needs to explain a change, as far as it is known before anything runs. Of
// `environment` it takes only drivers' settings: the rest may hold secrets.
Context runContext(const DeviceFacts& facts, const std::map<std::string, std::string>& environment);

// For a run that never reached its device, of which an earlier run may have told.
Context unfinishedContext(const DeviceFacts& earlier);

}  // namespace clgauge
