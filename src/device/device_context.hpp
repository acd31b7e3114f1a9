#pragma once

#include <future>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "device/discovery.hpp"
#include "device/opencl.hpp"

namespace clgauge {

// For the built-in kernels. No fast-math flag: they let a compiler fold the work away. Warnings
// would land on the console. No -cl-std either: PoCL 7.1 refuses 2.0, and loses its image functions
// with 1.2.
constexpr const char* kCompilerOptions = "-w";

// The message holds the start of the driver's build log.
class BuildError : public std::runtime_error {
 public:
  BuildError(const std::string& message, std::string wholeLog)
      : std::runtime_error(message), log(std::move(wholeLog)) {}
  std::string log;
};

inline bool isSpirv(std::string_view code) { return code.starts_with("\x03\x02\x23\x07"); }

// "clEnqueueNDRangeKernel: CL_OUT_OF_RESOURCES" for an OpenCL error, else its own message.
std::string describe(const std::exception& error);

// The one context and in-order queue that all rows share, and the programs built for them.
class DeviceContext {
 public:
  // Some drivers crash on a profiling queue, so none is made unless it is wanted.
  DeviceContext(const Device& device, bool wantsProfiling);
  DeviceContext(const DeviceContext&) = delete;
  DeviceContext& operator=(const DeviceContext&) = delete;
  ~DeviceContext();

  const cl::Device& device() const { return device_; }
  const cl::Context& context() const { return context_; }
  const cl::CommandQueue& queue() const { return queue_; }
  bool hasProfiling() const { return hasProfiling_; }

  // `source` is OpenCL C or a SPIR-V module. `program` builds each distinct request only once, and
  // two threads may call it.
  cl::Program build(const std::string& source, const std::string& options) const;
  cl::Program program(const std::string& source, const std::string& options);

  // Throws cl::Error with an event's own status if it ended badly.
  static void wait(const std::vector<cl::Event>& events);
  void finish() const;

  // False once the driver has lost the context, so that even the simplest calls fail.
  bool responds() const noexcept;

 private:
  cl::Program compile(const std::string& source, const std::string& options) const;

  cl::Device device_;
  cl::Context context_;
  cl::CommandQueue queue_;
  bool hasProfiling_ = true;
  std::mutex programsMutex_;
  std::map<std::string, std::shared_future<cl::Program>> programs_;
};

}  // namespace clgauge
