#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>

#include "measure/build_ahead.hpp"
#include "measure/event_audit.hpp"
#include "measure/row_state.hpp"
#include "metric/row_dump.hpp"

namespace clgauge {

// Builds, sizes and times rows on one device. Whatever goes wrong in a row becomes that row's
// omission. Only one row's buffers exist at a time, in whatever order repetitions come.
class RowMeasurer {
 public:
  // Throws NoDeviceError if the driver gives no context.
  RowMeasurer(Device device, const Settings& settings, const Warn& warn);
  RowMeasurer(const RowMeasurer&) = delete;
  RowMeasurer& operator=(const RowMeasurer&) = delete;
  ~RowMeasurer();

  // Starts to compile the programs of these rows, on a device where that disturbs nothing.
  void buildAhead(std::vector<SelectedRow> rows, const BuildAhead::Announce& announce);

  // Builds the row's fixture, and the first time sizes it, so that it has a plan or an omission.
  void prepare(RowState& row);
  // Gives the fixture away. It must then live until the row's last repetition, and not past finish.
  std::unique_ptr<Fixture> handOverFixture() { return std::move(owned_); }
  // One repetition of a prepared row: the seconds of an iteration. Nothing if the row is omitted or
  // must start again.
  std::optional<double> repeat(RowState& row);
  // The seconds of one launch of a prepared row, or likewise nothing.
  std::optional<double> launchOnce(RowState& row);
  // The same, but never repeated because the host clock did not confirm its events.
  std::optional<double> launchInTurn(RowState& row);
  // Writes to a piece of the buffer that the metric's next row will keep, which decides where those
  // pages lie. False if its last row has left that buffer. Throws cl::Error.
  bool touchKeptBuffer(const Metric& metric, std::uint64_t bufferBytes, std::uint64_t offset,
                       std::uint64_t bytes);
  // Frees the row's buffers, and settles whether its events were right.
  void finish(RowState& row);
  // Dumps the code of a row that another worker has timed.
  void dumpCode(const SelectedRow& row, const CodeRequest& request);

  // Runs `use` on the clock probe; gives the reason if that fails.
  std::optional<std::string> withClockProbe(const std::function<void(ClockProbe&)>& use);

  const MemoryBudget& budget() const { return budget_; }
  std::uint64_t memoryHeld() const { return access_ ? access_->memoryHeld() : 0; }
  std::uint64_t keptBytes() const { return kept_.bytes; }
  bool usesEvents() const { return audit_.usesEvents(); }
  bool contextLost() const { return contextLost_; }

 private:
  void guarded(RowState& row, const std::function<void()>& step);
  void build(const RowState& row, const Plan& plan);
  void makeRoomFor(const Metric& metric);
  Plan firstPlanFor(const Metric& metric) const;
  Plan makePlan(RowState& row);
  Shape withFormsToTry(const RowState& row, Shape shape) const;
  void size(RowState& row, Plan& plan);
  void quietenHost();
  void inspect(const SelectedRow& row, const Plan& plan, RowDump& dump, bool forPeople);
  void finishDump(const RowState& row);
  void releaseRow();
  void releaseAll();

  Device device_;
  Settings settings_;
  Warn warn_;
  std::optional<std::uint64_t> hostMemory_;
  MemoryBudget budget_;
  std::unique_ptr<DeviceContext> shared_;
  EventAudit audit_;
  bool contextLost_ = false;
  bool warnedOfMemory_ = false;
  KeptBuffer kept_;
  const Metric* keptFor_ = nullptr;
  std::set<std::string> firstFormWon_;  // rows' names, less their widths
  std::map<const RowState*, RowDump> dumps_;
  std::unique_ptr<DeviceAccess> access_;
  std::unique_ptr<Fixture> owned_;
  Fixture* fixture_ = nullptr;
  const RowState* built_ = nullptr;
  std::optional<BuildAhead> ahead_;
};

}  // namespace clgauge
