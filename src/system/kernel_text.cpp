#include "system/kernel_text.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "common/text.hpp"

namespace clgauge::sysfs {

std::optional<std::vector<std::string>> lines(const Path& file) {
  std::ifstream stream(file);
  std::vector<std::string> all;
  for (std::string line; std::getline(stream, line);) all.push_back(line);
  // A driver refuses in the read, and not in the open.
  if (!stream.is_open() || stream.bad()) return std::nullopt;
  return all;
}

std::vector<std::string> linesOrNone(const Path& file) {
  return lines(file).value_or(std::vector<std::string>());
}

std::string firstLine(const Path& file) {
  const auto all = linesOrNone(file);
  return all.empty() ? "" : all.front();
}

std::optional<double> number(const Path& file) {
  const std::string line = firstLine(file);
  return parseNumber(line.substr(0, line.find(' ')));
}

std::vector<Path> entriesOf(const Path& folder) {
  std::error_code missing;
  return {std::filesystem::directory_iterator(folder, missing), {}};
}

unsigned leadingNumber(const std::string& text) { return std::strtoul(text.c_str(), nullptr, 0); }

// From lines such as "4:cpu,cpuacct:/slurm/job_7". Version 2 names no controller.
std::vector<Path> enclosingCgroups(std::string_view controller, const Path& root) {
  std::vector<Path> folders;
  for (const std::string& line : linesOrNone(root / "proc/self/cgroup")) {
    const std::size_t first = line.find(':') + 1;
    const std::size_t second = line.find(':', first);
    if (second == std::string::npos) continue;
    Path folder = root / "sys/fs/cgroup";
    if (second != first) {
      if (std::ranges::count(split(line.substr(first, second - first), ','), controller) == 0) {
        continue;
      }
      folder /= controller;
    }
    folders.push_back(folder);
    for (const Path& part : Path(line.substr(second + 1)).relative_path()) {
      folders.push_back(folder /= part);
    }
  }
  return folders;
}

}  // namespace clgauge::sysfs
