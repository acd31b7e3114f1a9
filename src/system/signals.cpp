#include "system/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "system/files.hpp"

namespace clgauge {
namespace {

struct FatalSignal {
  int number;
  std::string_view cause;
};

constexpr std::array<FatalSignal, 9> kFatalSignals = {{
    {SIGINT, "interrupted (SIGINT)"},
    {SIGTERM, "terminated (SIGTERM)"},
    {SIGHUP, "hung up (SIGHUP)"},
    {SIGQUIT, "quit (SIGQUIT)"},
    {SIGSEGV, "crashed (SIGSEGV)"},
    {SIGBUS, "crashed (SIGBUS)"},
    {SIGILL, "crashed (SIGILL)"},
    {SIGABRT, "crashed (SIGABRT)"},
    {SIGFPE, "crashed (SIGFPE)"},
}};

// Whoever takes the pointer out owns the words, so a handler never reads freed ones.
std::atomic<LastWords*> pendingWords = nullptr;
pid_t ownProcess = 0;

bool speak(std::string_view cause) {
  // A compiler's forked child inherits the handlers, but not the right to speak.
  if (getpid() != ownProcess) return false;
  const LastWords* words = pendingWords.exchange(nullptr);
  if (words == nullptr) return false;
  for (const auto& text : words->texts) tryWriteAll(text.descriptor, text.content);
  for (const auto part :
       std::array<std::string_view, 5>{"\nclgauge: ", cause, " during ", words->activity, "\n"}) {
    tryWriteAll(kStandardErrors, part);
  }
  return true;
}

void onSignal(int number) {
  for (const FatalSignal& fatal : kFatalSignals) {
    if (fatal.number == number) speak(fatal.cause);
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void onExit() {
  if (speak("the driver ended the process")) std::_Exit(EXIT_FAILURE);
}

// Drivers built on LLVM put in handlers of their own when they first compile, hence every time.
void installHandlers() {
  for (const FatalSignal& fatal : kFatalSignals) {
    struct sigaction action {};
    sigaction(fatal.number, nullptr, &action);
    // PoCL needs its own SIGFPE handler: OpenCL's integer division must not trap.
    const bool taken = fatal.number == SIGFPE && action.sa_handler != SIG_DFL;
    if (action.sa_handler == SIG_IGN || taken) continue;
    action = {};
    action.sa_handler = onSignal;
    sigfillset(&action.sa_mask);
    sigaction(fatal.number, &action, nullptr);
  }
  // A file size limit then shows as a failed write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace

void setLastWords(LastWords words) {
  if (ownProcess == 0) {
    ownProcess = getpid();
    std::atexit(onExit);
  }
  const std::unique_ptr<LastWords> earlier(pendingWords.exchange(new LastWords(std::move(words))));
  installHandlers();
}

void clearLastWords() { const std::unique_ptr<LastWords> earlier(pendingWords.exchange(nullptr)); }

}  // namespace clgauge
