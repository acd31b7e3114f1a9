#pragma once

#include <functional>

#include "metric/fixture.hpp"
#include "metric/row_dump.hpp"
#include "metric/selection.hpp"

namespace clgauge {

// Builds a row again after it was timed, and repeats its launch to see what that consists of. So
// none of this is inside a timer.
class RowInspection {
 public:
  // All must outlive it, and no other fixture may hold the device's memory.
  RowInspection(DeviceContext& shared, DeviceFacts facts, const SelectedRow& row, RowDump& dump)
      : shared_(shared), facts_(std::move(facts)), row_(row), dump_(dump) {}

  // Dumps the kernels that the launch times, even if their result is wrong.
  void dumpTimedKernels(const Launch& launch, const MemoryBudget& budget, KeptBuffer& kept);

  // After that, what only people need: each kernel's disassembly, and the row as a kernel file.
  void writeListings() const;
  void writeKernelFile(Launch launch);

 private:
  using FixtureUse = std::function<void(DeviceAccess&, Fixture&)>;

  void withFixture(const MemoryBudget& budget, KeptBuffer& kept, RowDump* dump,
                   const FixtureUse& use);

  DeviceContext& shared_;
  DeviceFacts facts_;
  const SelectedRow& row_;
  RowDump& dump_;
  std::vector<TimedKernel> kernels_;
  bool isOneRightLaunch_ = false;
  std::uint64_t heldBytes_ = 0;
};

}  // namespace clgauge
