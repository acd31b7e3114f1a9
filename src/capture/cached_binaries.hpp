#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace clgauge {

// Looks for the files from which an application loaded binaries, in the places that its command
// names and where caches usually are. Takes sizes by hash, and gives the files found by hash.
std::map<std::uint64_t, std::filesystem::path> findBinaries(
    const std::map<std::uint64_t, std::uint64_t>& sizes, const std::vector<std::string>& command);

}  // namespace clgauge
