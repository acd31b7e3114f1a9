#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "system/process.hpp"

namespace clgauge {

// The measuring flags that `ab` hands to both set-ups.
std::vector<Flag> passedOnFlags();

// The process that measures one set-up of `ab`, lacking only its output. `side` is the flag that
// holds its settings. Throws InputError for a setting that can't work.
ProcessSpec setUpOf(const Arguments& arguments, const std::string& side);

}  // namespace clgauge
