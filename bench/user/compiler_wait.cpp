#include "compiler_wait.hpp"

#include <ctime>
#include <thread>
#include <utility>

#include "system/driver_call.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {
namespace {

double secondsOn(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double cpuSecondsOfOtherThreads() {
  return secondsOn(CLOCK_PROCESS_CPUTIME_ID) - secondsOn(CLOCK_THREAD_CPUTIME_ID);
}

}  // namespace

void awaitCompiler(const char* call, const std::function<bool()>& isDone) {
  // After either, a compiler counts as caught in a loop.
  constexpr double kMostCpuSeconds = 600;
  constexpr double kMostWallSeconds = 3600;
  constexpr double kWindowSeconds = 0.1;
  constexpr double kBusyShare = 0.01;  // a crowded host may give it little more
  const DriverCall waiting(call);
  const WallClock whole;
  const double usedAtFirst = cpuSecondsOfOtherThreads();
  double used = usedAtFirst;
  double windowStart = 0;
  while (!isDone()) {
    const double window = whole.seconds() - windowStart;
    if (window < kWindowSeconds) continue;
    const double usedBefore = std::exchange(used, cpuSecondsOfOtherThreads());
    windowStart += window;
    if (used - usedBefore > kBusyShare * window && used - usedAtFirst < kMostCpuSeconds &&
        windowStart < kMostWallSeconds) {
      const DriverCall signOfLife(call);
    }
  }
}

void awaitStart(const cl::CommandQueue& queue, const cl::Event& launch) {
  const DriverCall call("clFlush");
  queue.flush();
  awaitCompiler("compiling a kernel for its first launch", [&] {
    if (launch.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_RUNNING) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return false;
  });
}

}  // namespace clgauge
