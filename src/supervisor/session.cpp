#include "supervisor/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "measure/google_benchmark.hpp"
#include "metric/headlines.hpp"
#include "results/entries.hpp"
#include "results/peak_excess.hpp"
#include "results/row_name.hpp"
#include "supervisor/run_context.hpp"
#include "system/supervision.hpp"

namespace clgauge {
namespace {

// One broken kernel can take a metric's rows in a row, so it takes more than those to give up on a
// device. A hang counts for more, because each costs a whole --timeout.
constexpr int kMostSetbacks = 12;
constexpr int kSetbacksOfAHang = 3;

}  // namespace

Session::Session(const RunRequest& request, const WorkerSpec& workers, DeviceFacts device,
                 RowNames rows, Listener listener)
    : request_(request),
      workers_(workers),
      device_(std::move(device)),
      listener_(std::move(listener)),
      document_(hostContext()) {
  const std::filesystem::path dumps = request.settings.dumpFolder;
  if (!dumps.empty()) {
    std::set<std::string> metrics;
    for (const std::string& row : rows) metrics.insert(RowName::parse(row).metric);
    for (const std::string& metric : metrics) request.guard.requireEarlierDump(dumps / metric);
  }
  document_.result.context = runContext(device_, request.worker.wholeEnvironment());
  document_.result.requested = std::move(rows);
  note("timer", request.settings.timer == TimerChoice::Host ? "host" : "event");
  note("statistic", request.settings.statistic == Statistic::Fastest ? "fastest" : "mean");
}

RowNames Session::rowsLeft() const {
  RowNames rows = result().requested.value_or(RowNames());
  std::erase_if(rows, [&](const std::string& row) { return isDone(row); });
  return rows;
}

// A new worker meets the same things again.
void Session::warn(const Warning& warning) {
  if (besideAnother_ && warning.code == WarningCode::DeviceInUse) return;
  if (addWarning(document_.result, warning)) listener_.warned(warning);
}

void Session::note(const std::string& key, const std::string& value) {
  document_.result.context[key] = value;
}

void Session::addContext(const Context& context) {
  for (const auto& [key, value] : context) note(key, value);
  const auto isByHost = [](const Row& row) { return row.timer == "host"; };
  if (std::any_of(result().rows.begin(), result().rows.end(), isByHost)) note("timer", "host");
}

// Once the first worker has said which keys are taken.
void Session::addUserContext() {
  if (std::exchange(wasOpened_, true)) return;
  for (const auto& [key, value] : request_.userContext) {
    const bool taken =
        result().context.contains(key) || hostContext().contains(key) || key == "warnings";
    if (taken)
      warn({WarningCode::KeyTaken,
            fmt::format("the context key {0} is taken; yours is user_{0}", key)});
    note(taken ? "user_" + key : key, value);
  }
}

Message Session::send(const Message& request) {
  return worker_->ask(request, [this](const Message& notice) { onNotice(notice); });
}

void Session::onNotice(const Message& notice) {
  const std::string kind = notice.at("notice");
  if (kind == "warning") warn(notice);
  if (kind == "window") windows_.push_back(Json::parse(notice.at("entry").get<std::string>()));
  if (kind == "building_ahead") rowsBuiltAhead_ = notice.value("rows", RowNames());
  if (kind == "began") {
    currentRow_ = notice.at("row");
    windows_.clear();
  }
  if (kind != "ended") return;
  addContext(notice.at("context"));
  if (notice.contains("launch")) launches_[notice.at("row")] = notice.at("launch");
  if (notice.contains("omission")) return omit(notice.at("omission"));
  add(notice.at("row"), Json::parse(notice.at("entries").get<std::string>()));
  setbacks_ = 0;
}

void Session::start(const Settings& settings) {
  if (!worker_) {
    worker_ = std::make_unique<WorkerProcess>(workers_);
    if (request_.outputs.isOneOfSeveral())
      send({{"request", "bind"}, {"pci_address", device_.pciAddress}});
    send({{"request", "list"}});
  }
  const Context opened = send({{"request", "open"}, {"device", device_}, {"settings", settings}});
  usesEvents_ = opened.at("timer") == "event";
  addContext(opened);
  addContext(send({{"request", "identify"}}));
  addUserContext();
}

void Session::openWith(const Settings& settings, bool besideAnother) {
  endWorker();
  besideAnother_ = besideAnother;
  start(settings);
}

void Session::open(std::unique_ptr<WorkerProcess> loaded) {
  worker_ = std::move(loaded);
  besideAnother_ = false;
  try {
    start(request_.settings);
    if (buildsAhead_ && !request_.settings.interleave && rowsLeft().size() > 1) {
      send({{"request", "build_ahead"}, {"rows", rowsLeft()}});
    }
  } catch (const Interrupted&) {
    throw;
  } catch (const WorkerLost& lost) {
    giveUp(fmt::format("while {} was starting, {}", device_.platformName, lost.what()));
    addUserContext();
  } catch (const std::runtime_error& error) {
    if (!wasOpened_) throw;
    giveUp(fmt::format("a new worker could not use it: {}", error.what()));
  }
}

void Session::add(const std::string& name, Json entries) {
  std::optional<Row> row = rowOfEntries(entries);
  const auto reject = [&](const std::string& reason) {
    omit({name, OmissionStatus::Failed, reason, ReasonCode::ImpossibleFigure});
  };
  if (!row) return reject("its figure is not a finite number");
  if (request_.spec) {
    const auto cycles = cyclesPerSecondOf({.context = result().context, .rows = {*row}}, name);
    if (auto peak = request_.spec->peakFor(RowName::parse(name), device_.name, row->unit, cycles,
                                           device_.isCpu()))
      row->peak = std::move(peak);
  }
  const auto excess = holdAgainstPeak(*row);
  if (excess && excess->fails) return reject("impossible figure: " + excess->message);
  if (excess)
    warn({WarningCode::AbovePeak, fmt::format("{} is {}", briefName(name), excess->message)});
  if (row->timer == "host") note("timer", "host");
  done_.insert(name);
  windows_.clear();
  document_.add(std::move(*row), std::move(entries));
  summarize(catalogue(), document_.result);
  listener_.measured(result().rows.back());
}

void Session::omit(Omission omission) {
  if (!done_.insert(omission.name).second) return;
  if (!windows_.empty()) omission.reason += fmt::format(", after {} good windows", windows_.size());
  windows_.clear();
  document_.result.omitted.push_back(omission);
  summarize(catalogue(), document_.result);
  listener_.omitted(omission);
}

void Session::again(const std::string& row) {
  const auto isIt = [&](const Row& each) { return each.name == row; };
  if (!gaveUp_ && std::erase_if(document_.result.rows, isIt) > 0) done_.erase(row);
}

void Session::withdraw(const std::string& row) {
  auto& requested = document_.result.requested;
  if (requested && !isDone(row)) std::erase(*requested, row);
}

void Session::giveUp(const std::string& reason) {
  gaveUp_ = true;
  endWorker();
  warn({WarningCode::EndedEarly, fmt::format("giving up on {}: {}", device_.name, reason)});
  for (const std::string& row : rowsLeft()) {
    done_.insert(row);
    document_.result.omitted.push_back(
        {row, OmissionStatus::Failed, "not tried, since " + reason, ReasonCode::NotTried});
  }
}

void Session::loseWorker(const WorkerLost& lost) {
  endWorker();
  buildsAhead_ = false;
  const std::string victim = currentRow_;
  // The compiler may have died on a later row's program. If that row costs a worker when it is
  // measured out of turn, the current row is tried again.
  for (const std::string& suspect : std::exchange(rowsBuiltAhead_, {})) {
    if (suspect == victim || isDone(suspect)) continue;
    measure({suspect});
    if (!worker_) return;
  }
  omit({victim, OmissionStatus::Failed, lost.what(), lost.code});
  setbacks_ += lost.code == ReasonCode::Hung ? kSetbacksOfAHang : 1;
  if (setbacks_ >= kMostSetbacks && !rowsLeft().empty()) {
    giveUp(fmt::format("its workers keep dying; the last time, {}", lost.what()));
  }
}

void Session::measure(const RowNames& rows) {
  currentRow_ = rows.front();
  if (!worker_) open();
  if (!worker_) return;
  try {
    const Message answer =
        send({{"request", "measure"}, {"rows", rows}, {"interleave", rows.size() > 1}});
    if (answer.at("context_lost")) loseWorker({ReasonCode::Other, "the driver lost the context"});
  } catch (const WorkerLost& lost) {
    loseWorker(lost);
  }
}

Message Session::ask(const std::string& row, Message request) {
  request["row"] = currentRow_ = row;
  if (request.contains("launch")) launches_[row] = request.at("launch");
  try {
    Message answer = send(request);
    if (!answer.contains("omission")) return answer;
    omit(answer.at("omission"));
  } catch (const WorkerLost& lost) {
    omit({row, OmissionStatus::Failed, lost.what(), lost.code});
  }
  throw RowOmitted();
}

void Session::finish() {
  try {
    if (worker_) addContext(send({{"request", "finish"}}));
  } catch (const WorkerLost& lost) {
    warn({WarningCode::BrokenDriver, fmt::format("after the last row, {}", lost.what())});
    endWorker();
  }
  document_.result.complete = !gaveUp_;
}

void Session::unload() {
  if (const auto trouble = worker_ ? worker_->close() : std::nullopt) {
    warn({WarningCode::BrokenDriver, *trouble + "; the results stand"});
  }
  endWorker();
}

void Session::endEarly(const std::string& reason) {
  endWorker();
  if (!windows_.empty()) add(currentRow_, windows_);
  addWarning(document_.result, {WarningCode::EndedEarly, reason});
}

}  // namespace clgauge
