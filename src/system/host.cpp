#include "system/host.hpp"

#include <unistd.h>

#include <array>
#include <fstream>

#include "system/topology.hpp"

namespace clgauge {

std::string hostName() {
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "unknown";
}

unsigned usableCpus() { return threadsOfThisProcess().size(); }

bool mayUseEveryCpu() { return usableCpus() == sysconf(_SC_NPROCESSORS_ONLN); }

double secondsKeptWaiting() {
  double running = 0;
  double waiting = 0;
  std::ifstream("/proc/thread-self/schedstat") >> running >> waiting;
  return waiting * 1e-9;
}

}  // namespace clgauge
