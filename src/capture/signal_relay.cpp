#include "capture/signal_relay.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

namespace clgauge {
namespace {

// One bit for each signal that has come to this process. The witness has its own copy.
std::atomic<std::uint64_t> signalsSeen = 0;

// A process runs its signal handlers before it reads a question, however late it gets a CPU.
[[noreturn]] void actAsWitness(Channel& toParent) {
  dieWithParent();
  prctl(PR_SET_NAME, "signal-witness");  // or a signal sent by name would come to both
  while (toParent.awaitLine()) toParent.send(std::to_string(signalsSeen.exchange(0)));
  _exit(0);
}

}  // namespace

SignalRelay::SignalRelay() {
  auto [toWitness, toParent] = Channel::makePair();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM}) {
    // One that is ignored, as under nohup, stays so for the application.
    if (std::signal(signal, [](int number) { signalsSeen |= 1U << number; }) == SIG_IGN) {
      std::signal(signal, SIG_IGN);
    } else {
      relayed_.push_back(signal);
    }
  }
  witness_ = fork();
  if (witness_ == 0) {
    toWitness.reset();
    actAsWitness(*toParent);
  }
  toWitness_ = std::move(toWitness);
}

SignalRelay::~SignalRelay() {
  if (witness_ > 0 && kill(witness_, SIGKILL) == 0) waitpid(witness_, nullptr, 0);
  for (const int signal : relayed_) std::signal(signal, SIG_DFL);
}

std::uint64_t SignalRelay::askWitness() {
  toWitness_->send("");
  return std::stoull(toWitness_->awaitLine().value_or("0"));
}

void SignalRelay::passOn(const Process& application) {
  if (signalsSeen == 0) return;
  // A sender such as `timeout` signals this process first, and then its group.
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  const std::uint64_t own = signalsSeen.exchange(0);
  const std::uint64_t ofGroup = askWitness();
  // The answer also covers what came to the group while it was awaited.
  const std::uint64_t all = own | signalsSeen.fetch_and(~ofGroup);
  sawStop_ = sawStop_ || (all & ~(1U << SIGUSR1 | 1U << SIGUSR2)) != 0;
  for (const int signal : relayed_) {
    if (((own & ~ofGroup) >> signal & 1U) != 0) application.send(signal);
  }
}

}  // namespace clgauge
