#include "supervisor/device_runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "system/supervision.hpp"

namespace clgauge {
namespace {

RowNames namesOf(const std::vector<SelectedRow>& rows) {
  RowNames names;
  for (const SelectedRow& row : rows) names.push_back(row.name.full());
  return names;
}

bool dependsOnTheHost(const SelectedRow& row, const DeviceFacts& device) {
  return device.sharesHostMemory || row.metric->family == Family::Transfers;
}

}  // namespace

DeviceRunner::DeviceRunner(RunRequest request, const Drivers& drivers, DeviceFacts device)
    : request_(std::move(request)),
      session_(request_, drivers.spec, std::move(device), namesOf(request_.rows),
               {.measured = [this](const Row& row) { outputs_.add(row); },
                .omitted = [this](const Omission& omission) { outputs_.add(omission); },
                .warned = [this](const Warning& warning) { tell("warning: " + warning.text); }}),
      outputs_(request_.outputs, session_.document()),
      progress_(request_.rows, request_.settings) {
  if (!drivers.broken.empty()) session_.note("broken_drivers", drivers.broken);
  for (const std::string& warning : drivers.warnings)
    session_.warn({WarningCode::BrokenDriver, warning});
  outputs_.save();
}

// The next row is asked for only once the file is written, so that writing disturbs no timing.
void DeviceRunner::measureAll(SharedHost& host) {
  const auto& rows = request_.rows;
  const auto takesWindows = [](const SelectedRow& row) { return row.metric->windowSeconds > 0; };
  if (request_.settings.interleave && std::none_of(rows.begin(), rows.end(), takesWindows)) {
    const std::lock_guard alone(host.alone);
    // Shuffled rows all end at about the same time, so there is no pace to go by.
    outputs_.showProgress(fmt::format("measuring {} rows in shuffled order", rows.size()));
    while (!session_.rowsLeft().empty()) session_.measure(session_.rowsLeft());
  }
  for (auto row = rows.begin(); row != rows.end();) {
    if (isDone(*row)) {
      ++row;
      continue;
    }
    std::unique_lock alone(host.alone, std::defer_lock);
    auto next = row;
    if (takesWindows(*row)) {
      host.together.arrive_and_wait();
    } else if (dependsOnTheHost(*row, session_.device()) && !alone.try_lock()) {
      // Another device has the host, so do a later row that doesn't need it, if there is one.
      const auto end = std::find_if(row, rows.end(), takesWindows);
      next = std::find_if(row, end, [&](const SelectedRow& later) {
        return !isDone(later) && !dependsOnTheHost(later, session_.device());
      });
      if (next == end) {
        next = row;
        alone.lock();
      }
    }
    const WallClock clock;
    outputs_.showProgress(progress_.lineFor(*next), progress_.plannedSeconds(*next));
    session_.measure({next->name.full()});
    progress_.rowEnded(*next, clock.seconds());
  }
}

void DeviceRunner::run(std::unique_ptr<WorkerProcess> worker, SharedHost& host) {
  try {
    outputs_.showProgress("checking the timer and the clock");
    {
      std::unique_lock alone(host.alone, std::defer_lock);
      if (session_.device().sharesHostMemory) alone.lock();
      session_.open(std::move(worker));
    }
    outputs_.save();
    outputs_.showHeader();
    do {
      measureAll(host);
    } while (request_.afterLastRow && request_.afterLastRow(session_));
    session_.finish();
    outputs_.save();
    session_.unload();
  } catch (const std::exception& error) {
    session_.endEarly(error.what());
    if (dynamic_cast<const Interrupted*>(&error) != nullptr) {
      const std::string& row = session_.currentRow();
      tell(fmt::format("{} during {}", error.what(), row.empty() ? "start-up" : briefName(row)));
    }
    outputs_.finish();
    throw;
  }
  if (const auto error = outputs_.finish()) throw InputError(*error);
}

}  // namespace clgauge
