#pragma once

#include <map>
#include <string>
#include <vector>

// The drivers that the OpenCL loader will load, found as it finds them but without loading any.
// Each is an ICD (installable client driver): a library, usually named by a vendor file.
namespace clgauge {

using Variables = std::map<std::string, std::string>;

struct InstalledDriver {
  std::string file;  // the vendor file; empty where a variable names the library itself
  std::string library;

  std::string name() const { return file.empty() ? library : file + " (" + library + ")"; }
};

// Those of OCL_ICD_FILENAMES come first, as in Khronos's loader.
std::vector<InstalledDriver> installedDrivers(const Variables& environment);
std::vector<InstalledDriver> driversListedIn(const std::string& filenames);

// The variables that have every known driver keep its compiled kernels in this folder.
Variables kernelCacheSettings(const std::string& folder);

// Empty if it is not set.
std::string valueOf(const Variables& environment, const std::string& name);

}  // namespace clgauge
