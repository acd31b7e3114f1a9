#pragma once

#include <barrier>
#include <mutex>

#include "supervisor/progress.hpp"
#include "supervisor/session.hpp"

namespace clgauge {

// How the devices of one run keep out of each other's way, or load the machine together.
struct SharedHost {
  explicit SharedHost(std::size_t devices) : together(static_cast<std::ptrdiff_t>(devices)) {}

  // Cards share switches and the host's memory, and CPU devices share cores. A row that depends on
  // those holds this, so that its figure is the device's own.
  std::mutex alone;
  // Rows that last a given time start at this on every device at once.
  std::barrier<> together;
};

// One device's part of a run: it chooses the order of the rows, and shows and saves its session.
class DeviceRunner {
 public:
  // Replaces the result file at once. Throws InputError if it can't be written.
  DeviceRunner(RunRequest request, const Drivers& drivers, DeviceFacts device);

  // `worker` has loaded the drivers, or is null. Whatever this throws, the outputs are written.
  void run(std::unique_ptr<WorkerProcess> worker, SharedHost& host);
  void tell(const std::string& message) { outputs_.warn(message); }
  const Result& result() const { return session_.result(); }

 private:
  void measureAll(SharedHost& host);
  bool isDone(const SelectedRow& row) const { return session_.isDone(row.name.full()); }

  RunRequest request_;
  Session session_;
  Outputs outputs_;
  Progress progress_;
};

}  // namespace clgauge
