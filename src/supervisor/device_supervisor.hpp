#pragma once

#include <set>
#include <span>

#include "supervisor/device_turns.hpp"
#include "supervisor/drivers.hpp"
#include "supervisor/progress.hpp"
#include "supervisor/run.hpp"

namespace clgauge {

// Takes one device through a run's rows, in as many workers as that needs, and writes its outputs.
class DeviceSupervisor {
 public:
  // Replaces the result file at once. Throws InputError if it can't be written.
  DeviceSupervisor(const RunRequest& request, const Drivers& drivers, DeviceFacts device,
                   OutputSettings outputs);

  // `worker` has loaded the drivers, or is null. Whatever this throws, the outputs are written.
  ExitCode run(std::unique_ptr<WorkerProcess> worker, DeviceTurns& turns);
  void tell(const std::string& message) { outputs_.warn(message); }
  Result& result() { return document_.result; }

 private:
  void warn(const Warning& warning);
  void addContext(const Context& context);
  void addUserContext();
  void openDevice();
  std::vector<std::string> namesLeftOf(std::span<const SelectedRow> rows) const;
  void measureAll(DeviceTurns& turns);
  void measure(std::span<const SelectedRow> rows);
  void onNotice(const Message& notice);
  void addRow(const std::string& entries);
  void addOmission(Omission omission);
  void keepFinishedWindows();
  bool crashesToo(const std::string& rowName);
  void loseWorker(const WorkerLost& lost);
  void giveUp(const std::string& reason);
  void finishWorker();
  bool isDone(const SelectedRow& row) const { return done_.contains(row.name.full()); }

  const RunRequest& request_;
  const Drivers& drivers_;
  DeviceFacts device_;
  ResultDocument document_;
  Outputs outputs_;
  Progress progress_;
  std::unique_ptr<WorkerProcess> worker_;
  std::set<std::string> done_;
  std::string currentRow_;
  std::string rowBuiltAhead_;         // whose programs the worker is compiling meanwhile, if any
  bool buildsAhead_ = true;           // until a worker is lost
  std::vector<std::string> windows_;  // the current row's entries so far, if it has windows
  int setbacks_ = 0;                  // since a row was last measured
  bool gaveUp_ = false;
};

}  // namespace clgauge
