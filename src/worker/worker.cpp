#include "worker/worker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.hpp"
#include "device/driver_advice.hpp"
#include "device/driver_library.hpp"
#include "device/installed_drivers.hpp"
#include "device/kernel_files.hpp"
#include "measure/device_run.hpp"
#include "system/channel.hpp"
#include "system/driver_side_effects.hpp"
#include "system/numa.hpp"
#include "system/process.hpp"
#include "worker/properties.hpp"
#include "worker/protocol.hpp"
#include "worker/turns.hpp"

namespace clgauge {
namespace {

class Worker {
 public:
  explicit Worker(Channel& channel) : channel_(channel) {}

  Message serve(const Message& request) {
    const std::string name = request.at("request");
    if (name == "hello") return kProtocolVersion;
    if (name == "bind") return bind(request.at("pci_address"));
    if (name == "list") return list();
    if (name == "properties") return listProperties(platforms_, request);
    if (name == "open") return open(request.at("device"), request.at("settings"));
    if (name == "identify") return identify();
    if (name == "build_ahead") return buildAhead(request.at("rows"));
    if (name == "measure") return measure(request.at("rows"), request.at("interleave"));
    if (name == "dump_code") return dumpCode(request.at("row"), request.at("code"));
    if (name == "finish") return finish();
    return turns_.value().serve(request);
  }

 private:
  void notify(const char* name, Message notice) const {
    notice["notice"] = name;
    channel_.send(lineOf(notice));
  }

  // Before a driver starts its threads, which then inherit this.
  static Message bind(const std::string& pciAddress) {
    narrowToCpus(cpusNearCard(pciAddress));
    return {};
  }

  Message list() {
    platforms_ = discoverPlatforms();
    undoDriverSideEffects();
    Message answer = {{"platforms", platforms_}, {"warnings", Message::array()}};
    for (const Platform& platform : platforms_)
      answer["libraries"].push_back(driverLibraryOf(platform));
    if (devicesOf(platforms_).empty()) answer["why_no_device"] = whyNoDevice(platforms_);
    if (!platforms_.empty() && platforms_.size() < installedDrivers(ownEnvironment()).size()) {
      answer["warnings"] = unloadableDrivers();
    }
    return answer;
  }

  // A card that has dropped off the bus leaves its place in the list to the next one.
  Message open(const DeviceFacts& wanted, const Settings& settings) {
    registerUserKernels(settings.kernels);
    for (const Device& device : devicesOf(platforms_)) {
      const DeviceFacts& facts = device.facts;
      if (std::tie(facts.platformName, facts.name, facts.uuid, facts.pciAddress) !=
          std::tie(wanted.platformName, wanted.name, wanted.uuid, wanted.pciAddress))
        continue;
      const bool hasIdentity = !facts.uuid.empty() && !facts.isCpu();
      if (facts.selector() != wanted.selector() && !hasIdentity) continue;
      run_.emplace(device, settings,
                   [this](const Warning& warning) { notify("warning", warning); });
      turns_.emplace(*run_);
      platform_ = &platforms_.at(facts.platformIndex);
      return run_->context();
    }
    throw NoDeviceError(
        fmt::format("{} is gone: {} no longer lists it", wanted.name, wanted.platformName));
  }

  // The supervisor may be of another build, and never sees the driver.
  Message identify() const {
    Context context = {{"clgauge_version", std::string(programVersion())},
                       {"kernel_hash", std::string(kernelHash())},
                       {"compiler_options", kCompilerOptions},
                       {"driver_library", printable(driverLibraryOf(*platform_))},
                       {"driver_build_id", driverBuildIdOf(*platform_)}};
    std::erase_if(context, [](const auto& entry) { return entry.second.empty(); });
    return context;
  }

  Message buildAhead(const std::vector<std::string>& names) {
    std::vector<SelectedRow> rows;
    rows.reserve(names.size());
    for (const std::string& name : names) rows.push_back(findRow(catalogue(), name));
    run_.value().measurer().buildAhead(std::move(rows), [this](const auto& underWay) {
      notify("building_ahead", {{"rows", underWay}});
    });
    return {};
  }

  Message measure(const std::vector<std::string>& names, bool interleave) {
    // Entries travel as text, which keeps the order of their keys.
    const RowListener listener = {.began =
                                      [&](const RowState& row) {
                                        notify("began", {{"row", row.name.full()}});
                                      },
                                  .windowEnded =
                                      [&](const Json& entry) {
                                        notify("window", {{"entry", entry.dump()}});
                                      },
                                  .ended =
                                      [&](const RowState& row, const Json& entries) {
                                        Message notice = {{"row", row.name.full()},
                                                          {"entries", entries.dump()},
                                                          {"context", run_->context()}};
                                        if (row.omission) notice["omission"] = *row.omission;
                                        if (row.plan) notice["launch"] = row.plan->launch;
                                        notify("ended", std::move(notice));
                                      }};
    // The rows stay, because the device's monitor knows them by their addresses.
    std::vector<RowState>& rows = rows_.emplace_back();
    for (const std::string& name : names) rows.push_back({findRow(catalogue(), name)});
    const auto takesWindows = [](const RowState& row) { return row.metric->windowSeconds > 0; };
    if (interleave && std::none_of(rows.begin(), rows.end(), takesWindows)) {
      run_.value().measureInterleaved(rows, listener);
    } else {
      for (RowState& row : rows) run_.value().measure(row, listener);
    }
    return {{"context_lost", run_->measurer().contextLost()}};
  }

  Message dumpCode(const std::string& row, const CodeRequest& request) {
    run_.value().measurer().dumpCode(findRow(catalogue(), row), request);
    return Message::object();
  }

  Message finish() {
    run_.value().finish();
    return run_->context();
  }

  Channel& channel_;
  std::vector<Platform> platforms_;
  const Platform* platform_ = nullptr;  // of the open device
  std::vector<std::vector<RowState>> rows_;
  std::optional<DeviceRun> run_;
  std::optional<TurnServer> turns_;
};

Message failure(const std::exception& error, ExitCode code) {
  return {{"error", describe(error)}, {"exit_code", code}};
}

Message reply(Worker& worker, const std::string& request) try {
  return {{"answer", worker.serve(Message::parse(request))}};
} catch (const InputError& error) {
  return failure(error, ExitCode::BadInput);
} catch (const NoDeviceError& error) {
  return failure(error, ExitCode::NoDevice);
} catch (const std::exception& error) {
  return failure(error, ExitCode::Failed);
}

}  // namespace

ExitCode serveSupervisor(int channel, int callMonitor) {
  // Under a debugger or a profiler, that is the parent, and it dies with the supervisor in turn.
  dieWithParent();
  DriverCall::showIn(callMonitor);
  Channel supervisor(channel);
  Worker worker(supervisor);
  while (const auto request = supervisor.awaitLine()) {
    supervisor.send(lineOf(reply(worker, *request)));
  }
  return ExitCode::Done;
}

}  // namespace clgauge
