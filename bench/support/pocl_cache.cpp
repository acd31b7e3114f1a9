#include "pocl_cache.hpp"

#include <cstdlib>
#include <filesystem>
#include <vector>

namespace clgauge {
namespace {

namespace fs = std::filesystem;

fs::path cacheFolder() {
  for (const auto& [variable, below] :
       {std::pair("POCL_CACHE_DIR", ""), std::pair("XDG_CACHE_HOME", "pocl/kcache"),
        std::pair("HOME", ".cache/pocl/kcache")}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return fs::path(folder) / below;
  }
  return "/tmp/pocl/kcache";
}

std::vector<fs::path> entriesOf(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  return entries;
}

}  // namespace

// The cache is laid out as XX/PROGRAM_HASH/KERNEL_NAME/.
void removeFromPoclCache(const std::string& kernelName) noexcept {
  std::error_code ignored;
  for (const fs::path& prefix : entriesOf(cacheFolder())) {
    for (const fs::path& program : entriesOf(prefix)) {
      if (fs::is_directory(program / kernelName, ignored)) fs::remove_all(program, ignored);
    }
  }
}

}  // namespace clgauge
