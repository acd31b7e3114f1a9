#pragma once

#include <stdexcept>

#include "system/process.hpp"

namespace clgauge {

// A signal has asked this process to end. The message is such as "interrupted (SIGINT)".
class Interrupted : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// While one of these lives, a signal that would end this process makes every wait for a child
// throw Interrupted instead. The process ends by that signal when the object goes, so declare it
// before whatever must be cleaned up first.
class Supervision {
 public:
  Supervision();
  Supervision(const Supervision&) = delete;
  Supervision& operator=(const Supervision&) = delete;
  ~Supervision();

  static void throwIfSignalled();

  static ProcessEnd run(const ProcessSpec& spec);

 private:
  std::vector<int> heldSignals_;
};

}  // namespace clgauge
