#pragma once

#include <functional>

#include "results/reasons.hpp"

namespace clgauge {

// Tells the user of something that doesn't stop the run.
using Warn = std::function<void(const Warning&)>;

}  // namespace clgauge
