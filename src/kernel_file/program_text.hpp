#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "common/units.hpp"

// The code of a kernel file: its own, that of its `source`, and their headers.
namespace clgauge {

constexpr std::uint64_t kMostKernelFileBytes = 16 * kMiB;

struct ProgramText {
  // What a compiler is given: the sources and then the kernel file, each but the first behind a
  // #line that names it. A header that lies beside them is included by its full path.
  std::string code;
  std::string firstLine;                     // the #line of the first
  std::string spirv;                         // the module, if the source is one
  std::vector<std::filesystem::path> files;  // sources and headers, in the order of their use
  bool needsOwnFolder = false;               // some header is found only with -I

  // For a kernel file at `path`. `options` are all that it may be built with, and have been through
  // `withFoldersBeside`. Throws InputError.
  static ProgramText read(const std::filesystem::path& path, const std::string& ownCode,
                          const std::vector<std::filesystem::path>& sources,
                          const std::vector<std::string>& options);
};

}  // namespace clgauge
