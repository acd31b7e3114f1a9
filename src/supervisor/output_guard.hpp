#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "system/files.hpp"

namespace clgauge {

// What an output is, and so what it may replace.
enum class OutputKind {
  Result,  // an earlier result, in any format
  Report,  // an earlier report
  New,     // nothing
};

// Decides for every command what its outputs may replace: an empty file or an earlier output of the
// same kind, but never an input, nor what another run is writing. Ask it before any work. Its
// claims last until it and its copies are gone.
class OutputGuard {
 public:
  void addInputs(const std::vector<std::filesystem::path>& files);

  // Throws InputError, naming the output and the cause, unless it may and can be written.
  void claim(const std::filesystem::path& output, OutputKind kind);
  // The same, but gives false where another run has claimed it.
  bool tryClaim(const std::filesystem::path& output, OutputKind kind);

  // Enough for an output that is only added to.
  void requireNoInput(const std::filesystem::path& output) const;

  // For a metric's folder of --dump, whose files get their names only as kernels are built.
  void requireEarlierDump(const std::filesystem::path& folder, bool belowARow = false) const;

  // Removes an earlier output that would otherwise stand for this run. Anything else stays.
  void removeEarlier(const std::filesystem::path& output, OutputKind kind);

 private:
  std::vector<std::filesystem::path> inputs_;
  std::map<std::filesystem::path, std::shared_ptr<Descriptor>> claims_;
};

}  // namespace clgauge
