#pragma once

#include <string>

namespace clgauge {

// Removes the programs that hold a kernel of this name from PoCL's cache, which nothing else ever
// trims. Other drivers bound their caches themselves.
void removeFromPoclCache(const std::string& kernelName) noexcept;

}  // namespace clgauge
