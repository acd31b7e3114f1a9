#include "capture/cached_binaries.hpp"

#include <algorithm>

#include "capture/capture_folder.hpp"
#include "ledger/ledger.hpp"
#include "system/process.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr int kMostEntriesInAPlace = 50000;

std::vector<fs::path> likelyCaches(const std::vector<std::string>& command) {
  auto environment = ownEnvironment();
  const fs::path home = environment["HOME"];
  const std::string program = fs::path(command.front()).filename();
  std::vector<fs::path> places;
  places.reserve(command.size());
  for (const std::string& word : command) places.emplace_back(word.substr(word.find('=') + 1));
  places.insert(places.end(), {environment["XDG_CACHE_HOME"], home / ("." + program),
                               home / ".cache", environment["XDG_DATA_HOME"], home / ".local/share",
                               ".", environment["TMPDIR"], "/tmp"});
  return places;
}

}  // namespace

std::map<std::uint64_t, fs::path> findBinaries(const std::map<std::uint64_t, std::uint64_t>& sizes,
                                               const std::vector<std::string>& command) {
  std::map<std::uint64_t, fs::path> found;
  const auto consider = [&](const fs::path& path) {
    std::error_code noFile;
    const std::uint64_t bytes = fs::file_size(path, noFile);
    if (std::ranges::none_of(sizes, [&](const auto& size) { return size.second == bytes; })) return;
    const std::uint64_t hash = hashOf(readBytes(path));
    if (sizes.contains(hash)) found.emplace(hash, fs::absolute(path).lexically_normal());
  };
  for (const fs::path& place : likelyCaches(command)) {
    try {
      consider(place);
      fs::recursive_directory_iterator entry(place, fs::directory_options::skip_permission_denied);
      for (int count = 0; count < kMostEntriesInAPlace && entry != fs::end(entry);
           ++count, ++entry) {
        if (found.size() == sizes.size()) return found;
        consider(entry->path());
      }
    } catch (const std::system_error&) {
      continue;  // most words of a command name no folder
    }
  }
  return found;
}

}  // namespace clgauge
