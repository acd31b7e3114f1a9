#include "intercept/disk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "intercept/loader.hpp"

namespace clgauge::intercept {
namespace {

constexpr off_t kMostSourceBytes = 16 << 20;

bool failWith(int error) {
  const LedgerLock lock(*ledger);
  if (ledger->writeError == 0) ledger->writeError = error;
  return false;
}

}  // namespace

bool makeFolder(const std::string& path) {
  return mkdir(path.c_str(), S_IRWXU) == 0 || failWith(errno);
}

bool writeNewFile(const std::string& path, std::string_view content) {
  // A write past this limit would kill the application with SIGXFSZ.
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (content.size() > limit.rlim_cur) return failWith(EFBIG);
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return failWith(errno);
  int error = 0;
  while (!content.empty() && error == 0) {
    const ssize_t written = write(file, content.data(), content.size());
    if (written >= 0) {
      content.remove_prefix(written);
    } else if (errno != EINTR) {
      error = errno;
    }
  }
  if (close(file) != 0 && error == 0) error = errno;
  return error == 0 || failWith(error);
}

void deleteFolder(const std::string& path) {
  DIR* folder = opendir(path.c_str());
  if (folder == nullptr) return;
  while (const dirent* entry = readdir(folder)) unlinkat(dirfd(folder), entry->d_name, 0);
  closedir(folder);
  rmdir(path.c_str());
}

void deleteLaunches(const std::vector<std::uint64_t>& folders) {
  for (const std::uint64_t folder : folders) deleteFolder(ledger->launchFolder(folder));
}

std::optional<std::string> readSourceFile(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  if (status.st_size > kMostSourceBytes) return std::nullopt;
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return std::nullopt;
  std::string text(status.st_size, '\0');
  const bool isWhole = read(file, text.data(), text.size()) == status.st_size;
  close(file);
  return isWhole ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace clgauge::intercept
