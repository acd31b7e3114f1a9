#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "harness/rig.hpp"
#include "harness/row_run.hpp"
#include "harness/stopwatch.hpp"

namespace clgauge {

class Reference;

// Measures rows on one device. Whatever goes wrong in a row becomes that row's omission. Only one
// row's buffers exist at a time, in whatever order repetitions come.
class Gauge {
 public:
  // Throws NoDeviceError if the driver gives no context.
  Gauge(Device device, const Settings& settings, MemoryBudget budget, const Warn& warn);
  Gauge(const Gauge&) = delete;
  Gauge& operator=(const Gauge&) = delete;
  ~Gauge();

  // Builds the row, and the first time sizes it, so that it has a plan or an omission.
  void prepare(RowRun& row);
  // One repetition of a prepared row: the seconds of all its launches. Nothing if it is omitted.
  std::optional<double> repeat(RowRun& row);

  bool usesEvents() const { return stopwatch_.usesEvents(); }

  // Runs `use` on the reference kernel; gives the reason if that fails.
  std::optional<std::string> withReference(const std::function<void(Reference&)>& use);

 private:
  void guarded(RowRun& row, const std::function<void()>& step);
  void build(const RowRun& row, const Plan& plan);
  Plan makePlan(RowRun& row);
  void size(RowRun& row, Plan& plan);
  Reading runNext(RowRun& row, const Shape& shape, Launch launch);
  void releaseRow();
  void releaseAll();
  void renewLostContext();

  Device device_;
  Settings settings_;
  MemoryBudget budget_;
  Warn warn_;
  Stopwatch stopwatch_;
  std::unique_ptr<Target> target_;  // null once the context is lost for good
  bool contextRenewed_ = false;
  KeptBuffer kept_;
  const Metric* keptFor_ = nullptr;
  std::unique_ptr<Rig> rig_;
  std::unique_ptr<Workload> workload_;
  const RowRun* built_ = nullptr;
};

}  // namespace clgauge
