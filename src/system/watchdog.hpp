#pragma once

#include <functional>
#include <string>
#include <thread>

namespace clgauge {

// Marks a call into the driver, which may never return, for as long as it lives.
class DriverCall {
 public:
  explicit DriverCall(const char* name);
  DriverCall(const DriverCall&) = delete;
  DriverCall& operator=(const DriverCall&) = delete;
  ~DriverCall();

 private:
  const char* outer_;
};

// Calls `onTimeout` with the call's name, from a thread of its own, once a DriverCall has gone
// unanswered for `seconds`. The caller of the driver is held back from then on, so the handler
// has the program's state to itself; it must end the process.
class Watchdog {
 public:
  Watchdog(double seconds, std::function<void(const std::string& call)> onTimeout);

 private:
  std::jthread thread_;
};

}  // namespace clgauge
