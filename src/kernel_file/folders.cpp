#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "kernel_file/description.hpp"
#include "kernel_file/kernel_file.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostRowsInAll = 4096;

std::vector<fs::path> clFilesIn(const std::string& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const std::string name = lowerCase(entry.path().filename().string());
    if (name.ends_with(".cl") && !name.starts_with('.')) files.push_back(entry.path());
  }
  if (files.empty()) {
    throw InputError(fmt::format("cannot use the folder '{}': {}", folder,
                                 error ? error.message() : "it has no .cl file"));
  }
  std::sort(files.begin(), files.end());
  return files;
}

class KernelCollector {
 public:
  explicit KernelCollector(ExpectFiles expectFiles) : expectFiles_(expectFiles) {}

  void addPath(const std::string& path) {
    if (path.empty()) throw InputError("--kernels= is not the name of a file or a folder");
    std::error_code error;
    if (fs::is_other(path, error)) {
      throw InputError(
          fmt::format("cannot use '{}': a kernel is read twice, so it must be a file", path));
    }
    if (!fs::is_directory(path, error)) return addFile(path);
    for (const fs::path& file : clFilesIn(path)) {
      if (hasDescription(readTextFile(file, kMostKernelFileBytes))) {
        addFile(file);
      } else {
        undescribed_.push_back(file);
      }
    }
  }

  // A file without a description is a mistake, unless it is another's source or header.
  std::vector<KernelFile> finish() {
    for (const fs::path& path : undescribed_) {
      if (!programFiles_.contains(fs::weakly_canonical(path))) addFile(path);
    }
    return std::move(files_);
  }

 private:
  void addFile(const fs::path& path) {
    const KernelFile& file = files_.emplace_back(readKernelFile(path, expectFiles_));
    const auto [other, isNew] = fileOfName_.emplace(file.name, path);
    if (!isNew) {
      throw InputError(fmt::format("{} and {} are both named {}; give one another 'name'",
                                   other->second.string(), path.string(), file.name));
    }
    rows_ += file.rows.size();
    if (rows_ > kMostRowsInAll) {
      throw InputError(fmt::format("--kernels gives more than {} rows", kMostRowsInAll));
    }
    for (const fs::path& part : file.program.files)
      programFiles_.insert(fs::weakly_canonical(part));
  }

  ExpectFiles expectFiles_;
  std::vector<KernelFile> files_;
  std::map<std::string, fs::path> fileOfName_;
  std::set<fs::path> programFiles_;
  std::vector<fs::path> undescribed_;
  std::size_t rows_ = 0;
};

}  // namespace

std::vector<KernelFile> readKernelFiles(const std::vector<std::string>& paths,
                                        ExpectFiles expectFiles) {
  KernelCollector collector(expectFiles);
  for (const std::string& path : paths) collector.addPath(path);
  return collector.finish();
}

}  // namespace clgauge
