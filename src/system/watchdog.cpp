#include "system/watchdog.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <utility>

namespace clgauge {
namespace {

std::mutex callMutex;
const char* pendingCall = nullptr;
std::uint64_t callChanges = 0;

const char* replacePendingCall(const char* name) {
  const std::lock_guard lock(callMutex);
  ++callChanges;
  return std::exchange(pendingCall, name);
}

}  // namespace

DriverCall::DriverCall(const char* name) : outer_(replacePendingCall(name)) {}

DriverCall::~DriverCall() { replacePendingCall(outer_); }

Watchdog::Watchdog(double seconds, std::function<void(const std::string&)> onTimeout)
    : thread_([seconds, handler = std::move(onTimeout)](const std::stop_token& stop) {
        // Ticks are counted instead of clock time, so a suspended job isn't taken for a hang.
        const std::chrono::duration<double> tick(std::min(seconds / 4, 0.25));
        std::condition_variable_any never;
        std::unique_lock lock(callMutex);
        double waited = 0;
        while (!stop.stop_requested()) {
          const std::uint64_t before = callChanges;
          never.wait_for(lock, stop, tick, [] { return false; });
          const bool stuck = pendingCall != nullptr && callChanges == before;
          waited = stuck ? waited + tick.count() : 0;
          if (waited >= seconds) return handler(pendingCall);
        }
      }) {}

}  // namespace clgauge
