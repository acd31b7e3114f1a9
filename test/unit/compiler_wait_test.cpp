#include "bench/user/compiler_wait.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <thread>

#include "system/driver_call.hpp"
#include "system/wall_clock.hpp"

namespace clgauge::test {
namespace {

// Whether a supervisor sees the worker move within `seconds` of a wait that does `step` throughout.
bool showsLifeWhile(const std::function<void()>& step, double seconds) {
  const CallMonitor monitor;
  bool moved = false;
  std::jthread([&] {
    DriverCall::showIn(dup(monitor.descriptor()));
    const WallClock clock;
    std::optional<std::uint64_t> atFirst;
    awaitCompiler("clBuildProgram", [&] {
      step();
      if (!atFirst) atFirst = monitor.changes();
      moved = monitor.changes() != *atFirst;
      return moved || clock.seconds() > seconds;
    });
  }).join();
  return moved;
}

TEST(CompilerWait, OnlyABusyCompilerHoldsOffTheTimeout) {
  EXPECT_TRUE(showsLifeWhile([] {}, 30));
  EXPECT_FALSE(
      showsLifeWhile([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }, 0.2));
}

}  // namespace
}  // namespace clgauge::test
