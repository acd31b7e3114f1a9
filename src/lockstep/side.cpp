#include "lockstep/side.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "common/text_file.hpp"
#include "device/installed_drivers.hpp"
#include "device/selection.hpp"
#include "system/supervision.hpp"

namespace clgauge {
namespace {

RowNames linesIn(const std::filesystem::path& file) {
  RowNames lines = split(readTextFile(file, kGiB), '\n');
  std::erase(lines, "");
  return lines;
}

}  // namespace

Side::Side(SideRequest request) : request_(std::move(request)) {
  request_.run.settings.dumpsCodeLater = true;
  const auto ofSide = [&](const std::exception& error) {
    return fmt::format("side {}: {}", name(), error.what());
  };
  try {
    listRows();
    loadDriver();
  } catch (const NoDeviceError& error) {
    throw NoDeviceError(ofSide(error));
  } catch (const NotAWorker& error) {
    throw InputError(
        ofSide(error) +
        ". --program takes a build of clgauge 0.2.0 or later. With an older one, save "
        "each side's results with --benchmark_out, and give them to the compare command");
  } catch (const InputError& error) {
    throw InputError(ofSide(error));
  } catch (const std::system_error& error) {
    throw InputError(ofSide(error));
  }
}

void Side::listRows() {
  const RunRequest& run = request_.run;
  ProcessSpec spec{.words = {run.worker.program, "--benchmark_list_tests",
                             "--benchmark_filter=" + request_.filter},
                   .environment = run.worker.environment,
                   .output = scratch_.path() / "rows",
                   .errors = scratch_.path() / "errors"};
  for (const std::string& path : run.settings.kernels.paths)
    spec.words.push_back("--kernels=" + path);
  const ProcessEnd end = Supervision::run(spec);
  // Such as that a part of the filter matches no row.
  for (const std::string& line : linesIn(spec.errors))
    tryWriteAll(kStandardErrors, printable(line) + '\n');
  if (end.exitCode != 0) throw InputError(run.worker.program + " did not list the rows");
  rows_ = linesIn(spec.output);
}

void Side::loadDriver() {
  WorkerSpec& recorded = request_.run.worker;
  steadyPocl(recorded);
  namedDrivers_ = namedDrivers(recorded);
  // What the side names replaces all that the environment does, and its result should say so.
  if (!namedDrivers_.empty())
    recorded.environment.insert({{"OCL_ICD_VENDORS", ""}, {"OCL_ICD_FILENAMES", ""}});

  WorkerSpec spec = recorded;
  spec.errors = scratch_.path() / "errors";
  // A worker that is killed can't remove its own temporary files.
  spec.environment.emplace("TMPDIR", scratch_.path());
  // Drivers file compiled kernels under keys that leave some of their settings out.
  const std::filesystem::path cache = scratch_.path() / "kernels";
  create_directory(cache);
  for (const auto& [name, value] : kernelCacheSettings(cache)) spec.environment[name] = value;

  drivers_ = namedDrivers_.empty() ? loadDrivers(spec) : loadNamedDrivers(spec);
  drivers_.worker.reset();
  device_ =
      selectDevice(drivers_.devices(), request_.run.devices, launcherRank(spec.wholeEnvironment()))
          .facts;
  library_ = drivers_.libraries.at(device_.platformIndex);
}

void Side::requireOwnDriver(const Side& other) const {
  if (namedDrivers_ == other.namedDrivers_) {
    if (request_.run.devices != other.request_.run.devices ||
        device_.platformName == other.device_.platformName)
      return;
    throw InputError(fmt::format(
        "side {} would measure {} and side {} {}, though neither asks for another driver or "
        "device. "
        "One side's driver may not load. If this is meant, give each side its own --device",
        name(), device_.platformName, other.name(), other.device_.platformName));
  }
  if (library_.empty() || library_ != other.library_) return;
  throw InputError(fmt::format(
      "sides {} and {} name different drivers, but {} serves both. A vendor file should give its "
      "library's whole path. To use one driver on both sides, name it in the same way",
      name(), other.name(), library_));
}

void Side::beginRound(RowNames rows) {
  if (session_) {
    for (const auto& [row, launch] : session_->launches()) earlierLaunches_[row] = launch;
  }
  const auto tell = [this](const Omission& omission) {
    omitted_[omission.name] = omission.code;
    if (omission.status != OmissionStatus::Failed) return;
    printMessage(
        fmt::format("{} failed on side {}: {}", briefName(omission.name), name(), omission.reason));
  };
  session_ = std::make_unique<Session>(request_.run, drivers_.spec, device_, std::move(rows),
                                       Session::Listener{.omitted = tell});
  for (const std::string& warning : drivers_.warnings)
    session_->warn({WarningCode::BrokenDriver, warning});
}

std::unique_ptr<Session> Side::sessionAside() const {
  auto session =
      std::make_unique<Session>(request_.run, drivers_.spec, device_, rows_, Session::Listener{});
  // The outputs that the sides shared may be gone with their rounds.
  Settings settings = request_.run.settings;
  settings.kernels.saveOutputsIn.clear();
  settings.kernels.matchOutputsIn.clear();
  session->openWith(settings, false);
  return session;
}

std::optional<Launch> Side::launchOf(const std::string& row) const {
  if (!session_ || omitted_.contains(row)) return std::nullopt;
  for (const auto* launches : {&session_->launches(), &earlierLaunches_}) {
    if (launches->contains(row)) return launches->at(row);
  }
  return std::nullopt;
}

bool Side::gaveWrongResult(const std::string& row) const {
  return omitted_.contains(row) && omitted_.at(row) == ReasonCode::WrongResult;
}

}  // namespace clgauge
