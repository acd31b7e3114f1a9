#include "supervisor/worker_process.hpp"

#include <fmt/format.h>

#include <csignal>
#include <thread>

#include "common/errors.hpp"
#include "common/text.hpp"
#include "device/installed_drivers.hpp"
#include "system/supervision.hpp"

namespace clgauge {
namespace {

constexpr double kTickSeconds = 0.2;
// The results are safe by then, and a sound driver takes well under a second.
constexpr double kUnloadSeconds = 4;

}  // namespace

std::map<std::string, std::string> WorkerSpec::wholeEnvironment() const {
  auto whole = environment;
  whole.merge(ownEnvironment());
  return whole;
}

WorkerProcess::WorkerProcess(const WorkerSpec& spec)
    : timeoutSeconds_(spec.timeoutSeconds), unloadSeconds_(spec.timeoutSeconds) {
  auto [ours, theirs] = Channel::makePair();
  channel_ = std::move(ours);
  auto words = split(valueOf(spec.wholeEnvironment(), "CLGAUGE_WORKER_PREFIX"), ' ');
  std::erase(words, "");
  // A tool that runs the worker may write its report at the end, and whoever raises --timeout
  // expects a slow driver.
  if (words.empty() && timeoutSeconds_ <= kUsualTimeoutSeconds)
    unloadSeconds_ = std::min(timeoutSeconds_, kUnloadSeconds);
  words.insert(words.end(),
               {spec.program, "worker", fmt::format("--channel={}", theirs->descriptor()),
                fmt::format("--calls={}", calls_.descriptor())});
  process_.emplace(ProcessSpec{.words = words,
                               .environment = spec.environment,
                               .errors = spec.errors,
                               .outputToErrors = true,
                               .descriptors = {theirs->descriptor(), calls_.descriptor()}});
  theirs.reset();
  try {
    if (ask({{"request", "hello"}}) == kProtocolVersion) return;
  } catch (const WorkerLost& lost) {
    throw NotAWorker(fmt::format("{} did not start as a worker: {}", words.front(), lost.what()));
  }
  throw NotAWorker(spec.program + " is a release of clgauge whose workers take other requests");
}

std::string WorkerProcess::describeEnd(const ProcessEnd& end) const {
  const std::string call = calls_.pendingCall();
  const std::string where = call.empty() ? "" : " in " + call;
  if (end.signal == SIGKILL) {
    return fmt::format("the worker was killed (SIGKILL){}; the host may have run out of memory",
                       where);
  }
  if (end.signal != 0)
    return fmt::format("the driver crashed ({}){}", signalName(end.signal), where);
  return fmt::format("the driver ended the process (exit {}){}", end.exitCode, where);
}

Message WorkerProcess::receive() {
  // A driver can also hang where no call is marked, but so long a silence may be the host's work.
  constexpr double kLongestHostWork = 120;
  // Ticks are counted instead of clock time, so a suspended job isn't taken for a hang.
  const double tick = std::min(timeoutSeconds_ / 4, kTickSeconds);
  for (double silence = 0;;) {
    const std::uint64_t before = calls_.changes();
    const auto line = channel_->receive(tick);
    if (line) return Message::parse(*line);
    Supervision::throwIfSignalled();
    if (const auto end = process_->waitFor(channel_->closed() ? tick : 0)) {
      if (const auto last = channel_->receive(0)) return Message::parse(*last);
      // Ctrl-C reaches both processes, and perhaps the worker first.
      if (end->signal != 0) std::this_thread::sleep_for(std::chrono::milliseconds(20));
      Supervision::throwIfSignalled();
      throw WorkerLost(ReasonCode::Crashed, describeEnd(*end));
    }
    silence = calls_.changes() == before ? silence + tick : 0;
    const std::string call = calls_.pendingCall();
    if (silence < timeoutSeconds_ + (call.empty() ? kLongestHostWork : 0)) continue;
    process_->send(SIGKILL);
    throw WorkerLost(ReasonCode::Hung,
                     fmt::format("no answer from the driver in {} s (--timeout){}{}",
                                 timeoutSeconds_, call.empty() ? "" : ": ", call));
  }
}

Message WorkerProcess::ask(const Message& request, const OnNotice& onNotice) {
  Supervision::throwIfSignalled();
  channel_->send(lineOf(request));
  Message reply = receive();
  for (; reply.contains("notice"); reply = receive()) {
    if (onNotice) onNotice(reply);
    Supervision::throwIfSignalled();
  }
  if (reply.contains("answer")) return std::move(reply["answer"]);
  const std::string error = reply.at("error");
  if (reply.at("exit_code") == ExitCode::BadInput) throw InputError(error);
  if (reply.at("exit_code") == ExitCode::NoDevice) throw NoDeviceError(error);
  throw std::runtime_error(error);
}

std::optional<std::string> WorkerProcess::close() {
  channel_.reset();
  for (double waited = 0; waited < unloadSeconds_; waited += kTickSeconds) {
    const auto end = process_->waitFor(kTickSeconds);
    Supervision::throwIfSignalled();
    if (!end) continue;
    if (end->exitCode == 0) return std::nullopt;
    return "while it was being unloaded, " + describeEnd(*end);
  }
  process_->send(SIGKILL);
  return fmt::format("no answer from the driver in {} s while it was being unloaded",
                     unloadSeconds_);
}

}  // namespace clgauge
