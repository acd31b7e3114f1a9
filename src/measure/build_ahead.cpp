#include "measure/build_ahead.hpp"

#include "metric/fixture.hpp"
#include "system/host.hpp"
#include "vendors/products.hpp"

namespace clgauge {

bool runsOnlyKernels(const Metric& metric) {
  return metric.family == Family::Arithmetic || metric.family == Family::Memory ||
         metric.family == Family::Execution || metric.family == Family::Instructions;
}

// OpenCL promises that two threads may call a driver, but Oclgrind crashes if one builds while the
// other launches. So this keeps to the one vendor's cards on which it has been tried.
bool BuildAhead::suits(const DeviceFacts& facts) {
  return facts.vendorId == kNvidiaVendor && !facts.isCpu() && !facts.sharesHostMemory &&
         usableCpus() > 1;
}

BuildAhead::BuildAhead(DeviceContext& shared, DeviceFacts facts, MemoryBudget budget,
                       std::vector<SelectedRow> rows, Announce announce)
    : shared_(shared),
      facts_(std::move(facts)),
      budget_(budget),
      rows_(std::move(rows)),
      announce_(std::move(announce)) {
  std::erase_if(rows_, [](const SelectedRow& row) { return !runsOnlyKernels(*row.metric); });
  // NVIDIA's compiler has two stages, and each takes one program at a time. The second stage
  // makes the measuring thread wait between launches. Building in another context avoids that, but
  // on an H200 it made some timed launches 7% longer.
  constexpr int kThreads = 2;
  for (int count = 0; count < kThreads; ++count)
    threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

BuildAhead::~BuildAhead() { pause(); }

void BuildAhead::resume() {
  const std::lock_guard lock(mutex_);
  paused_ = false;
  changed_.notify_all();
}

void BuildAhead::pause() {
  const DriverCall call("clBuildProgram");
  std::unique_lock lock(mutex_);
  paused_ = true;
  changed_.wait(lock, [this] { return underWay_.empty(); });
}

void BuildAhead::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return !paused_; }) && next_ < rows_.size()) {
    const SelectedRow& row = rows_[next_++];
    underWay_.insert(row.name.full());
    announce_(underWay_);
    lock.unlock();
    rehearse(row);
    lock.lock();
    underWay_.erase(row.name.full());
    announce_(underWay_);
    changed_.notify_all();
  }
}

void BuildAhead::rehearse(const SelectedRow& row) const try {
  KeptBuffer nothingKept;
  DeviceAccess access(shared_, facts_, budget_, nothingKept, DeviceAccess::Use::Rehearsal);
  row.metric->make(access, row.name);
} catch (const std::exception&) {
  // Most rehearsals end this way, and a real fault shows again when the row is measured.
  return;
}

}  // namespace clgauge
