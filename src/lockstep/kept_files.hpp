#pragma once

#include <filesystem>
#include <string>

#include "results/result_writer.hpp"
#include "supervisor/output_guard.hpp"

namespace clgauge {

// Throws InputError if the file can't be written.
void keepFile(const std::filesystem::path& file, const std::string& content);

// What `--keep` leaves of one side: NAME/001.json for each round, and NAME.json, in which each
// round is one repetition. Everything here throws InputError for a file that can't be written.
class KeptFiles {
 public:
  KeptFiles(const std::filesystem::path& folder, const std::string& name);

  void add(const ResultDocument& round, bool aggregatesOnly);
  // To NAME.json and the first round's file, so that it comes with either.
  void addCode(const CodeByRow& code);

 private:
  OutputGuard guard_;
  std::filesystem::path rounds_;
  std::filesystem::path overview_;
  int count_ = 0;
  Result medians_;
  ResultDocument first_;
  bool aggregatesOnly_ = false;
};

}  // namespace clgauge
