#include "lockstep/turn_worker.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "device/selection.hpp"
#include "measure/google_benchmark.hpp"
#include "results/peak_excess.hpp"
#include "results/result_reader.hpp"
#include "supervisor/run_context.hpp"
#include "system/supervision.hpp"

namespace clgauge {

TurnWorker::TurnWorker(const SetUp& setUp, bool forceHostClock) : setUp_(setUp) {
  try {
    open(forceHostClock);
  } catch (const Interrupted&) {
    throw;
  } catch (const NotAWorker&) {
    throw NoTurns(fmt::format("the program of set-up {} cannot take turns", setUp.name));
  } catch (const std::runtime_error& error) {
    const std::string_view cause = error.what();
    throw NoTurns(fmt::format("set-up {} could not open its device for turns ({})", setUp.name,
                              cause.substr(0, cause.find(". "))));
  }
}

void TurnWorker::open(bool forceHostClock) {
  const RunRequest& request = setUp_.request;
  WorkerSpec spec = request.worker;
  spec.errors = scratch_.path() / "errors";
  // A worker that is killed can't remove its own temporary files.
  spec.environment.emplace("TMPDIR", scratch_.path());
  steadyPocl(spec);
  drivers_ = loadDrivers(spec);
  const auto environment = spec.wholeEnvironment();
  device_ = selectDevice(drivers_.devices(), request.devices, launcherRank(environment)).facts;

  context_ = runContext(device_, environment);
  const Json host = hostContext();
  for (const char* key : {"date", "host_name"}) context_[key] = host.value(key, "");
  context_["statistic"] = request.settings.statistic == Statistic::Fastest ? "fastest" : "mean";
  Settings settings = request.settings;
  settings.statistic = Statistic::Fastest;  // which sizes launches as short as turns need them
  if (forceHostClock) settings.timer = TimerChoice::Host;
  const auto learn = [&](const Message& question) {
    const Context facts =
        drivers_.worker->ask(question, [this](const Message& notice) { onNotice(notice); });
    for (const auto& [key, value] : facts) context_[key] = value;
  };
  learn({{"request", "open"}, {"device", device_}, {"settings", settings}});
  learn({{"request", "identify"}});
  for (const auto& [key, value] : request.userContext) {
    context_[context_.contains(key) ? "user_" + key : key] = value;
  }
}

void TurnWorker::onNotice(const Message& notice) {
  if (notice.at("notice") != "warning") return;
  std::string& warnings = context_["warnings"];
  const std::string text = notice.at("text");
  warnings += (warnings.empty() ? "" : " | ") + printable(text);
  if (notice.get<Warning>().code == WarningCode::DeviceInUse)
    warnings += " (the other set-up may be one of them)";
}

Message TurnWorker::ask(const Message& request) {
  Message answer;
  try {
    answer = drivers_.worker->ask(request, [this](const Message& notice) { onNotice(notice); });
  } catch (const WorkerLost& lost) {
    throw RowOmitted(setUp_, {row_, OmissionStatus::Failed, lost.what(), lost.code});
  }
  if (answer.contains("omission")) throw RowOmitted(setUp_, answer.at("omission"));
  if (answer.contains("no_turns")) throw NoTurns(answer.at("no_turns").get<std::string>());
  return answer;
}

Sizing TurnWorker::size(const std::string& row) {
  row_ = row;
  return ask({{"request", "size"}, {"row", row}});
}

bool TurnWorker::touch(const std::string& row, std::uint64_t bufferBytes, std::uint64_t offset,
                       std::uint64_t bytes) {
  row_ = row;
  return ask({{"request", "touch"},
              {"row", row},
              {"buffer_bytes", bufferBytes},
              {"offset", offset},
              {"bytes", bytes}})
      .at("touched");
}

void TurnWorker::prepare(const std::string& row, const Launch& launch) {
  row_ = row;
  ask({{"request", "prepare"}, {"row", row}, {"launch", launch}});
}

double TurnWorker::launch() { return ask({{"request", "launch"}}).at("seconds"); }

Row TurnWorker::release() {
  const std::string document = ask({{"request", "release"}}).at("document");
  Result result = parseResult(document, "the result of set-up " + setUp_.name);
  if (result.rows.empty()) {
    throw RowOmitted(setUp_, {row_, OmissionStatus::Failed, "its figure is not a finite number"});
  }
  Row& row = result.rows.front();
  if (const auto excess = holdAgainstPeak(row); excess && excess->fails) {
    throw RowOmitted(setUp_,
                     {row_, OmissionStatus::Failed, "impossible figure: " + excess->message});
  }
  return std::move(row);
}

}  // namespace clgauge
