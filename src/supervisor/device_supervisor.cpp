#include "supervisor/device_supervisor.hpp"

#include <fmt/ranges.h>

#include "common/text.hpp"
#include "measure/google_benchmark.hpp"
#include "metric/headlines.hpp"
#include "results/peak_excess.hpp"
#include "results/result_reader.hpp"
#include "results/result_writer.hpp"
#include "supervisor/run_context.hpp"
#include "system/supervision.hpp"

namespace clgauge {
namespace {

// One broken kernel can take a metric's rows in a row, so it takes more than those to give up on a
// device. A hang counts for more, because each costs a whole --timeout.
constexpr int kMostSetbacks = 12;
constexpr int kSetbacksOfAHang = 3;

std::size_t longestName(const std::vector<SelectedRow>& rows) {
  std::size_t longest = 0;
  for (const SelectedRow& row : rows) longest = std::max(longest, row.name.brief().size());
  return longest;
}

bool dependsOnTheHost(const SelectedRow& row, const DeviceFacts& device) {
  return device.sharesHostMemory || row.metric->family == Family::Transfers;
}

}  // namespace

DeviceSupervisor::DeviceSupervisor(const RunRequest& request, const Drivers& drivers,
                                   DeviceFacts device, OutputSettings outputs)
    : request_(request),
      drivers_(drivers),
      device_(std::move(device)),
      document_(longestName(request.rows)),
      outputs_(std::move(outputs), document_, longestName(request.rows)),
      progress_(request.rows, request.settings) {
  result().context = runContext(device_, request.worker.wholeEnvironment());
  result().context["timer"] = request.settings.timer == TimerChoice::Host ? "host" : "event";
  result().context["statistic"] =
      request.settings.statistic == Statistic::Fastest ? "fastest" : "mean";
  if (!drivers.broken.empty()) result().context["broken_drivers"] = drivers.broken;
  for (const std::string& warning : drivers.warnings) warn({WarningCode::BrokenDriver, warning});
  result().requested = namesLeftOf(request.rows);
  outputs_.save();
}

// A new worker meets the same things again.
void DeviceSupervisor::warn(const Warning& warning) {
  if (addWarning(result(), warning)) outputs_.warn("warning: " + warning.text);
}

void DeviceSupervisor::addContext(const Context& context) {
  const bool anyByHost = result().fact("timer") == "host";
  for (const auto& [key, value] : context) result().context[key] = value;
  if (anyByHost) result().context["timer"] = "host";
}

void DeviceSupervisor::addUserContext() {
  for (const auto& [key, value] : request_.userContext) {
    const bool taken =
        result().context.contains(key) || hostContext().contains(key) || key == "warnings";
    if (taken)
      warn({WarningCode::KeyTaken,
            fmt::format("the context key {0} is taken; yours is user_{0}", key)});
    result().context[taken ? "user_" + key : key] = value;
  }
}

void DeviceSupervisor::openDevice() {
  if (!worker_) {
    worker_ = std::make_unique<WorkerProcess>(drivers_.spec);
    if (outputs_.isOneOfSeveral())
      worker_->ask({{"request", "bind"}, {"pci_address", device_.pciAddress}});
    worker_->ask({{"request", "list"}});
  }
  Settings settings = request_.settings;
  if (outputs_.isOneOfSeveral() && !settings.dumpFolder.empty()) {
    settings.dumpFolder += fmt::format("/{}_{}", device_.platformIndex, device_.deviceIndex);
  }
  addContext(worker_->ask({{"request", "open"}, {"device", device_}, {"settings", settings}},
                          [this](const Message& notice) { onNotice(notice); }));
  if (buildsAhead_ && !settings.interleave && request_.rows.size() > 1) {
    worker_->ask({{"request", "build_ahead"}, {"rows", namesLeftOf(request_.rows)}});
  }
}

std::vector<std::string> DeviceSupervisor::namesLeftOf(std::span<const SelectedRow> rows) const {
  std::vector<std::string> names;
  for (const SelectedRow& row : rows) {
    if (!isDone(row)) names.push_back(row.name.full());
  }
  return names;
}

void DeviceSupervisor::onNotice(const Message& notice) {
  const std::string kind = notice.at("notice");
  if (kind == "warning") warn(notice);
  if (kind == "window") windows_.push_back(notice.at("entry"));
  if (kind == "building_ahead") rowBuiltAhead_ = notice.at("row");
  if (kind == "began") {
    currentRow_ = notice.at("row");
    windows_.clear();
  }
  if (kind != "ended") return;
  addContext(notice.at("context"));
  if (notice.contains("omission")) return addOmission(notice.at("omission"));
  addRow(notice.at("entries"));
  setbacks_ = 0;
}

void DeviceSupervisor::addRow(const std::string& entries) {
  const std::string file = fmt::format(
      R"({{"context": {{"clgauge_format": "{}"}}, "benchmarks": {}}})", kFormatVersion, entries);
  Result measured = parseResult(file, "the worker's result");
  if (measured.rows.empty())
    return addOmission({currentRow_, OmissionStatus::Failed, "its figure is not a finite number",
                        ReasonCode::ImpossibleFigure});
  Row& row = measured.rows.front();
  if (request_.spec) {
    measured.context = result().context;
    const auto cycles = cyclesPerSecondOf(measured, row.name);
    if (auto peak =
            request_.spec->peakFor(RowName::parse(row.name), device_.name, row.unit, cycles))
      row.peak = std::move(peak);
  }
  const auto excess = holdAgainstPeak(row);
  if (excess && excess->fails) {
    return addOmission({row.name, OmissionStatus::Failed, "impossible figure: " + excess->message,
                        ReasonCode::ImpossibleFigure});
  }
  if (excess)
    warn({WarningCode::AbovePeak, fmt::format("{} is {}", briefName(row.name), excess->message)});
  if (row.timer == "host") result().context["timer"] = "host";
  done_.insert(row.name);
  outputs_.show(row);
  document_.add(std::move(row), entries);
  windows_.clear();
  summarize(catalogue(), result());
  outputs_.save();
}

void DeviceSupervisor::addOmission(Omission omission) {
  if (!done_.insert(omission.name).second) return;
  if (!windows_.empty()) omission.reason += fmt::format(", after {} good windows", windows_.size());
  outputs_.show(omission);
  document_.add(omission);
  windows_.clear();
  summarize(catalogue(), result());
  outputs_.save();
}

void DeviceSupervisor::keepFinishedWindows() {
  if (!windows_.empty()) addRow(fmt::format("[{}]", fmt::join(windows_, ",")));
}

void DeviceSupervisor::giveUp(const std::string& reason) {
  gaveUp_ = true;
  worker_.reset();
  warn({WarningCode::EndedEarly, fmt::format("giving up on {}: {}", device_.name, reason)});
  for (const SelectedRow& row : request_.rows) {
    if (isDone(row)) continue;
    done_.insert(row.name.full());
    document_.add({row.name.full(), OmissionStatus::Failed, "not tried, since " + reason,
                   ReasonCode::NotTried});
  }
}

// Measures the row out of turn, and says whether that cost a worker.
bool DeviceSupervisor::crashesToo(const std::string& rowName) {
  const auto row =
      std::find_if(request_.rows.begin(), request_.rows.end(),
                   [&](const SelectedRow& each) { return each.name.full() == rowName; });
  if (row == request_.rows.end() || isDone(*row)) return false;
  measure({row, 1});
  return !worker_;
}

void DeviceSupervisor::loseWorker(const WorkerLost& lost) {
  worker_.reset();
  buildsAhead_ = false;
  // The compiler may have died on a later row's program. If so, the current row is tried again.
  const std::string victim = currentRow_;
  const std::string suspect = std::exchange(rowBuiltAhead_, "");
  if (suspect != victim && crashesToo(suspect)) return;
  addOmission({victim, OmissionStatus::Failed, lost.what(), lost.code});
  setbacks_ += lost.code == ReasonCode::Hung ? kSetbacksOfAHang : 1;
  if (setbacks_ >= kMostSetbacks && done_.size() < request_.rows.size()) {
    giveUp(fmt::format("its workers keep dying; the last time, {}", lost.what()));
  }
}

void DeviceSupervisor::measure(std::span<const SelectedRow> rows) {
  const std::vector<std::string> names = namesLeftOf(rows);
  currentRow_ = names.front();
  // Shuffled rows all end at about the same time, so there is no pace to go by.
  outputs_.showProgress(rows.size() > 1
                            ? fmt::format("measuring {} rows in shuffled order", names.size())
                            : progress_.lineFor(rows.front()),
                        progress_.plannedSeconds(rows.front()));
  try {
    if (!worker_) openDevice();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    return giveUp(fmt::format("a new worker could not use it: {}", error.what()));
  }
  try {
    const Message answer =
        worker_->ask({{"request", "measure"}, {"rows", names}, {"interleave", names.size() > 1}},
                     [this](const Message& notice) { onNotice(notice); });
    if (answer.at("context_lost")) loseWorker({ReasonCode::Other, "the driver lost the context"});
  } catch (const WorkerLost& lost) {
    loseWorker(lost);
  }
}

// The next row is asked for only once the file is written, so that writing disturbs no timing.
void DeviceSupervisor::measureAll(DeviceTurns& turns) {
  const auto& rows = request_.rows;
  const auto takesWindows = [](const SelectedRow& row) { return row.metric->windowSeconds > 0; };
  if (request_.settings.interleave && std::none_of(rows.begin(), rows.end(), takesWindows)) {
    const std::lock_guard turn(turns.host);
    while (done_.size() < rows.size()) measure(rows);
  }
  for (auto row = rows.begin(); row != rows.end();) {
    if (isDone(*row)) {
      ++row;
      continue;
    }
    std::unique_lock turn(turns.host, std::defer_lock);
    auto next = row;
    if (takesWindows(*row)) {
      turns.together.arrive_and_wait();
    } else if (dependsOnTheHost(*row, device_) && !turn.try_lock()) {
      // Another device has the turn, so do a later row that needs none, if there is one.
      const auto end = std::find_if(row, rows.end(), takesWindows);
      next = std::find_if(row, end, [&](const SelectedRow& later) {
        return !isDone(later) && !dependsOnTheHost(later, device_);
      });
      if (next == end) {
        next = row;
        turn.lock();
      }
    }
    const WallClock clock;
    measure({next, 1});
    progress_.rowEnded(*next, clock.seconds());
  }
}

void DeviceSupervisor::finishWorker() {
  try {
    if (worker_)
      addContext(worker_->ask({{"request", "finish"}},
                              [this](const Message& notice) { onNotice(notice); }));
  } catch (const WorkerLost& lost) {
    warn({WarningCode::BrokenDriver, fmt::format("after the last row, {}", lost.what())});
    worker_.reset();
  }
  result().complete = !gaveUp_;
  outputs_.save();
  if (const auto trouble = worker_ ? worker_->close() : std::nullopt) {
    warn({WarningCode::BrokenDriver, *trouble + "; the results stand"});
  }
}

ExitCode DeviceSupervisor::run(std::unique_ptr<WorkerProcess> worker, DeviceTurns& turns) {
  worker_ = std::move(worker);
  try {
    outputs_.showProgress("checking the timer and the clock");
    try {
      std::unique_lock turn(turns.host, std::defer_lock);
      if (device_.sharesHostMemory) turn.lock();
      openDevice();
    } catch (const WorkerLost& lost) {
      giveUp(fmt::format("while {} was starting, {}", device_.platformName, lost.what()));
    }
    addUserContext();
    outputs_.save();
    outputs_.showHeader();
    measureAll(turns);
    finishWorker();
  } catch (const std::exception& error) {
    worker_.reset();
    keepFinishedWindows();
    if (dynamic_cast<const Interrupted*>(&error) != nullptr) {
      tell(fmt::format("{} during {}", error.what(),
                       currentRow_.empty() ? "start-up" : briefName(currentRow_)));
    }
    addWarning(result(), {WarningCode::EndedEarly, error.what()});
    outputs_.finish();
    throw;
  }
  if (const auto error = outputs_.finish()) throw InputError(*error);
  return result().anyRowFailed() ? ExitCode::Failed : ExitCode::Done;
}

}  // namespace clgauge
