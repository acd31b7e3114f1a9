#include "metric/user_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "common/text_file.hpp"
#include "metric/metric.hpp"
#include "user_fixture.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostRowsInAll = 4096;

std::vector<fs::path> kernelFilesAt(const std::string& path) {
  if (path.empty()) throw InputError("--kernels= is not the name of a file or a folder");
  std::error_code error;
  if (fs::is_other(path, error)) {
    throw InputError(
        fmt::format("cannot use '{}': a kernel is read twice, so it must be a file", path));
  }
  if (!fs::is_directory(path, error)) return {path};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    const std::string name = lowerCase(entry.path().filename().string());
    if (name.ends_with(".cl") && !name.starts_with('.')) files.push_back(entry.path());
  }
  if (files.empty()) {
    throw InputError(fmt::format("cannot use the folder '{}': {}", path,
                                 error ? error.message() : "it has no .cl file"));
  }
  std::sort(files.begin(), files.end());
  return files;
}

bool hasExpectFile(const KernelFile& file) {
  const auto& arguments = file.rows.front().arguments;
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const KernelArgument& argument) { return !argument.expect.empty(); });
}

Metric metricOf(const std::shared_ptr<const KernelFile>& file, ExpectFiles expectFiles) {
  Metric metric{
      .name = "user_" + file->name,
      .family = Family::User,
      .file = file->path.string(),
      .unit = file->unit,
      .memory = MemoryUse::Fixed,
      .measures = fmt::format("The kernel {} of {}.", file->kernel, file->path.filename().string()),
      .method = "Its buffers are reset before every launch, and its outputs checked after it.",
      .rows = {}};
  // Times of a sweep may be for different amounts of work, so that none is the best.
  const RowUse use =
      file->unit.isRate() || file->rows.size() == 1 ? RowUse::Headline : RowUse::Default;
  for (const KernelRow& row : file->rows) {
    metric.rows.push_back({.parameters = row.parameters, .use = use, .workPerIteration = row.work});
  }
  metric.make = [file, expectFiles](DeviceAccess& device, const RowName& name) {
    const auto row = std::find_if(file->rows.begin(), file->rows.end(), [&](const KernelRow& each) {
      return each.parameters == name.parameters;
    });
    return userFixture(device, *file, *row, expectFiles);
  };
  return metric;
}

}  // namespace

void registerUserKernels(const UserKernels& kernels) {
  const ExpectFiles expectFiles = kernels.record ? ExpectFiles::Record : ExpectFiles::Check;
  static std::set<std::string> registered;
  std::map<std::string, fs::path> fileOfName;
  std::size_t rows = 0;
  bool anyExpects = false;
  for (const std::string& given : kernels.paths) {
    for (const fs::path& path : kernelFilesAt(given)) {
      const auto file = std::make_shared<const KernelFile>(
          parseKernelFile(readTextFile(path, kMostKernelFileBytes), path, expectFiles));
      const auto [other, isNew] = fileOfName.emplace(file->name, path);
      if (!isNew) {
        throw InputError(fmt::format("{} and {} are both named {}; give one another 'name'",
                                     other->second.string(), path.string(), file->name));
      }
      rows += file->rows.size();
      if (rows > kMostRowsInAll) {
        throw InputError(fmt::format("--kernels gives more than {} rows", kMostRowsInAll));
      }
      anyExpects = anyExpects || hasExpectFile(*file);
      if (registered.insert(file->name).second) addToCatalogue(metricOf(file, expectFiles));
    }
  }
  if (kernels.record && !anyExpects) {
    throw InputError(R"(--record needs --kernels, and an output with expect = "NAME.npy")");
  }
}

}  // namespace clgauge
