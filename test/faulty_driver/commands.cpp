// Faults in timed commands: those between the harness's clFinish and its next clWaitForEvents.
// So a fixture waits for events in `prepare` and `check`, and calls clFinish only in `launch`.
//
//   FAULT_ACTION  what happens to a launch (see `afflict`, and misplacement.cpp)
//   FAULT_AT      which of a row's timed launches, from 1; FAULT_FROM: that one and all after it
//   FAULT_KERNEL  only kernels whose name starts so; the reference kernel only if it is named
//
// FAULT_NO_KERNELS skips every kernel, timed or not. FAULT_SLOWER_AFTER names a kernel; once that
// has run, the reference kernel takes several times as long.

#include <array>
#include <csignal>
#include <cstring>
#include <mutex>
#include <vector>

#include "faults.hpp"

namespace {

using namespace faults;

std::mutex mutex;
std::atomic<bool> timing = false;
int finishesWhileTiming = 0;
std::atomic<bool> hasWaited = false;
cl_ulong timedLaunches = 0;
bool hangAtWait = false;
bool failAtWait = false;
bool lostForGood = false;
bool slowed = false;
std::vector<std::vector<char>> leaked;

enum class Fate { Run, Skip, Halve, Misplace, Refuse };

std::string nameOf(cl_kernel kernel) {
  std::array<char, 256> name{};
  REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
  return name.data();
}

Fate afflict(const std::string& kernel) {
  const std::scoped_lock lock(mutex);
  if (contextLost) return Fate::Refuse;
  // The one kernel of a process whose whole life is timed.
  if (kernel == "first_result" && !setting("FROM").empty()) {
    timing = true;
    timedLaunches = number("FROM");
  }
  if (!kernel.empty() && !setting("NO_KERNELS").empty()) return Fate::Skip;
  const std::string only = setting("KERNEL");
  const bool chosen = only.empty() ? kernel != "reference" : kernel.starts_with(only);
  const bool due = timedLaunches == number("AT") || timedLaunches >= number("FROM", CL_ULONG_MAX);
  if (!timing || !chosen || !due) return Fate::Run;

  const std::string action = setting("ACTION");
  if (action == "skip") return Fate::Skip;
  if (action == "halve") return Fate::Halve;
  if (misplaces(action)) return Fate::Misplace;
  if (action == "refuse") return Fate::Refuse;
  if (action == "leak") leaked.emplace_back(256 * 1024, 1);
  if (action == "exit") std::exit(0);
  if (action == "signal") kill(getpid(), static_cast<int>(number("SIGNAL")));
  hangAtWait = action == "hang" || action == "signal";
  failAtWait = action == "end_badly";
  stampsBroken = stampsBroken || action == "break_stamps";
  lostForGood = action == "lose_for_good";
  contextLost = lostForGood || action == "lose";
  return contextLost ? Fate::Refuse : Fate::Run;
}

// Halves the outermost dimension that has two units or more. Gives false if none has.
bool halve(Extent& extent) {
  for (size_t dimension = extent.sizes.size(); dimension-- > 0;) {
    const size_t units = extent.sizes.at(dimension) / extent.units.at(dimension);
    if (units < 2) continue;
    extent.sizes.at(dimension) = units / 2 * extent.units.at(dimension);
    return true;
  }
  return false;
}

}  // namespace

cl_int faults::submit(const Command& command, Extent extent,
                      const std::function<cl_int(const size_t*)>& enqueue) {
  if (oversizedBufferAwaitsUse) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  const Fate fate = afflict(command.kernel);
  if (fate == Fate::Refuse) return CL_OUT_OF_RESOURCES;
  if (fate == Fate::Misplace) {
    watchForResults(command.onHost);
    const cl_int status = enqueue(extent.sizes.data());
    if (command.blocking == CL_TRUE) misplaceResults();
    return status;
  }
  if (fate == Fate::Run || (fate == Fate::Halve && halve(extent))) {
    return enqueue(extent.sizes.data());
  }
  return REAL(clEnqueueMarkerWithWaitList)(command.queue, command.waits, command.waitList,
                                           command.event);
}

void faults::copyForMapping(void* to, const void* from, size_t bytes) {
  const Fate fate = afflict("");
  if (fate == Fate::Skip || fate == Fate::Refuse) return;
  if (fate == Fate::Misplace) watchForResults({static_cast<std::byte*>(to), bytes});
  std::memcpy(to, from, fate == Fate::Halve ? bytes / 2 : bytes);
  misplaceResults();
}

// An allocation starts a new row, unless a timed launch makes it. Only one clFinish comes before a
// launch, and the end of a row brings more.
void faults::noteAllocation() {
  const std::scoped_lock lock(mutex);
  if (timing && finishesWhileTiming == 1 && hasWaited) return;
  timing = false;
  timedLaunches = 0;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* data,
                           cl_int* status) {
  if (lostForGood || setting("ACTION") == "no_context") {
    return refuse<cl_context>(status, CL_DEVICE_NOT_AVAILABLE);
  }
  contextLost = false;
  return REAL(clCreateContext)(properties, count, devices, notify, data, status);
}

cl_int clFinish(cl_command_queue queue) {
  const cl_int status = REAL(clFinish)(queue);
  const std::scoped_lock lock(mutex);
  misplaceResults();
  timedLaunches += timing ? 0 : 1;
  finishesWhileTiming = timing ? finishesWhileTiming + 1 : 1;
  timing = true;
  return contextLost ? CL_OUT_OF_RESOURCES : status;
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  timing = false;
  hasWaited = true;
  if (hangAtWait) hang();
  const cl_int status = REAL(clWaitForEvents)(count, events);
  misplaceResults();
  stopWatching();
  return failAtWait ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : status;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void* value, size_t* used) {
  const cl_int status = REAL(clGetEventInfo)(event, name, size, value, used);
  if (failAtWait && name == CL_EVENT_COMMAND_EXECUTION_STATUS) {
    failAtWait = false;
    *static_cast<cl_int*>(value) = CL_OUT_OF_RESOURCES;
  }
  return status;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local,
                              cl_uint waits, const cl_event* waitList, cl_event* event) {
  Extent extent;
  size_t groupSize = 1;
  for (cl_uint dimension = 0; dimension < dimensions; ++dimension) {
    extent.sizes.at(dimension) = global[dimension];
    extent.units.at(dimension) = local != nullptr ? local[dimension] : 1;
    groupSize *= extent.units.at(dimension);
  }
  if (groupSize > number("KERNEL_GROUP_LIMIT", CL_ULONG_MAX)) return CL_INVALID_WORK_GROUP_SIZE;
  const std::string name = nameOf(kernel);
  slowed = slowed || name == setting("SLOWER_AFTER");
  // More groups all compute the same result.
  if (slowed && name == "reference") extent.sizes[0] *= 8 * sysconf(_SC_NPROCESSORS_ONLN);
  if (const cl_ulong rate = number("STAGED_WRITES"))
    usleep(bytesStaged.exchange(0) * 1'000'000 / rate);
  const cl_int status =
      submit({queue, waits, waitList, event, name}, extent, [&](const size_t* items) {
        return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, items, local, waits,
                                            waitList, event);
      });
  spoilCell(queue, timing);
  return status;
}
