#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "system/channel.hpp"
#include "system/process.hpp"

namespace clgauge {

// A signal to the whole process group, such as Ctrl-C, reaches the application by itself. One to
// this process alone must be passed on. An idle child in the same group, the witness, tells the two
// apart.
class SignalRelay {
 public:
  SignalRelay();
  SignalRelay(const SignalRelay&) = delete;
  SignalRelay& operator=(const SignalRelay&) = delete;
  ~SignalRelay();

  void passOn(const Process& application);

  // Whether a signal has come that asks a program to end.
  bool sawStop() const { return sawStop_; }

 private:
  std::uint64_t askWitness();

  std::vector<int> relayed_;
  pid_t witness_ = -1;
  std::unique_ptr<Channel> toWitness_;
  bool sawStop_ = false;
};

}  // namespace clgauge
