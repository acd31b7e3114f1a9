#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Files, without the exceptions and signals that must not reach the application. A function that
// fails to write gives false, and leaves the cause in the ledger.
namespace clgauge::intercept {

bool makeFolder(const std::string& path);
bool writeNewFile(const std::string& path, std::string_view content);
void deleteFolder(const std::string& path);
void deleteLaunches(const std::vector<std::uint64_t>& folders);

// Nothing unless it is an ordinary file of a source's size.
std::optional<std::string> readSourceFile(const std::string& path);

}  // namespace clgauge::intercept
