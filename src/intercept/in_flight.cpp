#include "intercept/in_flight.hpp"

#include <algorithm>
#include <deque>
#include <list>
#include <mutex>

namespace clgauge::intercept {
namespace {

// Asking a driver about an unfinished launch isn't free, so a queue is left alone for this many.
constexpr std::size_t kLaunchesBetweenLooks = 32;

struct Watched {
  cl_event event = nullptr;
  Launch launch;
};

struct Lane {
  cl_command_queue queue = nullptr;
  std::deque<Watched> launches;
};

// The lock is never held across a call into the driver.
struct InFlight {
  std::mutex mutex;
  std::deque<Lane> lanes;  // only ever added to; an empty one serves the next queue
  std::list<std::unique_ptr<Snapshot>> snapshots;
  std::size_t launchCount = 0;
};

// False if the launch is still under way.
bool enter(const Watched& watched) {
  const auto& [event, launch] = watched;
  const cl_int status = statusOf(event);
  if (status > CL_COMPLETE) return false;
  const auto start =
      queried<cl_ulong>(next.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START);
  const auto end = queried<cl_ulong>(next.clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END);
  next.clReleaseEvent(event);

  const LedgerLock lock(*ledger);
  KernelTally& tally = *launch.tally;
  if (status == CL_COMPLETE) tally.lastFinished = std::max(tally.lastFinished, launch.number);
  if (status == CL_COMPLETE && end >= start && end != 0) {
    tally.addTime(launch.number, launch.shape, launch.values, end - start);
  }
  // After one fault a GPU fails every launch, so only the first is to blame.
  if (status < CL_COMPLETE && !ledger->sawFailure) {
    ledger->sawFailure = true;
    tally.failedLaunch = launch.number;
  }
  return true;
}

template <typename Result>
Result afterWaiting(Result result, bool waited = true) {
  if (waited) collectFinished();
  return result;
}

}  // namespace

void watch(cl_command_queue queue, cl_event event, const Launch& launch) {
  auto& inFlight = everlasting<InFlight>();
  std::unique_lock lock(inFlight.mutex);
  Lane* chosen = nullptr;
  for (Lane& lane : inFlight.lanes) {
    if (lane.queue == queue || (chosen == nullptr && lane.launches.empty())) chosen = &lane;
  }
  if (chosen == nullptr) chosen = &inFlight.lanes.emplace_back();
  chosen->queue = queue;
  chosen->launches.push_back({event, launch});
  const bool isTimeToLook = ++inFlight.launchCount % kLaunchesBetweenLooks == 0;
  lock.unlock();
  if (isTimeToLook) collectFinished();
}

void watch(std::unique_ptr<Snapshot> snapshot) {
  auto& inFlight = everlasting<InFlight>();
  const std::lock_guard lock(inFlight.mutex);
  inFlight.snapshots.push_back(std::move(snapshot));
}

void collectFinished() {
  auto& inFlight = everlasting<InFlight>();
  std::unique_lock lock(inFlight.mutex);
  for (std::size_t index = 0; index < inFlight.lanes.size(); ++index) {
    std::deque<Watched>& launches = inFlight.lanes[index].launches;
    for (bool hasFinished = true; hasFinished && !launches.empty();) {
      const Watched oldest = launches.front();
      launches.pop_front();
      lock.unlock();
      hasFinished = enter(oldest);
      lock.lock();
      if (!hasFinished) launches.push_front(oldest);
    }
  }
  if (inFlight.snapshots.empty()) return;
  std::list<std::unique_ptr<Snapshot>> snapshots;
  snapshots.swap(inFlight.snapshots);
  lock.unlock();
  snapshots.remove_if([](const auto& snapshot) { return snapshot->advance(); });
  lock.lock();
  inFlight.snapshots.splice(inFlight.snapshots.begin(), snapshots);
}

}  // namespace clgauge::intercept

using namespace clgauge::intercept;

cl_int clFinish(cl_command_queue queue) { return afterWaiting(next.clFinish(queue)); }

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  return afterWaiting(next.clWaitForEvents(count, events));
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  collectFinished();
  return next.clReleaseCommandQueue(queue);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, std::size_t bytes, void* value,
                      std::size_t* needed) {
  return afterWaiting(next.clGetEventInfo(event, name, bytes, value, needed),
                      name == CL_EVENT_COMMAND_EXECUTION_STATUS);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                           std::size_t origin, std::size_t bytes, void* to, cl_uint waitCount,
                           const cl_event* waits, cl_event* event) {
  return afterWaiting(
      next.clEnqueueReadBuffer(queue, buffer, blocks, origin, bytes, to, waitCount, waits, event),
      blocks != CL_FALSE);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                               const std::size_t* origin, const std::size_t* hostOrigin,
                               const std::size_t* region, std::size_t rowPitch,
                               std::size_t slicePitch, std::size_t hostRowPitch,
                               std::size_t hostSlicePitch, void* to, cl_uint waitCount,
                               const cl_event* waits, cl_event* event) {
  return afterWaiting(next.clEnqueueReadBufferRect(queue, buffer, blocks, origin, hostOrigin,
                                                   region, rowPitch, slicePitch, hostRowPitch,
                                                   hostSlicePitch, to, waitCount, waits, event),
                      blocks != CL_FALSE);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                          const std::size_t* origin, const std::size_t* region,
                          std::size_t rowPitch, std::size_t slicePitch, void* to, cl_uint waitCount,
                          const cl_event* waits, cl_event* event) {
  return afterWaiting(next.clEnqueueReadImage(queue, image, blocks, origin, region, rowPitch,
                                              slicePitch, to, waitCount, waits, event),
                      blocks != CL_FALSE);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         std::size_t origin, std::size_t bytes, cl_uint waitCount,
                         const cl_event* waits, cl_event* event, cl_int* error) {
  return afterWaiting(next.clEnqueueMapBuffer(queue, buffer, blocks, flags, origin, bytes,
                                              waitCount, waits, event, error),
                      blocks != CL_FALSE);
}

void* clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                        const std::size_t* origin, const std::size_t* region, std::size_t* rowPitch,
                        std::size_t* slicePitch, cl_uint waitCount, const cl_event* waits,
                        cl_event* event, cl_int* error) {
  return afterWaiting(next.clEnqueueMapImage(queue, image, blocks, flags, origin, region, rowPitch,
                                             slicePitch, waitCount, waits, event, error),
                      blocks != CL_FALSE);
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocks, cl_map_flags flags, void* start,
                       std::size_t bytes, cl_uint waitCount, const cl_event* waits,
                       cl_event* event) {
  return afterWaiting(
      next.clEnqueueSVMMap(queue, blocks, flags, start, bytes, waitCount, waits, event),
      blocks != CL_FALSE);
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocks, void* to, const void* from,
                          std::size_t bytes, cl_uint waitCount, const cl_event* waits,
                          cl_event* event) {
  return afterWaiting(
      next.clEnqueueSVMMemcpy(queue, blocks, to, from, bytes, waitCount, waits, event),
      blocks != CL_FALSE);
}
