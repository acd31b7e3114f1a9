#pragma once

#include "system/process.hpp"

namespace clgauge {

// While one of these lives, a signal that would end this process kills the running child instead
// and makes run() throw. The process ends by that signal when the object goes, so declare it before
// whatever must be cleaned up first. There may be one at a time.
class Supervision {
 public:
  Supervision();
  Supervision(const Supervision&) = delete;
  Supervision& operator=(const Supervision&) = delete;
  ~Supervision();

  ProcessEnd run(const ProcessSpec& spec) const;

 private:
  std::vector<int> heldSignals_;
};

}  // namespace clgauge
