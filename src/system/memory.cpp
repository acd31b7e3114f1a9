#include "system/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <sstream>
#include <string>

#include "system/kernel_text.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;
using Bytes = std::optional<std::uint64_t>;

struct CgroupFiles {
  const char* limit;
  const char* usage;
  const char* statPrefix;
};
constexpr CgroupFiles kVersion1 = {"memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr CgroupFiles kVersion2 = {"memory.max", "memory.current", ""};

Bytes least(Bytes a, Bytes b) { return a && b ? std::min(a, b) : a ? a : b; }

// Nothing for a missing file, or for "max".
Bytes numberIn(const fs::path& file) {
  std::uint64_t value = 0;
  return std::ifstream(file) >> value ? Bytes(value) : std::nullopt;
}

Bytes numberAfter(const std::string& key, const fs::path& file) {
  for (const std::string& line : sysfs::linesOrNone(file)) {
    std::istringstream words(line);
    std::string name;
    std::uint64_t value = 0;
    if (words >> name >> value && name == key) return value;
  }
  return std::nullopt;
}

Bytes roomIn(const fs::path& group, const CgroupFiles& files) {
  const Bytes limit = numberIn(group / files.limit);
  if (!limit) return std::nullopt;
  std::uint64_t used = numberIn(group / files.usage).value_or(0);
  // Cached files count as usage, but the kernel drops them before it kills.
  for (const char* cache : {"inactive_file", "active_file"}) {
    const Bytes cached = numberAfter(files.statPrefix + std::string(cache), group / "memory.stat");
    used -= std::min(used, cached.value_or(0));
  }
  return *limit - std::min(*limit, used);
}

}  // namespace

Bytes availableHostMemory(const fs::path& root) {
  Bytes room = numberAfter("MemAvailable:", root / "proc/meminfo");
  if (room) *room *= 1024;
  for (const fs::path& group : sysfs::enclosingCgroups("memory", root)) {
    room = least(room, least(roomIn(group, kVersion1), roomIn(group, kVersion2)));
  }
  return room;
}

Bytes residentMemory() {
  // Otherwise a leak would fill the freed pages first, unseen.
  returnFreedMemory();
  const Bytes kibibytes = numberAfter("VmRSS:", "/proc/self/status");
  return kibibytes ? Bytes(*kibibytes * 1024) : std::nullopt;
}

// Only a hint: an older kernel refuses it, as any kernel does for a driver's own mapping.
void faultIn(void* memory, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page, page, memory, bytes) != nullptr) {
    madvise(memory, bytes / page * page, MADV_POPULATE_WRITE);
  }
}

void returnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace clgauge
