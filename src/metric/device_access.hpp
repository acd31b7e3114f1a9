#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "device/device_context.hpp"
#include "metric/seen_launch.hpp"
#include "metric/sizing.hpp"
#include "results/reasons.hpp"
#include "results/row_name.hpp"
#include "system/driver_call.hpp"

namespace clgauge {

class RowDump;

// The device lacks something that the row needs. The message says what.
class Unsupported : public RowError {
 public:
  explicit Unsupported(const std::string& text, ReasonCode why = ReasonCode::Lacking)
      : RowError(why, text) {}
};

// Something optional that a kernel uses. If the kernel doesn't build and neither does `probe`,
// the driver lists a feature that it lacks: the row is unsupported, not failed.
struct Feature {
  std::string name;
  std::string extension;  // to enable, if any
  std::string probe;      // the least kernel that uses it
};

struct KernelSpec {
  std::string file;    // in kernels/; macros.cl and common.cl go before it
  std::string source;  // a whole program, in place of a file
  std::string name;
  std::uint32_t groupSize = 1;  // work-items, over all dimensions; a file also gets it as GROUP
  Parameters defines;
  const Feature* feature = nullptr;
  std::string prelude;  // source to go before the file's, for what an option can't carry
  std::string options;  // more for the compiler
};

// A program as the driver gets it.
struct ProgramSource {
  std::string code;  // OpenCL C, or a SPIR-V module
  std::string options;
  std::string dumped;  // what --dump saves as the code
};

struct Kernel {
  cl::Kernel handle;
  std::uint32_t groupSize = 1;
};

// Thrown by DeviceAccess::kernel; the row is then built again within `limit`.
class GroupTooLarge : public std::runtime_error {
 public:
  explicit GroupTooLarge(std::size_t allowed)
      : std::runtime_error("the kernel allows no work-group of this size"), limit(allowed) {}
  std::size_t limit;
};

// A large buffer that outlives a row, so that the next row of its metric needn't fill another.
struct KeptBuffer {
  cl::Buffer buffer;
  std::uint64_t bytes = 0;
  bool changed = false;  // since it was filled
};

// A row's way to the device. It keeps the row inside its memory budget, and every call under
// the supervisor's timeout. Allocating more than the budget throws Unsupported.
class DeviceAccess {
 public:
  // A rehearsal only builds kernels. Its buffers are empty handles, and it ends with an exception
  // at the first call that needs more of the device. So a fixture that asks for its kernels before
  // it fills its buffers has them compiled ahead of its turn.
  enum class Use { Measuring, Rehearsal };

  DeviceAccess(DeviceContext& shared, DeviceFacts facts, MemoryBudget budget, KeptBuffer& kept,
               Use use = Use::Measuring);
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;
  ~DeviceAccess();

  const DeviceFacts& facts() const { return facts_; }
  const DeviceContext& shared() const { return shared_; }
  std::uint64_t memoryHeld() const { return held_; }
  std::uint64_t memoryLeft() const { return budget_.total - held_; }
  // The largest that is worth having and still fits.
  WorkingSet workingSet() const;
  // With fewer groups if need be, so that `bytesPerItem` fit as well.
  Grid fullGrid(std::uint64_t bytesPerItem) const;

  cl::Buffer buffer(std::uint64_t bytes);
  // A CL_MEM_ALLOC_HOST_PTR buffer, which counts as host memory.
  cl::Buffer pinnedBuffer(std::uint64_t bytes);
  // `fill` is called if the buffer is new, or if this row reads it and an earlier one changed it.
  enum class Kept { ToRead, ToChange };
  cl::Buffer keptBuffer(std::uint64_t bytes, Kept purpose,
                        const std::function<void(const cl::Buffer&)>& fill);
  cl::Image2D image(const cl::ImageFormat& format, std::size_t texelBytes, std::size_t width,
                    std::size_t height);
  cl::Memory image(const cl::ImageFormat& format, const cl_image_desc& shape, std::uint64_t bytes,
                   cl_mem_flags access);
  // Both last as long as this object. Pinned memory is a mapped CL_MEM_ALLOC_HOST_PTR buffer.
  std::span<std::uint32_t> pinnedWords(std::uint64_t bytes);
  std::span<std::uint32_t> pageableWords(std::uint64_t bytes);

  // Tells `dump`, which must outlive this object, of every kernel and launch from now on.
  void reportTo(RowDump& dump) { dump_ = &dump; }
  // For a program that another process builds.
  void reportBuild(const std::string& kernel, const ProgramSource& source) const;

  // From now on, `watcher` sees each launch that is part of a row's time, before it is enqueued.
  // That spoils the time.
  void showTimedLaunches(LaunchWatcher watcher) { watcher_ = std::move(watcher); }
  void setTimed(bool timed) { isWatched_ = timed && watcher_; }

  Kernel kernel(const KernelSpec& spec);
  // Adds nothing to the program or its options.
  Kernel kernel(const ProgramSource& source, const std::string& name, std::uint32_t groupSize);

  template <typename... Arguments>
  cl::Event launch(Kernel& kernel, std::uint64_t groups, const Arguments&... arguments) {
    return launchOver(kernel, groups * kernel.groupSize, kernel.groupSize, arguments...);
  }

  // In one to three dimensions. With cl::NullRange for `local`, the driver chooses the groups.
  template <typename... Arguments>
  cl::Event launchOver(Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local,
                       const Arguments&... arguments) {
    const DriverCall call("clEnqueueNDRangeKernel");
    [[maybe_unused]] cl_uint index = 0;
    (kernel.handle.setArg(index++, arguments), ...);
    if (isWatched_) arguments_ = {SeenArgument::of(arguments)...};
    return enqueue(kernel.handle, global, local);
  }

  // With the arguments that the kernel already has.
  cl::Event enqueue(const cl::Kernel& kernel, const cl::NDRange& global, const cl::NDRange& local,
                    const cl::NDRange& offset = cl::NullRange);

  // Unless they are `blocking`, these two don't wait.
  cl::Event send(const cl::Buffer& to, std::uint64_t offset, std::span<const std::byte> from,
                 bool blocking = false);
  cl::Event fetch(const cl::Buffer& from, std::uint64_t offset, std::span<std::byte> to,
                  bool blocking = false);
  // Waits for either.
  void complete(const cl::Event& transfer) const;

  template <typename Value = std::uint32_t>
  std::vector<Value> read(const cl::Buffer& from, std::size_t count) {
    std::vector<Value> values(count);
    complete(fetch(from, 0, std::as_writable_bytes(std::span(values))));
    return values;
  }

  template <typename Value>
  void write(const cl::Buffer& to, const std::vector<Value>& values) {
    complete(send(to, 0, std::as_bytes(std::span(values))));
  }

 private:
  struct Mapping {
    cl::Buffer buffer;
    void* address;
  };
  struct FreePages {
    void operator()(void* pages) const;
  };

  void endRehearsal() const;
  void reserve(std::uint64_t bytes);
  void reserveOnHost(std::uint64_t bytes);

  DeviceContext& shared_;
  DeviceFacts facts_;
  MemoryBudget budget_;
  KeptBuffer& kept_;
  Use use_;
  RowDump* dump_ = nullptr;
  LaunchWatcher watcher_;
  bool isWatched_ = false;
  std::vector<SeenArgument> arguments_;  // of the next launch
  std::uint64_t held_ = 0;
  std::uint64_t heldOnHost_ = 0;
  std::vector<Mapping> mappings_;
  std::vector<std::unique_ptr<void, FreePages>> pages_;
};

}  // namespace clgauge
