#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "code/code_change.hpp"

// Code as people read it.
namespace clgauge {

// Instructions are indented, and labels are not.
std::string listingLine(const std::string& line);

// The figures, the inner loop, and then all of the code.
std::string listingOf(const KernelCode& kernel);

// Writes a.s, b.s and code.diff. Throws std::system_error.
void writeListings(const CodeChange& change, const std::filesystem::path& folder);

}  // namespace clgauge
