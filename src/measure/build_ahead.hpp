#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "device/device_context.hpp"
#include "metric/selection.hpp"
#include "metric/sizing.hpp"

namespace clgauge {

// Compiles the programs of the rows to come on threads of its own, while a card runs the current
// row. It learns them by rehearsing each row's fixture: see DeviceAccess::Use. A program that
// it misses, or that fails to build, is built by its row as usual.
class BuildAhead {
 public:
  // Called on those threads with the rows that they are at, whenever that changes.
  using Announce = std::function<void(const std::set<std::string>& rows)>;

  // A compiler that shared the device's cores or its memory would slow the timed launches.
  static bool suits(const DeviceFacts& facts);

  // Starts paused.
  BuildAhead(DeviceContext& shared, DeviceFacts facts, MemoryBudget budget,
             std::vector<SelectedRow> rows, Announce announce);
  BuildAhead(const BuildAhead&) = delete;
  BuildAhead& operator=(const BuildAhead&) = delete;
  ~BuildAhead();

  void resume();
  // Returns once the threads are idle, so that the host is quiet.
  void pause();

 private:
  void work(const std::stop_token& stop);
  void rehearse(const SelectedRow& row) const;

  DeviceContext& shared_;
  DeviceFacts facts_;
  MemoryBudget budget_;
  std::vector<SelectedRow> rows_;
  Announce announce_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool paused_ = true;
  std::size_t next_ = 0;
  std::set<std::string> underWay_;
  std::vector<std::jthread> threads_;  // last, so that they end before the rest is destroyed
};

// Whether the metric's rows run kernels and nothing else. The time of a kernel between its own
// START and END doesn't depend on what the host does meanwhile.
bool runsOnlyKernels(const Metric& metric);

}  // namespace clgauge
