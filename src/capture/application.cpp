#include "capture/application.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <thread>

#include "capture/signal_relay.hpp"
#include "common/errors.hpp"
#include "system/files.hpp"

// cmake/EmbedLibrary.cmake defines these.
extern "C" const char clgaugeLibraryStart[], clgaugeLibraryEnd[];

namespace clgauge {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// The one that this process has is the one that the application would have found.
fs::path realLoader() {
  link_map* loader = nullptr;
  void* handle = dlopen("libOpenCL.so.1", RTLD_LAZY);
  if (handle == nullptr || dlinfo(handle, RTLD_DI_LINKMAP, &loader) != 0) {
    throw NoDeviceError("there is no OpenCL loader, libOpenCL.so.1");
  }
  return fs::absolute(loader->l_name);
}

// Returns the variables that make a program load the library.
std::map<std::string, std::string> installLibrary(const fs::path& folder) {
  struct statvfs system {};
  statvfs(folder.c_str(), &system);
  if ((system.f_flag & ST_NOEXEC) != 0 ||
      folder.string().find_first_of(":;$") != std::string::npos) {
    throw InputError(fmt::format("no library can be loaded from {}; set TMPDIR to another folder",
                                 folder.parent_path().string()));
  }
  const fs::path library = folder / "libOpenCL.so.1";
  // A limit on the size of files is then an error here, and what it was for the application.
  const auto onLargeFile = std::signal(SIGXFSZ, SIG_IGN);
  replaceFile(library, {clgaugeLibraryStart, clgaugeLibraryEnd});
  std::signal(SIGXFSZ, onLargeFile);
  // This name can lead to another loader, with other devices. That one is left to the layer.
  if (dlopen("libOpenCL.so", RTLD_LAZY) == dlopen("libOpenCL.so.1", RTLD_LAZY)) {
    fs::create_symlink(library.filename(), folder / "libOpenCL.so");
  }
  fs::create_symlink(realLoader(), folder / kRealLoader);

  auto own = ownEnvironment();
  const std::string& path = own["LD_LIBRARY_PATH"];
  const std::string& layers = own["OPENCL_LAYERS"];
  return {{"LD_LIBRARY_PATH", folder.string() + (path.empty() ? "" : ":" + path)},
          {"OPENCL_LAYERS", (layers.empty() ? "" : layers + ":") + library.string()}};
}

}  // namespace

// Not a file, so a full disk can't take a page from under the application.
SharedLedger::SharedLedger() : id_(shmget(IPC_PRIVATE, sizeof(Ledger), IPC_CREAT | 0600)) {
  void* memory = shmat(id_, nullptr, 0);
  if (reinterpret_cast<std::intptr_t>(memory) == -1) {
    throw std::system_error(errno, std::generic_category(), "cannot share memory");
  }
  // Linux lets others attach it until the last one has gone.
  shmctl(id_, IPC_RMID, nullptr);
  ledger_ = new (memory) Ledger;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&ledger_->mutex, &attributes);
}

SharedLedger::~SharedLedger() { shmdt(ledger_); }

ApplicationEnd runApplication(const std::vector<std::string>& words,
                              const SharedLedger& ledger) try {
  const TemporaryFolder folder;
  ProcessSpec spec{.words = words, .environment = installLibrary(fs::absolute(folder.path()))};
  spec.environment[kLedgerVariable] = std::to_string(ledger.id());
  // These libraries then build from source, and not from their caches of binaries.
  spec.environment["OPENCV_OPENCL_CACHE_ENABLE"] = "0";
  spec.environment["PYOPENCL_NO_CACHE"] = "1";

  SignalRelay relay;
  Process application(spec);
  std::optional<ProcessEnd> end;
  while (!end) {
    std::this_thread::sleep_for(20ms);
    end = application.waitFor(0);
    relay.passOn(application);
  }
  const LedgerLock lock(*ledger);
  ledger->isClosed = true;
  const bool wasKilled = end->signal == SIGINT || end->signal == SIGTERM || end->signal == SIGKILL;
  return {*end, relay.sawStop() || wasKilled, monotonicNanoseconds()};
} catch (const std::system_error& error) {
  const std::string_view message = error.what();
  throw InputError(
      message.starts_with("cannot")
          ? error.what()
          : fmt::format("cannot write to the temporary folder: {}", error.code().message()));
}

void endLike(const ProcessEnd& end) {
  if (end.signal == 0) std::exit(end.exitCode);
  // A core file of this process would replace the application's.
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(end.signal, SIG_DFL);
  std::raise(end.signal);
  std::exit(128 + end.signal);
}

}  // namespace clgauge
