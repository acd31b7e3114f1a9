#include "device/driver_library.hpp"

#include <dlfcn.h>
#include <fmt/ranges.h>
#include <link.h>
#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <span>

#include "device/opencl.hpp"
#include "device/query.hpp"

namespace clgauge {
namespace {

// The name under which the platform's library was loaded.
std::string loadedNameOf(const Platform& platform) {
  // Behind a loader, every object begins with its driver's table of functions.
  constexpr std::size_t kGetPlatformInfo = 1;
  const bool isBehindLoader =
      ask(clGetPlatformInfo, platform.id, CL_PLATFORM_EXTENSIONS).bytes.find("cl_khr_icd") !=
      std::string::npos;
  const void* function = isBehindLoader
                             ? (*reinterpret_cast<void***>(platform.id))[kGetPlatformInfo]
                             : dlsym(RTLD_NEXT, "clGetPlatformInfo");
  Dl_info library{};
  return dladdr(function, &library) == 0 ? "" : library.dli_fname;
}

std::string buildIdAmong(std::span<const unsigned char> notes, std::size_t alignment) {
  const auto padded = [&](std::size_t bytes) { return (bytes + alignment - 1) & ~(alignment - 1); };
  for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= notes.size();) {
    const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(&notes[at]);
    const std::size_t start = at + padded(sizeof note + note.n_namesz);
    if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU") {
      return fmt::format("{:02x}", fmt::join(notes.subspan(start, note.n_descsz), ""));
    }
    at = start + padded(note.n_descsz);
  }
  return {};
}

struct BuildIdSearch {
  std::string library;
  std::string found;
};

int lookForBuildId(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  auto& search = *static_cast<BuildIdSearch*>(data);
  if (search.library != object->dlpi_name) return 0;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE || !search.found.empty()) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives the address as a number
    const auto* notes = reinterpret_cast<const unsigned char*>(object->dlpi_addr + segment.p_vaddr);
    search.found = buildIdAmong({notes, segment.p_memsz}, segment.p_align == 8 ? 8 : 4);
  }
  return 1;
}

std::string checksumOf(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) return {};
  std::vector<char> piece(1 << 16);
  uLong sum = 0;
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    sum = crc32(sum, reinterpret_cast<Bytef*>(piece.data()), static_cast<uInt>(file.gcount()));
  }
  return fmt::format("crc32:{:08x}", sum);
}

}  // namespace

std::string driverLibraryOf(const Platform& platform) {
  std::error_code unknown;
  return std::filesystem::canonical(loadedNameOf(platform), unknown);
}

std::string driverBuildIdOf(const Platform& platform) {
  BuildIdSearch search{loadedNameOf(platform)};
  if (search.library.empty()) return {};
  dl_iterate_phdr(lookForBuildId, &search);
  return search.found.empty() ? checksumOf(search.library) : search.found;
}

}  // namespace clgauge
