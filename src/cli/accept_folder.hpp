#pragma once

#include <filesystem>
#include <vector>

#include "supervisor/output_guard.hpp"

namespace clgauge {

// The names of one acceptance's files: HOST-DEVICE.json and HOST.html, or while another is running
// on the same host, HOST-DEVICE.2.json and HOST.2.html, and so on.
class AcceptFolder {
 public:
  // Makes the folder, and claims the names. Throws InputError.
  AcceptFolder(std::filesystem::path folder, OutputGuard& guard);

  std::filesystem::path resultPattern() const;  // as for --benchmark_out
  std::filesystem::path page() const { return pageOf(number_); }

  // Like the files of the same names, those of other numbers give way to a later run on the same
  // devices. `results` are this run's.
  void removeOutdated(const std::vector<std::filesystem::path>& results);

 private:
  std::filesystem::path pageOf(int number) const;

  std::filesystem::path folder_;
  OutputGuard guard_;
  int number_ = 1;
  std::filesystem::file_time_type start_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace clgauge
