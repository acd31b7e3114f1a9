#include "supervisor/drivers.hpp"

#include <fmt/ranges.h>

#include "common/errors.hpp"
#include "device/installed_drivers.hpp"
#include "device/selection.hpp"
#include "system/host.hpp"

namespace clgauge {
namespace {

Drivers load(WorkerSpec spec) {
  Drivers drivers{.spec = std::move(spec)};
  drivers.worker = std::make_unique<WorkerProcess>(drivers.spec);
  const Message answer = drivers.worker->ask({{"request", "list"}});
  answer.at("platforms").get_to(drivers.platforms);
  answer.at("warnings").get_to(drivers.warnings);
  drivers.libraries = answer.value("libraries", std::vector<std::string>(drivers.platforms.size()));
  drivers.whyNoDevice = answer.value("why_no_device", "");
  return drivers;
}

// A folder of vendor files is the one way to choose drivers that every loader knows. Khronos's
// takes their order from the list.
WorkerSpec withOnly(const std::vector<InstalledDriver>& chosen, WorkerSpec spec) {
  spec.vendorFiles = std::make_shared<TemporaryFolder>();
  std::vector<std::string> libraries;
  for (const InstalledDriver& driver : chosen) {
    replaceFile(spec.vendorFiles->path() / fmt::format("{:03}.icd", libraries.size()),
                driver.library + '\n');
    libraries.push_back(driver.library);
  }
  spec.environment["OCL_ICD_VENDORS"] = spec.vendorFiles->path().string() + '/';
  spec.environment["OCL_ICD_FILENAMES"] = fmt::format("{}", fmt::join(libraries, ":"));
  return spec;
}

// ocl-icd also takes a vendor file or a library in OCL_ICD_VENDORS, and then loads only that.
// Khronos's loader would pass over it without a word, and some of its builds need the last slash.
WorkerSpec forEitherLoader(WorkerSpec spec) {
  const std::filesystem::path vendors = valueOf(spec.wholeEnvironment(), "OCL_ICD_VENDORS");
  if (vendors.empty()) return spec;
  if (std::error_code none; is_directory(vendors, none)) {
    spec.environment["OCL_ICD_VENDORS"] = vendors / "";
    return spec;
  }
  spec.environment["OCL_ICD_FILENAMES"] = "";
  const auto named = installedDrivers(spec.wholeEnvironment());
  return named.front().library.empty() ? spec : withOnly(named, spec);
}

std::string failureOf(const std::vector<InstalledDriver>& drivers, const WorkerLost& lost) {
  std::vector<std::string> names;
  for (const InstalledDriver& driver : drivers) names.push_back(driver.name());
  return fmt::format("loading {} failed: {}", fmt::join(names, " with "), lost.what());
}

}  // namespace

std::vector<Device> Drivers::devices() const {
  std::vector<Device> all = devicesOf(platforms);
  if (all.empty()) throw NoDeviceError(whyNoDevice);
  return all;
}

Drivers loadDrivers(const WorkerSpec& given) {
  const WorkerSpec spec = forEitherLoader(given);
  std::vector<InstalledDriver> suspects = installedDrivers(spec.wholeEnvironment());
  try {
    return load(spec);
  } catch (const WorkerLost& lost) {
    if (suspects.size() < 2) throw std::runtime_error(failureOf(suspects, lost));
  }

  std::vector<InstalledDriver> good;
  std::vector<std::string> failures;
  std::vector<std::string> broken;
  for (const InstalledDriver& driver : suspects) {
    try {
      load(withOnly({driver}, spec));
      good.push_back(driver);
    } catch (const WorkerLost& lost) {
      failures.push_back(failureOf({driver}, lost));
      broken.push_back(driver.name());
    }
  }
  try {
    Drivers drivers = load(withOnly(good, spec));
    if (!failures.empty() && !drivers.whyNoDevice.empty()) {
      throw std::runtime_error(fmt::format("{}", fmt::join(failures, "; ")));
    }
    for (const std::string& failure : failures) {
      drivers.warnings.push_back(failure +
                                 ". The other drivers are used without it, so platforms may have "
                                 "other numbers than usual");
    }
    if (failures.empty())
      drivers.warnings.emplace_back("the drivers loaded only at the second try");
    drivers.broken = fmt::format("{}", fmt::join(broken, ", "));
    return drivers;
  } catch (const WorkerLost& lost) {
    throw std::runtime_error(failureOf(good, lost) +
                             ". Each loads alone, so choose one with OCL_ICD_VENDORS");
  }
}

std::string namedDrivers(const WorkerSpec& spec) {
  std::vector<std::string> settings;
  for (const char* name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"}) {
    const std::string value = valueOf(spec.environment, name);
    if (!value.empty()) settings.push_back(fmt::format("{}={}", name, value));
  }
  return fmt::format("{}", fmt::join(settings, " "));
}

Drivers loadNamedDrivers(WorkerSpec spec) {
  const std::string named = namedDrivers(spec);
  const std::string filenames = spec.environment["OCL_ICD_FILENAMES"];
  const bool namesVendors = !spec.environment["OCL_ICD_VENDORS"].empty();
  if (!namesVendors || !filenames.empty()) {
    const bool onlyListed = !namesVendors && !filenames.empty();
    spec = withOnly(
        onlyListed ? driversListedIn(filenames) : installedDrivers(spec.wholeEnvironment()), spec);
  }
  std::string trouble;
  try {
    Drivers drivers = load(forEitherLoader(spec));
    // Another driver of the folder must not stand in for one that doesn't load.
    if (!drivers.platforms.empty() && drivers.warnings.empty()) return drivers;
    trouble = drivers.warnings.empty() ? drivers.whyNoDevice : drivers.warnings.front();
  } catch (const WorkerLost& lost) {
    trouble = lost.what();
  }
  throw InputError(fmt::format("cannot load the driver of {}: {}", named, trouble));
}

void steadyPocl(WorkerSpec& spec) {
  const auto environment = spec.wholeEnvironment();
  if (!environment.contains("POCL_AFFINITY") && mayUseEveryCpu() && !launcherRank(environment)) {
    spec.environment["POCL_AFFINITY"] = "1";
  }
}

}  // namespace clgauge
