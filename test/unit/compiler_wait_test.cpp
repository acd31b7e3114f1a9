#include "bench/user/compiler_wait.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <thread>

#include "system/driver_call.hpp"
#include "system/wall_clock.hpp"

namespace clgauge::test {
namespace {

// Whether a supervisor sees the worker move within `seconds` of its wait.
bool showsLifeWithin(double seconds) {
  const CallMonitor monitor;
  bool moved = false;
  std::jthread([&] {
    DriverCall::showIn(dup(monitor.descriptor()));
    const WallClock clock;
    std::optional<std::uint64_t> atFirst;
    awaitCompiler("clBuildProgram", [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      if (!atFirst) atFirst = monitor.changes();
      moved = monitor.changes() != *atFirst;
      return moved || clock.seconds() > seconds;
    });
  }).join();
  return moved;
}

TEST(CompilerWait, OnlyABusyCompilerHoldsOffTheTimeout) {
  EXPECT_FALSE(showsLifeWithin(0.3));
  const std::jthread compiler([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
    }
  });
  EXPECT_TRUE(showsLifeWithin(30));
}

}  // namespace
}  // namespace clgauge::test
