#include "device/device_context.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "common/text.hpp"
#include "device/driver_advice.hpp"
#include "device/error_names.hpp"
#include "system/driver_call.hpp"
#include "system/driver_side_effects.hpp"

namespace clgauge {
namespace {

std::string buildLog(const cl::Program& program, const cl::Device& device) {
  try {
    return std::string(trimmed(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device)));
  } catch (const cl::Error&) {
    return "the driver gave no build log";
  }
}

// Looked up when it is needed, since a loader of OpenCL 1.2 doesn't have it.
cl::Program programOfSpirv(const cl::Context& context, const std::string& module) {
  constexpr const char* kName = "clCreateProgramWithIL";
  using Create = cl_program(cl_context, const void*, std::size_t, cl_int*);
  auto* create = reinterpret_cast<Create*>(dlsym(RTLD_DEFAULT, kName));
  cl_int status = CL_INVALID_OPERATION;
  cl_program program =
      create == nullptr ? nullptr : create(context(), module.data(), module.size(), &status);
  if (status != CL_SUCCESS) throw cl::Error(status, kName);
  return cl::Program(program);
}

}  // namespace

std::string describe(const std::exception& error) {
  const auto* opencl = dynamic_cast<const cl::Error*>(&error);
  if (opencl == nullptr) return printable(error.what());
  return fmt::format("{}: {}", opencl->what(), errorName(opencl->err()));
}

DeviceContext::DeviceContext(const Device& device, bool wantsProfiling)
    : hasProfiling_(wantsProfiling) {
  const DriverCall call("creating a context");
  device_ = cl::Device(device.id, true);
  context_ = cl::Context(device_);
  try {
    queue_ = cl::CommandQueue(context_, device_, wantsProfiling ? CL_QUEUE_PROFILING_ENABLE : 0);
  } catch (const cl::Error&) {
    queue_ = cl::CommandQueue(context_, device_);
    hasProfiling_ = false;
  }
}

// Released here, under the timeout. A lost context fails its releases, and only the
// bindings' destructors ignore that.
DeviceContext::~DeviceContext() {
  const DriverCall call("releasing the context");
  const cl::Context context(std::move(context_));
  const cl::CommandQueue queue(std::move(queue_));
  programs_.clear();
}

cl::Program DeviceContext::build(const std::string& source, const std::string& options) const {
  const DriverCall call("clBuildProgram");
  undoDriverSideEffects();
  return compile(source, options);
}

cl::Program DeviceContext::compile(const std::string& source, const std::string& options) const {
  constexpr std::size_t kLongestLog = 2000;
  cl::Program program =
      isSpirv(source) ? programOfSpirv(context_, source) : cl::Program(context_, source);
  const cl_int status = clBuildProgram(program(), 1, &device_(), options.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return program;
  const auto platform = cl::Platform(device_.getInfo<CL_DEVICE_PLATFORM>());
  const std::string log = buildLog(program, device_);
  throw BuildError(
      fmt::format("clBuildProgram: {}: {}{}", errorName(status), log.substr(0, kLongestLog),
                  kernelCacheAdvice(platform.getInfo<CL_PLATFORM_NAME>())),
      log);
}

cl::Program DeviceContext::program(const std::string& source, const std::string& options) {
  const std::string key = options + '\n' + source;
  std::packaged_task<cl::Program()> building([&] {
    try {
      return compile(source, options);
    } catch (const BuildError&) {
      // PoCL can fail a build that another rank is writing to the same
      // cache at that moment.
      return compile(source, options);
    }
  });
  std::unique_lock lock(programsMutex_);
  const auto [entry, isNew] = programs_.try_emplace(key, building.get_future());
  const std::shared_future<cl::Program> built = entry->second;
  lock.unlock();
  const DriverCall call("clBuildProgram");
  if (isNew) building();
  try {
    return built.get();
  } catch (const std::exception&) {
    // The next row that wants this program tries again.
    lock.lock();
    if (isNew) programs_.erase(key);
    throw;
  }
}

void DeviceContext::wait(const std::vector<cl::Event>& events) {
  if (events.empty()) return;
  const DriverCall call("clWaitForEvents");
  static_assert(sizeof(cl::Event) == sizeof(cl_event));
  const cl_int waited = clWaitForEvents(static_cast<cl_uint>(events.size()),
                                        reinterpret_cast<const cl_event*>(events.data()));
  if (waited != CL_SUCCESS && waited != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) {
    throw cl::Error(waited, "clWaitForEvents");
  }
  for (const cl::Event& event : events) {
    const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    if (status < 0) throw cl::Error(status, "clWaitForEvents, the command's status");
  }
  if (waited != CL_SUCCESS) throw cl::Error(waited, "clWaitForEvents");
}

void DeviceContext::finish() const {
  const DriverCall call("clFinish");
  queue_.finish();
}

bool DeviceContext::responds() const noexcept {
  const DriverCall call("testing the context");
  try {
    constexpr cl_uint kSent = 0xC1A6E;
    cl_uint received = 0;
    const cl::Buffer word(context_, CL_MEM_READ_WRITE, sizeof kSent);
    queue_.enqueueWriteBuffer(word, CL_TRUE, 0, sizeof kSent, &kSent);
    queue_.enqueueReadBuffer(word, CL_TRUE, 0, sizeof received, &received);
    return true;
  } catch (const cl::Error&) {
    return false;
  }
}

}  // namespace clgauge
