#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "results/result_writer.hpp"
#include "supervisor/drivers.hpp"
#include "supervisor/run.hpp"

namespace clgauge {

using RowNames = std::vector<std::string>;  // full names

// A request about a row has cost that row its figure. The session has recorded why.
class RowOmitted : public std::exception {};

// One result of one device, made by as many workers as that takes. Every command that measures
// does so through this, so a flag means the same to all. A worker that is lost costs only its row.
class Session {
 public:
  // Each is called once the result has it.
  struct Listener {
    std::function<void(const Row&)> measured = [](const Row&) {};
    std::function<void(const Omission&)> omitted = [](const Omission&) {};
    std::function<void(const Warning&)> warned = [](const Warning&) {};
  };

  // The rows are the worker's, which may be of another build. `request` and `workers` must outlive
  // the session.
  Session(const RunRequest& request, const WorkerSpec& workers, DeviceFacts device, RowNames rows,
          Listener listener);

  const ResultDocument& document() const { return document_; }
  const Result& result() const { return document_.result; }
  const DeviceFacts& device() const { return device_; }
  const std::string& currentRow() const { return currentRow_; }
  bool isDone(const std::string& row) const { return done_.contains(row); }
  RowNames rowsLeft() const;
  // What each row was last timed with.
  const std::map<std::string, Launch>& launches() const { return launches_; }

  void warn(const Warning& warning);
  void note(const std::string& key, const std::string& value);  // in the context

  // Opens the device in a worker that has loaded the drivers, or else in a new one. The first time,
  // it throws what the worker does. If no worker can be had, every row that is left fails.
  void open(std::unique_ptr<WorkerProcess> loaded = nullptr);
  // Measures these rows, with their repetitions shuffled if there are several. If a worker is lost,
  // some may be left.
  void measure(const RowNames& rows);
  // Forgets a row's figure, so that it is measured again.
  void again(const std::string& row);
  // Takes a row that was not reached off those that were asked for.
  void withdraw(const std::string& row);

  // For a caller that leads the worker through a row itself. It opens the device in a new worker
  // with these settings, and throws if it can't. `besideAnother` says that the caller has a second
  // worker running, which is no reason to warn that the device is in use.
  void openWith(const Settings& settings, bool besideAnother);
  bool usesEvents() const { return usesEvents_; }
  // Throws RowOmitted if the worker is lost, or answers with an omission.
  Message ask(const std::string& row, Message request);
  void add(const std::string& row, Json entries);
  void omit(Omission omission);
  void endWorker() { worker_.reset(); }

  // Reads the device's health for the last time, and marks the result as complete.
  void finish();
  // Lets the worker unload its driver, which may go wrong without costing a row.
  void unload();
  // For a run that cannot go on: keeps what the current row has measured.
  void endEarly(const std::string& reason);

 private:
  Message send(const Message& request);
  void start(const Settings& settings);
  void onNotice(const Message& notice);
  void addContext(const Context& context);
  void addUserContext();
  void loseWorker(const WorkerLost& lost);
  void giveUp(const std::string& reason);

  const RunRequest& request_;
  const WorkerSpec& workers_;
  DeviceFacts device_;
  Listener listener_;
  ResultDocument document_;
  std::unique_ptr<WorkerProcess> worker_;
  std::set<std::string> done_;
  std::map<std::string, Launch> launches_;
  std::string currentRow_;
  RowNames rowsBuiltAhead_;       // whose programs the worker is compiling meanwhile
  Json windows_ = Json::array();  // the current row's entries so far, if it has windows
  int setbacks_ = 0;              // since a row was last measured
  bool buildsAhead_ = true;       // until a worker is lost
  bool usesEvents_ = false;
  bool besideAnother_ = false;
  bool wasOpened_ = false;
  bool gaveUp_ = false;
};

}  // namespace clgauge
