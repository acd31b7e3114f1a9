#pragma once

#include <list>
#include <vector>

#include "measure/device_run.hpp"
#include "worker/turn_messages.hpp"

namespace clgauge {

// The requests by which a supervisor gives a worker its turn, one repetition at a time. An answer
// with "omission" says that the row failed, and one with "no_turns" that it needs a process to
// itself.
class TurnServer {
 public:
  explicit TurnServer(DeviceRun& run) : run_(run) {}

  Message serve(const Message& request);

 private:
  RowState& begin(const Message& request);
  Message size(RowState& row);
  Message touch(const Message& request);
  Message prepare(RowState& row, const Launch& launch);
  Message launch(RowState& row, Statistic statistic);
  Message release(RowState& row);

  DeviceRun& run_;
  std::list<RowState> rows_;     // the last is in use; the device's monitor knows them by address
  std::vector<double> seconds_;  // of each of its turns
};

}  // namespace clgauge
