#include "supervisor/run.hpp"

#include <fmt/format.h>

#include <future>
#include <list>

#include "analysis/verdict/run_verdict.hpp"
#include "measure/google_benchmark.hpp"
#include "render/run_summary.hpp"
#include "supervisor/device_runner.hpp"
#include "supervisor/result_file_name.hpp"
#include "supervisor/run_context.hpp"
#include "system/supervision.hpp"

namespace clgauge {
namespace {

using EarlierFiles = std::vector<ResultFileName::EarlierFile>;

// An earlier run's pass must not stand for a run that never reached its device.
void writeUnfinished(const RunRequest& request, const ResultFileName::EarlierFile& file,
                     const std::string& reason) {
  if (file.path.empty() || isStream(file.path)) return;
  OutputGuard guard = request.guard;
  guard.claim(file.path, OutputKind::Result);
  ResultDocument document(hostContext());
  document.result.context = unfinishedContext(file.device);
  addWarning(document.result, {WarningCode::EndedEarly, reason});
  Outputs({.file = file.path, .fileFormat = request.outputs.fileFormat}, document).save();
}

// The files that are left to stand for the devices which a failed run should have measured.
void leaveUnfinished(const RunRequest& request, const ResultFileName& name, EarlierFiles files,
                     const std::string& reason) {
  if (files.empty()) files.push_back({name.ofNoDevice()});
  try {
    for (const auto& file : files) writeUnfinished(request, file, reason);
  } catch (const InputError&) {
    // The first cause is the one to report.
  }
}

std::vector<Device> chooseDevices(const RunRequest& request, const std::vector<Device>& all,
                                  const ResultFileName& name) {
  const auto devices = selectDevices(all, request.devices, launcherRank(ownEnvironment()));
  if (request.needsAccelerator && !devices.front().facts.isGpuOrAccelerator()) {
    throw NoDeviceError(
        fmt::format("found no GPU or accelerator, only {}. To use it all the same, add --device={}",
                    devices.front().facts.name, devices.front().facts.selector()));
  }
  if (devices.size() == 1) return devices;
  if (!request.outputs.file.empty() && !name.namesTheDevice()) {
    throw InputError(
        fmt::format("--device={} means {} devices, each with its own result file: put %d in "
                    "--benchmark_out, as in %h-%d.json",
                    request.devices, devices.size()));
  }
  if (request.outputs.format != Format::Console) {
    throw InputError(
        "standard output can hold the JSON or CSV of only one device; for several, use "
        "--benchmark_out=%h-%d.json");
  }
  return devices;
}

// Of two devices' exit codes: a failure outranks a lack of an answer, though its number is lower.
ExitCode worseOf(ExitCode one, ExitCode other) {
  const auto rank = [](ExitCode code) {
    return code == ExitCode::NoAnswer ? 0.5 : static_cast<int>(code);
  };
  return rank(one) < rank(other) ? other : one;
}

RunRequest partOfDevice(RunRequest request, const DeviceFacts& device, bool oneOfSeveral) {
  if (!oneOfSeveral) return request;
  request.outputs.device = device.selector();
  std::string& dumps = request.settings.dumpFolder;
  if (!dumps.empty()) dumps += fmt::format("/{}_{}", device.platformIndex, device.deviceIndex);
  return request;
}

// One device's trouble is told, and costs the others nothing.
ExitCode runOneOfSeveral(DeviceRunner& device, SharedHost& host) {
  ExitCode code = ExitCode::Failed;
  try {
    device.run(nullptr, host);
    code = verdictOfRun(device.result()).exitCode();
  } catch (const Interrupted&) {
    // The signal ends the process once every device has written its outputs.
  } catch (const std::exception& error) {
    device.tell(error.what());
    if (dynamic_cast<const InputError*>(&error) != nullptr) code = ExitCode::BadInput;
  }
  host.together.arrive_and_drop();
  return code;
}

}  // namespace

RunOutcome runRows(RunRequest request) {
  const ResultFileName name(request.outputs.file, launcherRank(ownEnvironment()));
  if (!name.namesTheDevice()) request.guard.claim(name.ofNoDevice(), OutputKind::Result);
  const Supervision supervision;
  const EarlierFiles earlier = name.earlierFilesFor(request.devices);
  // With no selector to be wrong, not even SIGKILL need leave the earlier file.
  if (request.devices.empty() && !name.namesTheDevice()) {
    leaveUnfinished(request, name, earlier, "the run ended while the drivers were loading");
  }

  Drivers drivers;
  std::vector<Device> devices;
  try {
    if (!mayChooseSeveral(request.devices)) steadyPocl(request.worker);
    drivers = loadDrivers(request.worker);
    devices = chooseDevices(request, drivers.devices(), name);
  } catch (const NoSuchDevice& error) {
    for (const std::string& warning : drivers.warnings) printMessage("warning: " + warning);
    if (!earlier.empty() || !drivers.broken.empty())
      leaveUnfinished(request, name, earlier, error.what());
    throw;
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& error) {
    leaveUnfinished(request, name, earlier, error.what());
    throw;
  }

  for (const Device& device : devices)
    request.guard.claim(name.of(device.facts), OutputKind::Result);
  name.removeFileOfNoDevice(request.guard);
  RunOutcome outcome;
  std::list<DeviceRunner> runners;
  for (const Device& device : devices) {
    RunRequest part = partOfDevice(request, device.facts, devices.size() > 1);
    part.outputs.file = name.of(device.facts);
    if (!part.outputs.file.empty()) outcome.files.push_back(part.outputs.file);
    runners.emplace_back(std::move(part), drivers, device.facts);
  }
  for (const auto& file : earlier) {
    const auto listed = drivers.devices();
    const bool stillThere = std::any_of(listed.begin(), listed.end(), [&](const Device& device) {
      return name.of(device.facts) == file.path;
    });
    if (stillThere) continue;
    printMessage(fmt::format("warning: {}, which {} was measured on, is gone", file.device.name,
                             file.path.string()));
    leaveUnfinished(request, name, {file}, file.device.name + " is gone");
    outcome.files.push_back(file.path);
  }

  SharedHost host(devices.size());
  if (devices.size() == 1) {
    runners.front().run(std::move(drivers.worker), host);
    outcome.exitCode = verdictOfRun(runners.front().result()).exitCode();
    return outcome;
  }
  drivers.worker.reset();
  std::vector<std::future<ExitCode>> running;
  for (DeviceRunner& device : runners) {
    running.push_back(
        std::async(std::launch::async, runOneOfSeveral, std::ref(device), std::ref(host)));
  }
  for (auto& code : running) outcome.exitCode = worseOf(outcome.exitCode, code.get());
  std::vector<const Result*> results;
  for (const DeviceRunner& device : runners) results.push_back(&device.result());
  // Each device has already told of a standard output that can't be written.
  if (!request.outputs.silent) {
    tryWriteAll(kStandardOutput, devicesSummary(results, request.outputs.style));
  }
  return outcome;
}

}  // namespace clgauge
