#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "metric/seen_launch.hpp"

namespace clgauge {

// PoCL compiles a kernel again for each shape of launch, into a library in its cache, and loads it.
// A program's binary may lack that library, or hold those of other processes' launches as well.
class PoclLibraries {
 public:
  using Files = std::set<std::filesystem::path>;

  // Notes which libraries earlier rows have loaded.
  PoclLibraries();

  // The one that ran `launch`, whose program has this binary. Nothing for another driver's binary.
  std::optional<std::filesystem::path> libraryOf(const SeenLaunch& launch,
                                                 std::string_view binary) const;

 private:
  Files earlier_;
};

// Those of one kernel's libraries that can have run the launch. The folder of each names its shape,
// as in "64-1-1-goffs0-smallgrid".
std::vector<std::filesystem::path> librariesFitting(std::vector<std::filesystem::path> libraries,
                                                    const SeenLaunch& launch);

}  // namespace clgauge
