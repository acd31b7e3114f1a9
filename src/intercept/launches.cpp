// Counts and times every launch, and chooses those that are saved.

#include <algorithm>
#include <atomic>
#include <ctime>

#include "intercept/in_flight.hpp"

namespace clgauge::intercept {
namespace {

using Interest = KernelTally::Interest;

constexpr std::uint64_t kMillisecond = 1'000'000;

// A crash can come in any launch, so more are saved than a typical one needs. Those with new
// values, and all others, may each take this long and a hundredth of the run.
constexpr std::uint64_t kSpareNanoseconds = 25 * kMillisecond;

// The longest that the application is held up for a launch that is being saved. The launch may
// never end, or only once the application has gone on.
constexpr std::uint64_t kMostWaitNanoseconds = 5000 * kMillisecond;

struct Saving {
  const std::uint64_t startedAt = monotonicNanoseconds();
  std::array<std::atomic<std::uint64_t>, 3> nanosecondsSpent{};  // for each Interest
  std::atomic<int> unsetUserEvents = 0;

  bool affords(Interest interest) const {
    return nanosecondsSpent[static_cast<int>(interest)] <
           kSpareNanoseconds + (monotonicNanoseconds() - startedAt) / 100;
  }
};

Launch identify(const Kernel& kernel, const LaunchRecord& geometry) {
  Launch launch{.tally = kernel.tally};
  launch.shape = hashOf(bytesOf(geometry.global), hashOf(bytesOf(geometry.local)));
  for (const Argument& argument : kernel.arguments) {
    launch.shape = hashOf(bytesOf(argument.record.bytes), launch.shape);
    if (argument.record.kind == ArgumentRecord::Kind::Value) {
      launch.values = hashOf(argument.value, launch.values);
    }
  }
  launch.values ^= launch.shape;
  return launch;
}

// Counts the launch, and says how much it is worth saving.
Interest count(Launch& launch) {
  const LedgerLock lock(*ledger);
  KernelTally& tally = *launch.tally;
  const Interest interest = tally.countLaunch(launch.shape, launch.values);
  launch.number = tally.launches;
  ledger->lastLaunchAt = monotonicNanoseconds();
  return ledger->saveFrom != 0 && launch.number >= ledger->saveFrom ? Interest::Due : interest;
}

bool assumeTime(const Launch& launch) {
  const LedgerLock lock(*ledger);
  return launch.tally->assumeTime(launch.shape);
}

// False if `isDone` doesn't hold in time, or if waiting might keep it from ever holding.
template <typename Condition>
bool waitUntil(std::atomic_ref<bool> wasTooSlow, Condition isDone) {
  const std::uint64_t start = monotonicNanoseconds();
  while (!isDone()) {
    const std::uint64_t waited = monotonicNanoseconds() - start;
    if (waited > kMostWaitNanoseconds) wasTooSlow = true;
    if (wasTooSlow || everlasting<Saving>().unsetUserEvents > 0) return false;
    const timespec pause{.tv_nsec = static_cast<long>(std::min(waited / 16, 5 * kMillisecond) + 1)};
    nanosleep(&pause, nullptr);
  }
  return true;
}

// The kernel would have taken its own time anyway.
void charge(Interest interest, const Launch& launch, std::uint64_t nanoseconds) {
  collectFinished();
  const LedgerLock lock(*ledger);
  for (const SavedLaunch& saved : launch.tally->saved) {
    if (saved.number == launch.number) nanoseconds -= std::min(nanoseconds, saved.nanoseconds);
  }
  everlasting<Saving>().nanosecondsSpent[static_cast<int>(interest)] += nanoseconds;
}

template <typename Enqueue>
cl_int enqueueSaved(std::unique_ptr<Snapshot> snapshot, const Launch& launch,
                    std::span<const cl_event> waits, cl_event& event, Enqueue enqueue) {
  snapshot->readInputs(waits);
  // They are on disk before the kernel starts, in case it takes the process with it.
  auto& [forInputs, forOutputs] = launch.tally->wasTooSlow;
  waitUntil(std::atomic_ref(forInputs),
            [&] { return snapshot->advance() || snapshot->hasInputs(); });
  std::vector<cl_event> allWaits(waits.begin(), waits.end());
  allWaits.insert(allWaits.end(), snapshot->inputReads().begin(), snapshot->inputReads().end());
  const cl_int status = enqueue(allWaits.size(), allWaits.empty() ? nullptr : allWaits.data());
  snapshot->readOutputs(status == CL_SUCCESS ? event : nullptr);
  if (!waitUntil(std::atomic_ref(forOutputs), [&] { return snapshot->advance(); }))
    watch(std::move(snapshot));
  return status;
}

}  // namespace
}  // namespace clgauge::intercept

using namespace clgauge;
using namespace clgauge::intercept;

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel handle, cl_uint dimensions,
                              const std::size_t* offset, const std::size_t* global,
                              const std::size_t* local, cl_uint waitCount, const cl_event* waits,
                              cl_event* event) {
  const Kernel* kernel = kernelOf(handle);
  const bool isPlain = kernel != nullptr && dimensions >= 1 && dimensions <= 3 &&
                       global != nullptr && std::count(global, global + dimensions, 0) == 0 &&
                       (waitCount == 0) == (waits == nullptr);
  if (!isPlain) {
    return next.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, waitCount,
                                       waits, event);
  }
  LaunchRecord geometry{.dimensions = dimensions};
  std::copy_n(global, dimensions, geometry.global.begin());
  if (local != nullptr) std::copy_n(local, dimensions, geometry.local.begin());
  if (offset != nullptr) std::copy_n(offset, dimensions, geometry.offset.begin());
  Launch launch = identify(*kernel, geometry);
  const Interest interest = count(launch);

  cl_event launched = nullptr;
  const auto enqueue = [&](cl_uint count, const cl_event* events) {
    return next.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, count,
                                       events, &launched);
  };
  auto& saving = everlasting<Saving>();
  const bool isDue = interest == Interest::Due;
  const bool saves = kernel->maySave && (isDue || saving.affords(interest));
  if (!saves && interest == Interest::Little && assumeTime(launch)) {
    return next.clEnqueueNDRangeKernel(queue, handle, dimensions, offset, global, local, waitCount,
                                       waits, event);
  }
  const std::uint64_t start = saves ? monotonicNanoseconds() : 0;
  auto snapshot = saves ? Snapshot::plan(*kernel, launch, geometry, queue, isDue) : nullptr;
  const cl_int status =
      snapshot ? enqueueSaved(std::move(snapshot), launch, {waits, waitCount}, launched, enqueue)
               : enqueue(waitCount, waits);

  if (status != CL_SUCCESS) {
    const LedgerLock lock(*ledger);
    --launch.tally->launches;
    return status;
  }
  if (event != nullptr) next.clRetainEvent(*event = launched);
  watch(queue, launched, launch);
  if (saves) charge(interest, launch, monotonicNanoseconds() - start);
  return status;
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel handle, cl_uint waitCount,
                     const cl_event* waits, cl_event* event) {
  const std::size_t one = 1;
  return clEnqueueNDRangeKernel(queue, handle, 1, nullptr, &one, &one, waitCount, waits, event);
}

cl_event clCreateUserEvent(cl_context context, cl_int* error) {
  cl_event event = next.clCreateUserEvent(context, error);
  if (event != nullptr) ++everlasting<Saving>().unsetUserEvents;
  return event;
}

cl_int clSetUserEventStatus(cl_event event, cl_int executionStatus) {
  const cl_int status = next.clSetUserEventStatus(event, executionStatus);
  if (status == CL_SUCCESS) --everlasting<Saving>().unsetUserEvents;
  return status;
}
