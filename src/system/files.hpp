#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

// Functions here throw std::system_error.
namespace clgauge {

// Gives `path` this content all at once: a reader, or a crash, sees the old file or the new.
// A link is followed, and a pipe or device is written to.
void replaceFile(const std::filesystem::path& path, std::string_view content);

// Throws what replaceFile would for a path that can't be written, and changes nothing.
void checkWritable(const std::filesystem::path& path);

// The one absolute path of the file that `path` leads to, which need not exist.
std::filesystem::path withLinksFollowed(std::filesystem::path path);

// A pipe, a device or a standard stream: what is written there can't be taken back.
bool isStream(const std::filesystem::path& path);

// An open file descriptor.
class Descriptor {
 public:
  Descriptor(const std::filesystem::path& path, int flags);
  // Takes over what a system call gave. No program that this one starts inherits it unasked.
  explicit Descriptor(int number);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  static std::unique_ptr<Descriptor> appendingTo(const std::filesystem::path& path);

  int number() const { return number_; }

 private:
  int number_;
};

// Tells this host's processes that a file's name is in use, for as long as `holder` lives. A file
// system without locks never finds it held elsewhere.
struct NameLock {
  std::unique_ptr<Descriptor> holder;
  bool heldElsewhere = false;
};
NameLock lockName(const std::filesystem::path& file);

constexpr int kStandardOutput = 1;
constexpr int kStandardErrors = 2;

void writeAll(int descriptor, std::string_view content);

// The same with false, with errno set, instead of an exception.
bool tryWriteAll(int descriptor, std::string_view content) noexcept;

}  // namespace clgauge
