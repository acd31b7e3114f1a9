#include "system/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <string>
#include <system_error>

namespace clgauge {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throwError(int code) { throw std::system_error(code, std::generic_category()); }

// A file in the folder of `target`, so that it can be renamed onto it. Hidden and without the
// target's extension, so that nothing takes it for a result.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : path_(target.parent_path() / (".clgauge-" + std::to_string(std::random_device()()))),
        file_(path_, O_WRONLY | O_CREAT | O_EXCL) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(path_.c_str()); }

  void become(const fs::path& target, std::string_view content) {
    struct stat old {};
    if (stat(target.c_str(), &old) == 0) fchmod(file_.number(), old.st_mode);
    writeAll(file_.number(), content);
    // A network file system reports a full disk only when a descriptor is closed.
    if (close(dup(file_.number())) != 0) throwError(errno);
    if (rename(path_.c_str(), target.c_str()) != 0) throwError(errno);
  }

 private:
  fs::path path_;
  Descriptor file_;
};

// The file itself may still be writable: a bind mount, or a file in someone else's folder.
bool forbidsOnlyRenaming(const std::system_error& error, const fs::path& target) {
  const int code = error.code().value();
  return (code == EACCES || code == EPERM || code == EBUSY || code == EROFS) &&
         access(target.c_str(), W_OK) == 0;
}

}  // namespace

Descriptor::Descriptor(const fs::path& path, int flags)
    : Descriptor(open(path.c_str(), flags | O_CLOEXEC, 0666)) {}

// Moved past the standard streams, whose numbers are free if the user has closed one.
Descriptor::Descriptor(int number) {
  if (number < 0) throwError(errno);
  number_ = fcntl(number, F_DUPFD_CLOEXEC, kStandardErrors + 1);
  if (number_ < 0) throwError(errno);
  close(number);
}

Descriptor::~Descriptor() { close(number_); }

std::unique_ptr<Descriptor> Descriptor::appendingTo(const fs::path& path) {
  return std::make_unique<Descriptor>(path, O_WRONLY | O_APPEND);
}

bool tryWriteAll(int descriptor, std::string_view content) noexcept {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(written);
  }
  return true;
}

void writeAll(int descriptor, std::string_view content) {
  if (!tryWriteAll(descriptor, content)) throwError(errno);
}

fs::path withLinksFollowed(fs::path path) {
  constexpr int kMostLinks = 40;
  for (int links = 0; fs::is_symlink(path); ++links) {
    if (links == kMostLinks) throwError(ELOOP);
    path = path.parent_path() / fs::read_symlink(path);
  }
  return fs::weakly_canonical(fs::absolute(path));
}

// The file itself is replaced again and again, and a lock file would outlive a killed run. So the
// lock is on a byte of the folder, which the name chooses. A folder takes only shared locks, so the
// name is free if nobody else has that byte.
NameLock lockName(const fs::path& file) {
  const int number = open(file.parent_path().c_str(), O_RDONLY | O_DIRECTORY);
  if (number < 0) return {};
  auto folder = std::make_unique<Descriptor>(number);
  struct flock byte {};
  byte.l_start = static_cast<off_t>(fs::hash_value(file.filename()) >> 2);
  byte.l_len = 1;
  // Of two runs that ask at the same moment, one must win.
  for (int tries = 0; tries < 100 && flock(folder->number(), LOCK_EX | LOCK_NB) != 0; ++tries) {
    if (errno != EWOULDBLOCK) break;
    usleep(1000);
  }
  struct flock rival = byte;
  rival.l_type = F_WRLCK;
  if (fcntl(folder->number(), F_OFD_GETLK, &rival) == 0 && rival.l_type != F_UNLCK) {
    return {.heldElsewhere = true};
  }
  byte.l_type = F_RDLCK;
  fcntl(folder->number(), F_OFD_SETLK, &byte);
  flock(folder->number(), LOCK_UN);
  return {.holder = std::move(folder)};
}

bool isStream(const fs::path& path) {
  struct stat file {};
  if (stat(path.c_str(), &file) != 0 || S_ISDIR(file.st_mode)) return false;
  if (!S_ISREG(file.st_mode) || path.string().starts_with("/dev/fd/")) return true;
  for (const int standard : {kStandardOutput, kStandardErrors}) {
    struct stat stream {};
    const bool known = fstat(standard, &stream) == 0;
    if (known && stream.st_dev == file.st_dev && stream.st_ino == file.st_ino) return true;
  }
  return false;
}

void checkWritable(const fs::path& path) {
  if (fs::is_directory(path)) throwError(EISDIR);
  if (fs::exists(path)) {
    if (access(path.c_str(), W_OK) != 0) throwError(errno);
  } else {
    const Draft trial(withLinksFollowed(path));
  }
}

void replaceFile(const fs::path& path, std::string_view content) {
  if (isStream(path)) return writeAll(Descriptor::appendingTo(path)->number(), content);
  const fs::path target = withLinksFollowed(path);
  try {
    Draft(target).become(target, content);
  } catch (const std::system_error& error) {
    if (!forbidsOnlyRenaming(error, target)) throw;
    writeAll(Descriptor(target, O_WRONLY | O_TRUNC).number(), content);
  }
}

}  // namespace clgauge
