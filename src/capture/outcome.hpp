#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "analysis/verdict/verdict.hpp"
#include "capture/application.hpp"
#include "common/json.hpp"
#include "render/style.hpp"

namespace clgauge {

// Why a kernel has no file.
enum class SkipCode {
  BeyondTop,
  NotSelected,
  CachedBinary,
  NoSource,
  TooLarge,
  CannotWrite,
  NotSaved,
  NoReplay,
  NoOutput,
  NotRepeatable,
  NotVerified,
  Interrupted,
};

class Skipped : public std::runtime_error {
 public:
  Skipped(SkipCode why, const std::string& reason) : std::runtime_error(reason), code(why) {}
  SkipCode code;
};

struct CapturedKernel {
  std::string name;
  std::string file;  // empty if it was skipped
  std::uint64_t launches = 0;
  double seconds = 0;
  double share = 0;
  std::optional<Skipped> skipped;
  std::uint64_t launch = 0;             // the number of the one that the file holds
  std::uint64_t unfinishedLaunch = 0;   // the one that crashed or hung, if any did
  std::optional<double> launchSeconds;  // of that launch in the application
  std::optional<double> replaySeconds;  // only for a file that verified
  std::vector<std::string> notes;

  // The replay took within 10% of the application's time.
  bool keepsItsTime() const;
};

struct CaptureOutcome {
  std::vector<std::string> command;
  std::string application;
  std::string folder;
  ApplicationEnd end;
  bool sawOpenCl = false;
  std::vector<CapturedKernel> kernels;  // costliest first
  std::string writeError;

  Verdict verdict() const;
  Json index() const;  // capture.json
  std::string text(const Style& style) const;
};

}  // namespace clgauge
