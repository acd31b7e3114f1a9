#include "compiler_wait.hpp"

#include <ctime>
#include <thread>

#include "system/driver_call.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {

void awaitCompiler(const char* call, const std::function<bool()>& isDone) {
  // After that, a compiler counts as caught in a loop.
  constexpr double kLongestBuildSeconds = 600;
  constexpr double kWindowSeconds = 0.05;
  constexpr double kBusyShare = 0.1;
  const DriverCall waiting(call);
  const WallClock whole;
  double windowStart = 0;
  std::clock_t used = std::clock();
  while (!isDone()) {
    const double window = whole.seconds() - windowStart;
    if (window < kWindowSeconds) continue;
    const double busy = static_cast<double>(std::clock() - used) / CLOCKS_PER_SEC;
    if (busy > kBusyShare * window && whole.seconds() < kLongestBuildSeconds) {
      const DriverCall signOfLife(call);
    }
    windowStart += window;
    used = std::clock();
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
