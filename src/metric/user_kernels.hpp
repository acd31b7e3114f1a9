#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clgauge {

struct UserKernels {
  std::vector<std::string> paths;  // of .cl files, and of folders that hold some
  bool record = false;             // write their `expect` files
  // In a comparison, the base side saves its outputs in a folder, and the new side is held to them.
  std::string saveOutputsIn;
  std::string matchOutputsIn;
};

struct UserFiles {
  std::vector<std::filesystem::path> inputs;
  std::vector<std::filesystem::path> recorded;  // that --record is to write
};

// Adds the metrics user_NAME and build_NAME to the catalogue for each file, unless an earlier call
// has added that name. Needs no driver. Throws InputError for a mistake. bench/user defines it.
UserFiles registerUserKernels(const UserKernels& kernels);

}  // namespace clgauge
