#pragma once

#include <functional>
#include <vector>

#include "measure/device_monitor.hpp"
#include "measure/row_measurer.hpp"
#include "results/entries.hpp"

namespace clgauge {

// What a run tells of its rows. Entries are those of the result file's "benchmarks".
struct RowListener {
  std::function<void(const RowState&)> began;  // again whenever an interleaved row resumes
  std::function<void(const Json& entry)> windowEnded;
  std::function<void(const RowState&, const Json& entries)> ended;  // or it has an omission
};

// All the measuring that a worker does on its device.
class DeviceRun {
 public:
  // Throws NoDeviceError if the driver gives no context.
  DeviceRun(const Device& device, const Settings& settings, const Warn& warn);

  void measure(RowState& row, const RowListener& listener);
  // Shuffles the repetitions of all the rows.
  void measureInterleaved(std::vector<RowState>& rows, const RowListener& listener);
  void finish() { monitor_.finish(); }

  // What is known so far, for the result's context.
  Context context() const;
  // All that the result file says of a row but its figures.
  Row describe(const RowState& row);

  // For those who launch a row themselves, and start the sensors on it by this.
  void watch(const RowState& row) { monitor_.watch(row); }
  RowMeasurer& measurer() { return measurer_; }

 private:
  void prepare(RowState& row, const RowListener& listener);
  Repetition repetitionOf(RowState& row, const RowListener& listener);
  void end(RowState& row, const std::vector<Entry>& entries, const RowListener& listener);

  Settings settings_;
  DeviceMonitor monitor_;
  RowMeasurer measurer_;
  const RowState* current_ = nullptr;
};

}  // namespace clgauge
