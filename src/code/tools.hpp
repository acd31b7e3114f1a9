#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "system/process.hpp"

namespace clgauge::assembly {

// One of the system's programs.
struct Tool {
  std::string name;
  std::string package;  // that has it
  std::string folder;   // where its maker puts it, if that is often not on PATH
};

// A temporary folder in which tools work on foreign input. A tool that is missing, fails or does
// not end in time throws UnreadableCode.
class Workshop {
 public:
  std::filesystem::path pathOf(const std::string& name) const { return folder_.path() / name; }
  std::filesystem::path write(const std::string& name, std::string_view content) const;

  // Gives what the tool printed. Exit codes up to `worstExit` count as success.
  std::string run(const Tool& tool, std::vector<std::string> flags, int worstExit = 0) const;
  std::string errorsOfLastRun() const;

 private:
  TemporaryFolder folder_;
};

// All bytes of a file. Throws UnreadableCode if it is missing, or larger than any code should be.
std::string readCodeFile(const std::filesystem::path& file);

}  // namespace clgauge::assembly
