#include "system/supervision.hpp"

#include <atomic>
#include <csignal>
#include <stdexcept>

namespace clgauge {
namespace {

std::atomic<int> receivedSignal = 0;
std::atomic<const Process*> runningChild = nullptr;

void onSignal(int signal) {
  int none = 0;
  receivedSignal.compare_exchange_strong(none, signal);
  // A child that is stuck in its driver would not heed anything gentler.
  if (const Process* child = runningChild) child->send(SIGKILL);
}

void throwIfSignalled() {
  if (receivedSignal != 0) throw std::runtime_error("interrupted");
}

}  // namespace

Supervision::Supervision() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // such as SIGHUP under nohup
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
    heldSignals_.push_back(signal);
  }
}

Supervision::~Supervision() {
  for (const int signal : heldSignals_) std::signal(signal, SIG_DFL);
  if (receivedSignal != 0) std::raise(receivedSignal);
}

ProcessEnd Supervision::run(const ProcessSpec& spec) const {
  Process child(spec);
  runningChild = &child;
  if (receivedSignal != 0) child.send(SIGKILL);
  const ProcessEnd end = child.wait();
  runningChild = nullptr;
  throwIfSignalled();
  return end;
}

}  // namespace clgauge
