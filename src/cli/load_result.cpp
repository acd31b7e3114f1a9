#include "cli/load_result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <set>
#include <thread>

#include "common/text.hpp"
#include "metric/headlines.hpp"
#include "results/result_reader.hpp"

namespace clgauge {

Result loadResult(const std::filesystem::path& file) {
  Result result = readResult(file);
  completeFromCatalogue(catalogue(), result);
  for (const OddEntry& entry : result.oddEntries) {
    std::cerr << fmt::format("clgauge: warning: {}: '{:.200}' {}, and is left out\n",
                             printable(file.string()), entry.name, entry.fault);
  }
  return result;
}

Result ResultQueue::next() {
  // More files than cores would only push each other out of the caches.
  static const std::size_t kMostAhead = std::clamp(std::thread::hardware_concurrency() + 1, 2U, 8U);
  catalogue();  // its first call sorts it, which must not happen in two threads
  while (reading_.size() < kMostAhead && started_ < files_.size()) {
    reading_.push_back(std::async(std::launch::async, loadResult, files_[started_++]));
  }
  std::future<Result> first = std::move(reading_.front());
  reading_.pop_front();
  return first.get();
}

std::vector<std::filesystem::path> distinctResultFiles(const std::vector<std::string>& operands) {
  std::vector<std::filesystem::path> files;
  std::set<std::string> seen;
  for (const auto& file : resultFilesIn(operands)) {
    std::error_code unresolved;
    const auto resolved = std::filesystem::canonical(file, unresolved);
    if (unresolved || seen.insert(resolved.string()).second) files.push_back(file);
  }
  return files;
}

}  // namespace clgauge
