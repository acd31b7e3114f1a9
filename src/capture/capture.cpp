#include "capture/capture.hpp"

#include <fmt/format.h>
#include <regex.h>

#include <algorithm>
#include <cstring>

#include "capture/cached_binaries.hpp"
#include "capture/extraction.hpp"
#include "common/text.hpp"
#include "common/units.hpp"
#include "supervisor/console.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;
using Stage = SavedLaunch::Stage;

// With the C library's own function, since that is what the application's process will use.
void requirePattern(const std::string& pattern) {
  regex_t compiled;
  if (pattern.size() >= sizeof(Ledger::kernelPattern) ||
      regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) {
    throw InputError(fmt::format("--kernel={} is not a regular expression", pattern));
  }
  regfree(&compiled);
}

// A launch is simply under way at Ctrl-C, unless it had been running for far too long.
bool isHang(const KernelTally& tally, std::uint64_t startedAt, const ApplicationEnd& end) {
  const std::uint64_t usual = tally.nanoseconds / std::max<std::uint64_t>(tally.timed, 1);
  return end.endedAt > startedAt + 500'000'000 + 20 * usual;
}

const SavedLaunch* unfinishedLaunchOf(const KernelTally& tally, const ApplicationEnd& end) {
  const SavedLaunch* first = nullptr;
  for (const SavedLaunch& launch : tally.saved) {
    const bool hangs = isHang(tally, launch.startedAt, end);
    const bool isUnfinished = launch.stage == Stage::Failed
                                  ? launch.number == tally.failedLaunch
                                  : launch.stage == Stage::Running && (hangs || !end.wasStopped);
    if (isUnfinished && (first == nullptr || launch.number < first->number)) first = &launch;
  }
  return first;
}

struct Candidate {
  const KernelTally* tally = nullptr;
  std::vector<const SavedLaunch*> launches;  // to try, in order
};

class Harvest {
 public:
  Harvest(const CaptureRequest& request, const Ledger& ledger, const CaptureFolder& folder,
          CaptureOutcome& outcome)
      : request_(request), ledger_(ledger), folder_(folder), outcome_(outcome) {}

  void run(const Supervision& supervision) {
    listKernels();
    chooseLaunches();
    deleteOtherLaunches();
    const auto count =
        std::ranges::count_if(candidates_, [](auto& each) { return !each.launches.empty(); });
    if (count > 0) printMessage(fmt::format("replaying {}", counted(count, "kernel")));
    Extraction extraction(ledger_, folder_, outcome_.application, supervision);
    // What crashed comes first, in case the user doesn't wait for the rest.
    for (const bool unfinished : {true, false}) {
      for (std::size_t place = 0; place < candidates_.size(); ++place) {
        CapturedKernel& kernel = outcome_.kernels[place];
        if ((kernel.unfinishedLaunch != 0) == unfinished)
          extract(extraction, candidates_[place], kernel);
      }
    }
  }

 private:
  void listKernels() {
    for (std::size_t place = 0; place <= ledger_.kernelCount; ++place) {
      const KernelTally& tally =
          place < ledger_.kernelCount ? ledger_.kernels[place] : ledger_.others;
      if (tally.launches > 0) candidates_.push_back({&tally});
    }
    std::ranges::stable_sort(candidates_, std::greater(),
                             [](auto& each) { return each.tally->nanoseconds; });
    double total = 0;
    for (const Candidate& candidate : candidates_) {
      const KernelTally& tally = *candidate.tally;
      outcome_.kernels.push_back(
          {.name = &tally == &ledger_.others ? "(further kernels)" : tally.name.data(),
           .launches = tally.launches,
           .seconds = 1e-9 * static_cast<double>(tally.nanoseconds)});
      total += outcome_.kernels.back().seconds;
    }
    for (CapturedKernel& kernel : outcome_.kernels)
      kernel.share = total > 0 ? kernel.seconds / total : 0;
    // The process that launched them, and not a shell or `env` that started it.
    outcome_.application = candidates_.empty()
                               ? fs::path(request_.command.front()).filename().string()
                               : candidates_.front().tally->application.data();
    outcome_.application = printable(outcome_.application);
  }

  void chooseLaunches() {
    std::map<std::uint64_t, std::uint64_t> binaries;
    for (const Candidate& candidate : candidates_) {
      const KernelTally& tally = *candidate.tally;
      if (tally.obstacle == Obstacle::CachedBinary) binaries[tally.program] = tally.obstacleBytes;
    }
    if (!binaries.empty()) binaryFiles_ = findBinaries(binaries, request_.command);

    std::size_t chosen = 0;
    for (std::size_t place = 0; place < candidates_.size(); ++place) {
      auto& [tally, launches] = candidates_[place];
      CapturedKernel& kernel = outcome_.kernels[place];
      const SavedLaunch* unfinished = unfinishedLaunchOf(*tally, outcome_.end);
      launches = unfinished != nullptr ? std::vector{unfinished} : usableLaunches(*tally);
      if (unfinished != nullptr) {
        kernel.unfinishedLaunch = unfinished->number;
        kernel.notes.push_back(fmt::format(
            "launch {} did not finish. Its file repeats that launch, and has not been run",
            unfinished->number));
        continue;
      }
      noteUnsavedFailure(*tally, kernel);
      if (chosen == request_.top && tally->obstacle != Obstacle::NotSelected) {
        launches.clear();
        kernel.skipped.emplace(SkipCode::BeyondTop, fmt::format("beyond --top={}", request_.top));
      } else if (launches.empty()) {
        kernel.skipped = whyUnsaved(*tally);
      } else {
        ++chosen;
      }
    }
  }

  // The most typical, and another in case that one did nothing.
  static std::vector<const SavedLaunch*> usableLaunches(const KernelTally& tally) {
    const std::vector<std::size_t> places = tally.typicalFirst();
    if (places.empty()) {
      const auto* running = std::ranges::find(tally.saved, Stage::Running, &SavedLaunch::stage);
      return running == tally.saved.end() ? std::vector<const SavedLaunch*>()
                                          : std::vector{running};
    }
    const SavedLaunch* typical = &tally.saved[places.front()];
    const SavedLaunch* other = tally.typicalWithEffect();
    const bool isLikeIt = other != nullptr && other != typical && other->shape == typical->shape;
    return isLikeIt ? std::vector{typical, other} : std::vector{typical};
  }

  void noteUnsavedFailure(const KernelTally& tally, CapturedKernel& kernel) const {
    const ApplicationEnd& end = outcome_.end;
    const bool endedBadly =
        end.wasStopped ? isHang(tally, ledger_.lastLaunchAt, end) : end.shellCode() > 128;
    if (tally.failedLaunch == 0 && !(endedBadly && tally.lastFinished < tally.launches)) return;
    kernel.notes.push_back(
        fmt::format("launch {0} was not seen to finish, and was not saved. To get it, capture "
                    "again with --save_from={0}",
                    tally.lastFinished + 1));
  }

  Skipped whyUnsaved(const KernelTally& tally) const {
    switch (tally.obstacle) {
      case Obstacle::NotSelected:
        return {SkipCode::NotSelected, "not matched by --kernel"};
      case Obstacle::CachedBinary: {
        const auto file = binaryFiles_.find(tally.program);
        return {SkipCode::CachedBinary,
                file == binaryFiles_.end()
                    ? "it was loaded as a binary. Empty the application's cache of kernels, and "
                      "capture again"
                    : fmt::format(
                          "it was loaded from the binary {}. Empty that cache, and capture again",
                          printable(file->second.string()))};
      }
      case Obstacle::NoSource:
        return {SkipCode::NoSource, "its program has no source"};
      case Obstacle::CannotWrite:
        return {SkipCode::CannotWrite,
                fmt::format("it could not be written: {}", std::strerror(ledger_.writeError))};
      case Obstacle::CannotRead:
        return {SkipCode::NotSaved, "the driver did not let its memory be read"};
      case Obstacle::TooLarge:
      case Obstacle::None:
        break;
    }
    if (tally.obstacle == Obstacle::None &&
        ledger_.usedBytes + tally.obstacleBytes <= ledger_.maxBytes) {
      return {SkipCode::NotSaved, "none of its launches was saved"};
    }
    return {SkipCode::TooLarge,
            fmt::format("a launch takes {}, for which --max_size={} had no room",
                        formatByteSize(tally.obstacleBytes), formatByteSize(ledger_.maxBytes))};
  }

  void deleteOtherLaunches() const {
    std::set<fs::path> kept;
    for (const Candidate& candidate : candidates_) {
      for (const SavedLaunch* launch : candidate.launches)
        kept.insert(ledger_.launchFolder(launch->folder));
    }
    std::error_code stillInUse;
    for (const fs::path& path : std::vector<fs::path>(fs::directory_iterator(folder_.work()), {})) {
      if (path.filename().string().starts_with("launch-") && !kept.contains(path))
        fs::remove_all(path, stillInUse);
    }
  }

  void extract(Extraction& extraction, const Candidate& candidate, CapturedKernel& kernel) {
    for (const SavedLaunch* launch : candidate.launches) {
      const bool isFirst = launch == candidate.launches.front();
      if (isFirst || (kernel.skipped && kernel.skipped->code == SkipCode::NoOutput)) {
        kernel.skipped = tryExtracting(extraction, *candidate.tally, *launch, kernel);
      }
      fs::remove_all(ledger_.launchFolder(launch->folder));
    }
  }

  std::optional<Skipped> tryExtracting(Extraction& extraction, const KernelTally& tally,
                                       const SavedLaunch& launch, CapturedKernel& kernel) {
    const auto cannotWrite = [&](const std::string& cause) {
      outcome_.writeError = fmt::format("cannot write to {}: {}", request_.folder, cause);
      return Skipped(SkipCode::CannotWrite, "it could not be written: " + cause);
    };
    try {
      Supervision::throwIfSignalled();
      extraction.extract(tally, launch, kernel);
      return std::nullopt;
    } catch (const Skipped& skipped) {
      return skipped.code == SkipCode::CannotWrite ? cannotWrite(skipped.what()) : skipped;
    } catch (const Interrupted& interrupted) {
      return Skipped(SkipCode::Interrupted, interrupted.what());
    } catch (const std::system_error& error) {
      return cannotWrite(error.code().message());
    } catch (const std::exception& error) {
      return Skipped(SkipCode::NoReplay, printable(error.what()));
    }
  }

  const CaptureRequest& request_;
  const Ledger& ledger_;
  const CaptureFolder& folder_;
  CaptureOutcome& outcome_;
  std::vector<Candidate> candidates_;  // in the order of the outcome's kernels
  std::map<std::uint64_t, fs::path> binaryFiles_;
};

void publish(CaptureFolder& folder, CaptureOutcome& outcome) {
  const bool hasNoFile =
      std::ranges::all_of(outcome.kernels, [](auto& kernel) { return kernel.file.empty(); });
  if (hasNoFile && folder.holdsEarlierKernels()) {
    return printMessage(fmt::format("{} keeps its earlier capture", outcome.folder));
  }
  try {
    folder.publish(outcome.index());
    return;
  } catch (const std::system_error& error) {
    outcome.writeError =
        fmt::format("cannot write to {}: {}", outcome.folder, error.code().message());
  } catch (const InputError& error) {
    outcome.writeError = error.what();
  }
  for (CapturedKernel& kernel : outcome.kernels) {
    if (!kernel.file.empty())
      kernel.skipped.emplace(SkipCode::CannotWrite, "it could not be written");
    kernel.replaySeconds.reset();
  }
}

CaptureOutcome runAndHarvest(const CaptureRequest& request) {
  std::optional<Supervision> supervision;  // ends last, once the folder is tidy
  CaptureFolder folder(request.folder);
  const SharedLedger shared;
  assign(shared->folder, folder.work().string());
  assign(shared->kernelPattern, request.kernelPattern);
  shared->maxBytes = request.maxBytes;
  shared->top = request.top;
  shared->saveFrom = request.saveFrom;

  CaptureOutcome outcome{.command = request.command, .folder = request.folder};
  outcome.end = runApplication(request.command, shared);
  supervision.emplace();
  std::unique_ptr<Ledger> ledger;
  {
    const LedgerLock lock(*shared);
    ledger = std::make_unique<Ledger>(*shared);
  }
  outcome.sawOpenCl = ledger->sawOpenCl;
  if (ledger->writeError != 0) {
    outcome.writeError =
        fmt::format("cannot write to {}: {}", request.folder, std::strerror(ledger->writeError));
  }
  Harvest(request, *ledger, folder, outcome).run(*supervision);
  publish(folder, outcome);
  tryWriteAll(kStandardErrors, outcome.text({}));
  return outcome;
}

}  // namespace

ExitCode capture(const CaptureRequest& request) {
  requirePattern(request.kernelPattern);
  const CaptureOutcome outcome = runAndHarvest(request);
  if (!outcome.end.succeeded()) endLike(outcome.end);
  return outcome.verdict().exitCode();
}

}  // namespace clgauge
