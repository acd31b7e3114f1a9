#include "cli/accept_folder.hpp"

#include <fmt/ranges.h>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "system/host.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr int kMostAtOnce = 256;

std::string numberedEnding(int number, std::string_view extension) {
  return number == 1 ? std::string(extension) : fmt::format(".{}{}", number, extension);
}

}  // namespace

AcceptFolder::AcceptFolder(fs::path folder, OutputGuard& guard) : folder_(std::move(folder)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) {
    throw InputError(
        fmt::format("cannot make the folder '{}': {}", folder_.string(), error.message()));
  }
  while (number_ < kMostAtOnce && !guard.tryClaim(page(), OutputKind::Report)) ++number_;
  guard.claim(page(), OutputKind::Report);
  guard_ = guard;
  // An earlier pass must not outlive a run that finds no device.
  guard_.removeEarlier(page(), OutputKind::Report);
}

fs::path AcceptFolder::pageOf(int number) const {
  return folder_ / (hostName() + numberedEnding(number, ".html"));
}

// A per cent sign in the folder's own name must not be taken for a field.
fs::path AcceptFolder::resultPattern() const {
  return fs::path(fmt::to_string(fmt::join(split(folder_.string(), '%'), "%%"))) /
         ("%h-%d" + numberedEnding(number_, ".json"));
}

void AcceptFolder::removeOutdated(const std::vector<fs::path>& results) {
  const auto removeIfOlder = [&](const fs::path& file, OutputKind kind) {
    std::error_code absent;
    if (fs::last_write_time(file, absent) < start_ && !absent) guard_.removeEarlier(file, kind);
  };
  for (int number = 1; number <= kMostAtOnce; ++number) {
    if (number == number_) continue;
    removeIfOlder(pageOf(number), OutputKind::Report);
    for (const fs::path& result : results) {
      std::string name = result;
      name.resize(name.size() - numberedEnding(number_, ".json").size());
      removeIfOlder(name + numberedEnding(number, ".json"), OutputKind::Result);
    }
  }
}

}  // namespace clgauge
