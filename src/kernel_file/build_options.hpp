#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

// The options of clBuildProgram, as a kernel file gives them.
namespace clgauge {

std::string includeOption(const std::filesystem::path& folder);
std::vector<std::filesystem::path> includeFoldersOf(const std::string& options);

// With each -I folder replaced by what `rename` gives for it.
using FolderRenamer = std::function<std::filesystem::path(const std::filesystem::path&)>;
std::string withFoldersRenamed(const std::string& options, const FolderRenamer& rename);

// A relative -I folder that lies in `folder` gets its full path.
std::string withFoldersBeside(const std::string& options, const std::filesystem::path& folder);

// `own`, after those of `timed` without which the program is not the same one: its macros, include
// folders and language version, unless `own` sets them.
std::string referenceOptions(const std::string& timed, const std::string& own);

// Whether both have the same options, in any order.
bool areSameOptions(const std::string& one, const std::string& other);

}  // namespace clgauge
