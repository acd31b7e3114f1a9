#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "device/target.hpp"
#include "harness/sizing.hpp"
#include "harness/workload.hpp"
#include "results/row_name.hpp"
#include "system/watchdog.hpp"

namespace clgauge {

// Something optional that a kernel uses. If the kernel doesn't build and neither does `probe`,
// the driver lists a feature that it lacks: the row is unsupported, not failed.
struct Feature {
  std::string name;
  std::string extension;  // to enable, if any
  std::string probe;      // the least kernel that uses it
};

struct KernelSpec {
  std::string file;  // in kernels/
  std::string name;
  std::uint32_t groupSize = 1;  // also defined as GROUP
  Parameters defines;
  const Feature* feature = nullptr;
  std::string prelude;  // source to go before the file's, for what an option can't carry
  std::string options;  // more for the compiler
};

struct Kernel {
  cl::Kernel handle;
  std::uint32_t groupSize = 1;
};

// Thrown by Rig::kernel; the harness then builds the row again within `limit`.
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
};

// A row's way to the device. It keeps the row inside its memory budget, and every call in sight
// of the watchdog. Allocating more than the budget throws Unsupported.
class Rig {
 public:
  Rig(Target& target, DeviceFacts facts, MemoryBudget budget, KeptBuffer& kept);
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;
  ~Rig();

  const DeviceFacts& facts() const { return facts_; }
  const Target& target() const { return target_; }
  std::uint64_t memoryHeld() const { return held_; }
  std::uint64_t memoryLeft() const { return budget_.total - held_; }
  // The largest that is worth having and still fits.
  WorkingSet workingSet() const;
  // With fewer groups if need be, so that `bytesPerItem` fit as well.
  Grid fullGrid(std::uint64_t bytesPerItem) const;

  cl::Buffer buffer(std::uint64_t bytes);
  // A CL_MEM_ALLOC_HOST_PTR buffer, which counts as host memory.
  cl::Buffer pinnedBuffer(std::uint64_t bytes);
  // `fill` is called only if the buffer is new.
  cl::Buffer keptBuffer(std::uint64_t bytes, const std::function<void(const cl::Buffer&)>& fill);
  cl::Image2D image(const cl::ImageFormat& format, std::size_t texelBytes, std::size_t width,
                    std::size_t height);
  // Both last as long as the rig. Pinned memory is a mapped CL_MEM_ALLOC_HOST_PTR buffer.
  std::span<std::uint32_t> pinnedWords(std::uint64_t bytes);
  std::span<std::uint32_t> pageableWords(std::uint64_t bytes);

  Kernel kernel(const KernelSpec& spec);

  template <typename... Arguments>
  cl::Event launch(Kernel& kernel, std::uint64_t groups, const Arguments&... arguments) {
    const DriverCall call("clEnqueueNDRangeKernel");
    cl_uint index = 0;
    (kernel.handle.setArg(index++, arguments), ...);
    cl::Event event;
    target_.queue().enqueueNDRangeKernel(kernel.handle, cl::NullRange, groups * kernel.groupSize,
                                         kernel.groupSize, nullptr, &event);
    return event;
  }

  // These two don't wait.
  cl::Event send(const cl::Buffer& to, std::uint64_t offset, std::span<const std::byte> from);
  cl::Event fetch(const cl::Buffer& from, std::uint64_t offset, std::span<std::byte> to);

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

  void reserve(std::uint64_t bytes);
  void reserveOnHost(std::uint64_t bytes);
  void complete(const cl::Event& transfer) const;
  const cl::Program& program(const KernelSpec& spec);

  Target& target_;
  DeviceFacts facts_;
  MemoryBudget budget_;
  KeptBuffer& kept_;
  std::uint64_t held_ = 0;
  std::uint64_t heldOnHost_ = 0;
  std::vector<Mapping> mappings_;
  std::vector<std::unique_ptr<void, FreePages>> pages_;
};

}  // namespace clgauge
