#pragma once

#include <functional>
#include <memory>
#include <stdexcept>

#include "system/channel.hpp"
#include "system/driver_call.hpp"
#include "system/process.hpp"
#include "worker/protocol.hpp"

namespace clgauge {

constexpr double kUsualTimeoutSeconds = 60;

struct WorkerSpec {
  std::string program = ownExecutable();
  std::map<std::string, std::string> environment;  // on top of this process's
  std::filesystem::path errors;  // takes all that the worker prints; standard error if empty
  double timeoutSeconds = kUsualTimeoutSeconds;  // for one call into the driver
  std::shared_ptr<TemporaryFolder> vendorFiles;  // if the environment names a folder made for it

  std::map<std::string, std::string> wholeEnvironment() const;
};

// The worker crashed, hung or ended itself, and has been killed. The message says which.
class WorkerLost : public RowError {
 public:
  using RowError::RowError;
};

// The program is not a build of clgauge that this one can supervise.
class NotAWorker : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// One worker, seen from its supervisor. Any number can run at once, each used by the thread that
// started it. Every wait may throw Interrupted.
class WorkerProcess {
 public:
  using OnNotice = std::function<void(const Message&)>;

  explicit WorkerProcess(const WorkerSpec& spec);

  // Waits for the answer. Throws WorkerLost, or the kind of error that the worker met.
  Message ask(const Message& request, const OnNotice& onNotice = {});

  // Lets the worker unload its driver. Gives a warning if that crashes or hangs.
  std::optional<std::string> close();

 private:
  Message receive();
  std::string describeEnd(const ProcessEnd& end) const;

  double timeoutSeconds_;
  double unloadSeconds_;
  CallMonitor calls_;
  std::unique_ptr<Channel> channel_;
  std::optional<Process> process_;
};

}  // namespace clgauge
