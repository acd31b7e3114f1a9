#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace clgauge {

// The bytes that this process can still take without swapping or being killed: the least of what
// the host and each enclosing cgroup (v1 or v2) have left. `root` stands for `/`.
std::optional<std::uint64_t> availableHostMemory(const std::filesystem::path& root = "/");

// The bytes of the host's memory that this process holds, with its drivers.
std::optional<std::uint64_t> residentMemory();

// Gives freed pages back to the system. The C library keeps them, and buffers of changing sizes
// leave ever more holes.
void returnFreedMemory();

// Asks for the pages of memory that is about to be written, all at once. That takes about half as
// long as a page fault for each.
void faultIn(void* memory, std::size_t bytes);

}  // namespace clgauge
