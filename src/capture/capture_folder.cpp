#include "capture/capture_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <fstream>

#include "common/errors.hpp"
#include "common/units.hpp"
#include "ledger/ledger.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIndexFile = "capture.json";
constexpr const char* kWorkFolder = ".capturing";

std::string fingerprintOf(const fs::directory_entry& entry) {
  if (entry.is_symlink()) return "link";
  if (!entry.is_regular_file()) return entry.is_directory() ? "folder" : "other";
  std::ifstream file(entry.path(), std::ios::binary);
  std::string piece(kMiB, '\0');
  std::uint64_t hash = 0;
  while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
    hash = hashOf(std::string_view(piece).substr(0, file.gcount()), hash);
  }
  return fmt::format("{:016x}", hash);
}

// Calls `visit` with each entry and its relative path, leaving out the index and the work.
template <typename Visit>
void walkCapture(const fs::path& folder, Visit visit) {
  for (fs::recursive_directory_iterator entry(folder); entry != fs::end(entry); ++entry) {
    const std::string name = entry->path().lexically_relative(folder);
    if (name == kWorkFolder) entry.disable_recursion_pending();
    if (name != kWorkFolder && name != kIndexFile) visit(*entry, name);
  }
}

}  // namespace

std::string readBytes(const fs::path& path) {
  std::string bytes(fs::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw std::system_error(errno, std::generic_category(), path);
  }
  return bytes;
}

std::uint64_t bytesUnder(const fs::path& folder) {
  std::uint64_t bytes = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (!entry.is_symlink() && entry.is_regular_file()) bytes += entry.file_size();
  }
  return bytes;
}

CaptureFolder::CaptureFolder(const fs::path& path) : given_(path) {
  if (path.empty()) throw InputError("--out= is not the name of a folder");
  try {
    isNew_ = fs::create_directories(path);
    path_ = fs::canonical(path);
    lock_.emplace(path_, O_RDONLY | O_DIRECTORY);
    if (flock(lock_->number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw InputError(fmt::format("--out={}: another capture is writing there", given_));
    }
    requireReplaceable();
    fs::permissions(path_, fs::perms::owner_all);
    fs::remove_all(work());
    fs::create_directories(draft());
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot use --out={}: {}", given_, error.code().message()));
  }
}

CaptureFolder::~CaptureFolder() {
  std::error_code ignored;
  fs::remove_all(work(), ignored);
  if (isNew_) fs::remove(path_, ignored);  // only if it is empty
}

fs::path CaptureFolder::work() const { return path_ / kWorkFolder; }

void CaptureFolder::requireReplaceable() {
  const auto refuse = [&](const std::string& name, const char* fault) {
    throw InputError(
        fmt::format("--out={} holds '{}', {}; name a new or empty folder", given_, name, fault));
  };
  const fs::file_status status = fs::symlink_status(path_ / kIndexFile);
  if (fs::exists(status)) {
    const Json index = fs::is_regular_file(status)
                           ? Json::parse(std::ifstream(path_ / kIndexFile), nullptr, false)
                           : Json();
    if (!index.contains("files") || !index["files"].is_object()) {
      refuse(kIndexFile, "which no capture wrote");
    }
    earlierFiles_ = index["files"];
  }
  walkCapture(path_, [&](const fs::directory_entry& entry, const std::string& name) {
    if (!earlierFiles_.contains(name)) refuse(name, "which no capture wrote");
    if (earlierFiles_[name] != fingerprintOf(entry))
      refuse(name, "which was edited after its capture");
    holdsEarlierKernels_ = true;
  });
}

void CaptureFolder::publish(Json index) {
  std::map<std::string, std::string> files;
  walkCapture(draft(), [&](const fs::directory_entry& entry, const std::string& name) {
    fs::permissions(entry, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove);
    files[name] = fingerprintOf(entry);
  });
  index["files"] = files;
  replaceFile(draft() / kIndexFile,
              index.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
  fs::permissions(draft() / kIndexFile, fs::perms::owner_read | fs::perms::owner_write);

  // The application or the user may have written here since the start. What they wrote stays.
  std::vector<fs::path> outdated;
  walkCapture(path_, [&](const fs::directory_entry& entry, const std::string& name) {
    if (earlierFiles_.contains(name) && earlierFiles_[name] == fingerprintOf(entry)) {
      outdated.push_back(entry);
    } else if (files.contains(name) || files.contains(fs::path(name).parent_path())) {
      throw InputError(
          fmt::format("--out={}: '{}' was written there during the capture", given_, name));
    }
  });
  std::error_code notEmpty;
  for (auto path = outdated.rbegin(); path != outdated.rend(); ++path) fs::remove(*path, notEmpty);
  for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(draft()), {})) {
    fs::rename(path, path_ / path.filename());
  }
}

}  // namespace clgauge
