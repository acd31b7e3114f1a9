#pragma once

#include <map>
#include <string_view>

namespace clgauge {

// The files of kernels/ by name, as the build embedded them.
const std::map<std::string_view, std::string_view>& kernelFiles();

// Changes whenever any of them does.
std::string_view kernelHash();

}  // namespace clgauge
