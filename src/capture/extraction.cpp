#include "capture/extraction.hpp"

#include <fmt/format.h>

#include "capture/description.hpp"
#include "capture/recorded.hpp"
#include "common/median.hpp"
#include "common/text.hpp"
#include "results/result_reader.hpp"

namespace clgauge {
namespace {

namespace fs = std::filesystem;

// One launch's time is noisy, so those with the same arguments count too.
std::optional<double> secondsInApplication(const SavedLaunch& launch) {
  const std::size_t count = std::min<std::size_t>(launch.repeatCount, launch.repeats.size());
  if (count == 0) return std::nullopt;
  return 1e-9 *
         medianOf(std::vector<double>(launch.repeats.begin(), launch.repeats.begin() + count));
}

// An application's messages are alone on its streams, so a driver's are kept from them.
ProcessSpec quietly(std::vector<std::string> words, const fs::path& log) {
  words.insert(words.begin(), ownExecutable());
  return {.words = std::move(words), .output = "/dev/null", .errors = log};
}

}  // namespace

Extraction::Extraction(const Ledger& ledger, const CaptureFolder& folder, std::string application,
                       const Supervision& supervision)
    : ledger_(ledger),
      folder_(folder),
      application_(std::move(application)),
      supervision_(supervision) {}

// One function may have been built with several sets of options.
std::string Extraction::freeName(const std::string& kernel) {
  std::string name = safeName(kernel);
  for (int number = 2; names_.contains(lowerCase(name)); ++number) {
    name = fmt::format("{}-{}", safeName(kernel), number);
  }
  return name;
}

void Extraction::extract(const KernelTally& tally, const SavedLaunch& launch,
                         CapturedKernel& kernel) {
  const std::string name = freeName(kernel.name);
  const fs::path program = folder_.draft() / name;
  const fs::path file = folder_.draft() / (name + ".cl");
  const bool isUnfinished = launch.number == kernel.unfinishedLaunch;
  try {
    kernel.launchSeconds = isUnfinished ? std::nullopt : secondsInApplication(launch);
    StudyRequest request{
        .launchFolder = ledger_.launchFolder(launch.folder),
        .kernelFile = file,
        .options = assembleProgram(ledger_, tally.program, program),
        .application = application_,
        .origin = fmt::format("Launch {} of {} in the application{}.", launch.number,
                              tally.launches, isUnfinished ? ". It did not finish" : ""),
        .share = kernel.share,
        .finished = launch.stage == SavedLaunch::Stage::Finished,
        .mayLaunch = !isUnfinished};
    const std::uint64_t othersBytes = bytesUnder(folder_.work()) - bytesUnder(request.launchFolder);
    request.mostBytes = ledger_.maxBytes - std::min(ledger_.maxBytes, othersBytes);
    const StudyAnswer answer = study(request);
    if (answer.skipCode >= 0) throw Skipped(static_cast<SkipCode>(answer.skipCode), answer.reason);
    if (!isUnfinished) {
      kernel.replaySeconds = replaySeconds(file, answer.device);
      if (!answer.isCpu) tryColdCache(file, answer.device, kernel);
    }
    std::ranges::copy(answer.notes, std::back_inserter(kernel.notes));
  } catch (...) {
    kernel.replaySeconds.reset();
    fs::remove(file);
    fs::remove_all(program);
    throw;
  }
  kernel.file = file.filename();
  kernel.launch = launch.number;
  names_.insert(lowerCase(name));
}

StudyAnswer Extraction::study(const StudyRequest& request) const {
  constexpr int kMostAttempts = 8;
  const fs::path folder = request.launchFolder;
  replaceFile(
      folder / kStudyRequestFile,
      nlohmann::json(request).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    const ProcessEnd end = supervision_.run(quietly({"study", folder}, "/dev/null"));
    if (end.exitCode == static_cast<int>(ExitCode::BadInput)) {
      throw std::system_error(ENOSPC, std::generic_category());
    }
    if (fs::exists(folder / kStudyAnswerFile)) {
      return nlohmann::json::parse(readBytes(folder / kStudyAnswerFile));
    }
  }
  throw Skipped(SkipCode::NoReplay, "its replay crashed or hung");
}

// Just as the user will run the file.
double Extraction::replaySeconds(const fs::path& file, const std::string& device) const {
  const TemporaryFolder folder;
  const fs::path out = folder.path() / "result.json";
  const fs::path log = folder.path() / "log";
  const ProcessEnd end = supervision_.run(
      quietly({"--kernels=" + file.string(), "--device=" + device, "--benchmark_filter=^user_",
               "--timeout=600", "--benchmark_repetitions=3", "--benchmark_min_time=3x",
               "--benchmark_out_format=json", "--benchmark_out=" + out.string()},
              log));
  const Result result = fs::exists(out) ? readResult(out) : Result();
  if (end.exitCode == 0 && result.rows.size() == 1) return 1e-9 * result.rows.front().realTime;
  constexpr std::size_t kMostBytes = 400;
  const std::string cause = result.omitted.empty() ? readBytes(log) : result.omitted.front().reason;
  throw Skipped(SkipCode::NotVerified,
                "its file doesn't verify: " + printable(trimmed(cause.substr(0, kMostBytes))));
}

// A replay finds its data in the device's caches, where the application may have had other data.
void Extraction::tryColdCache(const fs::path& file, const std::string& device,
                              CapturedKernel& kernel) const {
  if (kernel.keepsItsTime() || !(kernel.replaySeconds < kernel.launchSeconds)) return;
  const std::string warm = readBytes(file);
  replaceFile(file, std::string(warm).insert(warm.find("\nargs = ["), "\ncache = \"cold\""));
  const auto distance = [&](double seconds) { return std::abs(seconds - *kernel.launchSeconds); };
  try {
    const double cold = replaySeconds(file, device);
    if (distance(cold) < distance(*kernel.replaySeconds)) {
      kernel.replaySeconds = cold;
      return;
    }
  } catch (const Skipped&) {
    // The device has no memory to spare for emptying its caches.
  }
  replaceFile(file, warm);
}

}  // namespace clgauge
