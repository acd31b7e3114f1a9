#include "device/installed_drivers.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "common/text.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

InstalledDriver readVendorFile(const fs::path& file) {
  std::string line;
  std::getline(std::ifstream(file) >> std::ws, line);
  return {file, std::string(trimmed(line))};
}

std::vector<InstalledDriver> readVendorFolder(const fs::path& folder) {
  std::vector<InstalledDriver> drivers;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.path().extension() == ".icd") drivers.push_back(readVendorFile(entry.path()));
  }
  std::sort(drivers.begin(), drivers.end(),
            [](const auto& a, const auto& b) { return a.file < b.file; });
  return drivers;
}

}  // namespace

std::string valueOf(const Variables& environment, const std::string& name) {
  return environment.contains(name) ? environment.at(name) : "";
}

std::vector<InstalledDriver> installedDrivers(const Variables& environment) {
  fs::path folder = valueOf(environment, "OPENCL_VENDOR_PATH");
  if (folder.empty()) folder = "/etc/OpenCL/vendors";
  const fs::path chosen = valueOf(environment, "OCL_ICD_VENDORS");

  std::vector<InstalledDriver> drivers;
  std::error_code unreadable;
  if (chosen.empty() || fs::is_directory(chosen, unreadable)) {
    drivers = readVendorFolder(chosen.empty() ? folder : chosen);
  } else if (chosen.extension() == ".icd") {
    drivers = {readVendorFile(fs::exists(folder / chosen, unreadable) ? folder / chosen : chosen)};
  } else {
    drivers = {{.library = chosen}};
  }
  std::vector<InstalledDriver> all = driversListedIn(valueOf(environment, "OCL_ICD_FILENAMES"));
  for (const InstalledDriver& driver : drivers) {
    const auto isSame = [&](const InstalledDriver& other) {
      return other.library == driver.library;
    };
    if (std::none_of(all.begin(), all.end(), isSame)) all.push_back(driver);
  }
  return all;
}

std::vector<InstalledDriver> driversListedIn(const std::string& filenames) {
  std::vector<InstalledDriver> drivers;
  for (const std::string& library : split(filenames, ':')) {
    if (!library.empty()) drivers.push_back({.library = library});
  }
  return drivers;
}

Variables kernelCacheSettings(const std::string& folder) {
  Variables settings;
  // PoCL; NVIDIA; Intel's GPU driver, which has renamed its variable; Mesa; AMD's compiler.
  for (const char* name : {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "NEO_CACHE_DIR", "cl_cache_dir",
                           "MESA_SHADER_CACHE_DIR", "AMD_COMGR_CACHE_DIR"}) {
    settings[name] = folder;
  }
  return settings;
}

}  // namespace clgauge
