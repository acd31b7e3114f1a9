#pragma once

#include <set>

#include "capture/capture_folder.hpp"
#include "capture/outcome.hpp"
#include "capture/study.hpp"
#include "system/supervision.hpp"

namespace clgauge {

// Turns saved launches into kernel files of the folder's draft, and verifies them. The driver runs
// only in child processes.
class Extraction {
 public:
  Extraction(const Ledger& ledger, const CaptureFolder& folder, std::string application,
             const Supervision& supervision);

  // Gives `kernel` its file and times, or throws Skipped or Interrupted and leaves no file. A
  // launch that crashed or hung is written, and not run.
  void extract(const KernelTally& tally, const SavedLaunch& launch, CapturedKernel& kernel);

 private:
  std::string freeName(const std::string& kernel);
  StudyAnswer study(const StudyRequest& request) const;
  double replaySeconds(const std::filesystem::path& file, const std::string& device) const;
  void tryColdCache(const std::filesystem::path& file, const std::string& device,
                    CapturedKernel& kernel) const;

  const Ledger& ledger_;
  const CaptureFolder& folder_;
  std::string application_;
  const Supervision& supervision_;
  std::set<std::string> names_;  // in lower case
};

}  // namespace clgauge
