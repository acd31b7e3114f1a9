#include "system/supervision.hpp"

#include <atomic>
#include <csignal>

namespace clgauge {
namespace {

std::atomic<int> receivedSignal = 0;

void onSignal(int signal) {
  int none = 0;
  receivedSignal.compare_exchange_strong(none, signal);
}

}  // namespace

Supervision::Supervision() {
  for (const int signal :
       {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGUSR1, SIGUSR2, SIGALRM, SIGTRAP, SIGXCPU}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // such as SIGHUP under nohup
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
    heldSignals_.push_back(signal);
  }
  // A file size limit then shows as a failed write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

Supervision::~Supervision() {
  for (const int signal : heldSignals_) std::signal(signal, SIG_DFL);
  if (receivedSignal != 0) std::raise(receivedSignal);
}

void Supervision::throwIfSignalled() {
  if (receivedSignal != 0) throw Interrupted("interrupted (" + signalName(receivedSignal) + ")");
}

ProcessEnd Supervision::run(const ProcessSpec& spec) {
  Process child(spec);
  for (;;) {
    const auto end = child.waitFor(0.1);
    throwIfSignalled();
    if (end) return *end;
  }
}

}  // namespace clgauge
