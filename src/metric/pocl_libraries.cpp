#include "metric/pocl_libraries.hpp"

#include <algorithm>
#include <fstream>

#include "code/instruction.hpp"
#include "common/text.hpp"

namespace clgauge {
namespace {

PoclLibraries::Files loadedLibraries() {
  PoclLibraries::Files files;
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    if (line.ends_with(".so") && assembly::mentions(line, "/"))
      files.emplace(line.substr(line.find('/')));
  }
  return files;
}

std::string shapeOf(const std::filesystem::path& library) {
  return library.parent_path().filename();
}

bool fitsShape(const std::string& shape, const SeenLaunch& launch) {
  constexpr std::size_t kLargeGrid = 65535;
  const std::vector<std::string> parts = split(shape, '-');
  const std::vector<std::size_t> global = sizesIn(launch.global);
  const std::vector<std::size_t> local = sizesIn(launch.local);
  if (parts.size() < 3) return false;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t items = assembly::leadingNumber(parts[axis]).value_or(0);
    if (items == 0 || (axis < global.size() ? global[axis] : 1) % items != 0) return false;
    if (axis < local.size() && local[axis] != items) return false;
  }
  const bool startsAtZero = std::ranges::count(sizesIn(launch.offset), 0) ==
                            static_cast<std::ptrdiff_t>(launch.offset.dimensions());
  return assembly::mentions(shape, "goffs0") == startsAtZero &&
         assembly::mentions(shape, "smallgrid") == (std::ranges::max(global) < kLargeGrid);
}

}  // namespace

std::vector<std::filesystem::path> librariesFitting(std::vector<std::filesystem::path> libraries,
                                                    const SeenLaunch& launch) {
  // The one for any shape serves only where PoCL has been told not to specialise.
  const auto isGeneral = [](const auto& library) { return shapeOf(library).starts_with("0-0-0"); };
  if (!std::ranges::all_of(libraries, isGeneral)) std::erase_if(libraries, isGeneral);
  if (libraries.size() > 1) {
    std::erase_if(libraries, [&](const auto& each) { return !fitsShape(shapeOf(each), launch); });
  }
  return libraries;
}

PoclLibraries::PoclLibraries() : earlier_(loadedLibraries()) {}

std::optional<std::filesystem::path> PoclLibraries::libraryOf(const SeenLaunch& launch,
                                                              std::string_view binary) const {
  // The binary starts with the program's hash, and the cache has HASH/KERNEL/SHAPE/KERNEL.so.
  constexpr std::size_t kHeaderBytes = 128;
  if (!binary.starts_with("poclbin")) return std::nullopt;
  const std::string name = launch.kernelName();
  std::vector<std::filesystem::path> libraries;
  for (const std::filesystem::path& file : loadedLibraries()) {
    const std::string hash = file.parent_path().parent_path().parent_path().filename();
    if (file.stem() == name && !hash.empty() &&
        assembly::mentions(binary.substr(0, kHeaderBytes), hash)) {
      libraries.push_back(file);
    }
  }
  libraries = librariesFitting(std::move(libraries), launch);
  // Where the driver chose the work-group, several may fit.
  if (libraries.size() > 1) {
    std::erase_if(libraries, [&](const auto& library) { return earlier_.contains(library); });
  }
  return libraries.size() == 1 ? std::optional(libraries.front()) : std::nullopt;
}

}  // namespace clgauge
