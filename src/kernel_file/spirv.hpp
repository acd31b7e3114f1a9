#pragma once

#include <filesystem>
#include <string>
#include <vector>

// As much of SPIR-V as it takes to find a module's kernels, and to rename them.
namespace clgauge {

// Throws InputError, naming the file and the cause.
std::string readSpirv(const std::filesystem::path& path, std::uint64_t mostBytes);

// These take what readSpirv gave.
std::vector<std::string> kernelsOfSpirv(const std::string& module);
std::string withKernelsRenamed(const std::string& module, const std::string& suffix);

}  // namespace clgauge
