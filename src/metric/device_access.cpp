#include "metric/device_access.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "common/units.hpp"
#include "device/kernel_files.hpp"
#include "metric/row_dump.hpp"
#include "system/driver_side_effects.hpp"
#include "system/memory.hpp"

namespace clgauge {
namespace {

constexpr std::align_val_t kPageAlignment{4096};

std::string enabling(const Feature* feature) {
  if (feature == nullptr || feature->extension.empty()) return {};
  return fmt::format("#pragma OPENCL EXTENSION {} : enable\n", feature->extension);
}

bool builds(DeviceContext& shared, const std::string& source) {
  try {
    shared.program(source, kCompilerOptions);
    return true;
  } catch (const BuildError&) {
    return false;
  }
}

[[noreturn]] void throwNoRoom(std::uint64_t needed, std::string_view limitName, std::uint64_t limit,
                              ReasonCode code = ReasonCode::OverMemoryCap) {
  throw Unsupported(fmt::format("needs {}, and {} is {}", formatByteSize(needed), limitName,
                                formatByteSize(limit)),
                    code);
}

}  // namespace

DeviceAccess::DeviceAccess(DeviceContext& shared, DeviceFacts facts, MemoryBudget budget,
                           KeptBuffer& kept, Use use)
    : shared_(shared), facts_(std::move(facts)), budget_(budget), kept_(kept), use_(use) {}

// No transfer may outlive the host memory that it uses. Errors were reported where they arose.
DeviceAccess::~DeviceAccess() {
  if (use_ == Use::Rehearsal) return;
  const DriverCall call("releasing host memory");
  for (const Mapping& mapping : mappings_) {
    clEnqueueUnmapMemObject(shared_.queue()(), mapping.buffer(), mapping.address, 0, nullptr,
                            nullptr);
  }
  clFinish(shared_.queue()());
  mappings_.clear();
}

void DeviceAccess::FreePages::operator()(void* pages) const {
  operator delete(pages, kPageAlignment);
}

WorkingSet DeviceAccess::workingSet() const {
  const WorkingSet set = clgauge::workingSet(facts_, memoryLeft());
  if (set.bytes != 0) return set;
  throw Unsupported(fmt::format("no working set fits in {}", formatByteSize(memoryLeft())),
                    ReasonCode::OverMemoryCap);
}

Grid DeviceAccess::fullGrid(std::uint64_t bytesPerItem) const {
  Grid grid = clgauge::fullGrid(facts_);
  while (grid.groups > 1 && grid.items() * bytesPerItem > memoryLeft()) grid.groups /= 2;
  return grid;
}

void DeviceAccess::endRehearsal() const {
  if (use_ == Use::Rehearsal) throw std::runtime_error("a rehearsal can only build kernels");
}

void DeviceAccess::reserve(std::uint64_t bytes) {
  if (facts_.maxAllocation != 0 && bytes > facts_.maxAllocation) {
    throwNoRoom(bytes, "the device's largest allocation", facts_.maxAllocation,
                ReasonCode::Lacking);
  }
  if (bytes > memoryLeft()) throwNoRoom(held_ + bytes, "the memory cap", budget_.total);
  held_ += bytes;
}

void DeviceAccess::reserveOnHost(std::uint64_t bytes) {
  endRehearsal();
  reserve(bytes);
  heldOnHost_ += bytes;
  if (heldOnHost_ > budget_.host) throwNoRoom(heldOnHost_, "the host's share", budget_.host);
}

cl::Buffer DeviceAccess::buffer(std::uint64_t bytes) {
  reserve(bytes);
  if (use_ == Use::Rehearsal) return {};
  const DriverCall call("clCreateBuffer");
  return {shared_.context(), CL_MEM_READ_WRITE, bytes};
}

cl::Buffer DeviceAccess::keptBuffer(std::uint64_t bytes, Kept purpose,
                                    const std::function<void(const cl::Buffer&)>& fill) {
  if (kept_.bytes == bytes) {
    reserve(bytes);
    if (kept_.changed && purpose == Kept::ToRead) fill(kept_.buffer);
    kept_.changed = purpose == Kept::ToChange;
    return kept_.buffer;
  }
  const DriverCall call("replacing a buffer");
  // One that counts no bytes yet has had its pages touched, and waits to be filled.
  const bool touched =
      kept_.bytes == 0 && kept_.buffer() != nullptr && kept_.buffer.getInfo<CL_MEM_SIZE>() == bytes;
  if (touched) {
    reserve(bytes);
  } else {
    kept_ = {};
  }
  cl::Buffer fresh = touched ? kept_.buffer : buffer(bytes);
  fill(fresh);
  kept_ = {fresh, bytes, purpose == Kept::ToChange};
  return fresh;
}

cl::Image2D DeviceAccess::image(const cl::ImageFormat& format, std::size_t texelBytes,
                                std::size_t width, std::size_t height) {
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height};
  const std::uint64_t bytes = std::uint64_t{texelBytes} * width * height;
  return cl::Image2D(image(format, shape, bytes, CL_MEM_READ_WRITE).get(), true);
}

cl::Memory DeviceAccess::image(const cl::ImageFormat& format, const cl_image_desc& shape,
                               std::uint64_t bytes, cl_mem_flags access) {
  endRehearsal();
  const DriverCall call("clCreateImage");
  std::vector<cl::ImageFormat> formats;
  shared_.context().getSupportedImageFormats(access, shape.image_type, &formats);
  const bool listed = std::any_of(formats.begin(), formats.end(), [&](const auto& candidate) {
    return candidate.image_channel_order == format.image_channel_order &&
           candidate.image_channel_data_type == format.image_channel_data_type;
  });
  const Unsupported noFormat("the device lacks this image format");
  if (!listed) throw Unsupported(noFormat);
  reserve(bytes);
  cl_int status = CL_SUCCESS;
  cl_mem made = clCreateImage(shared_.context()(), access, &format, &shape, nullptr, &status);
  if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED) throw Unsupported(noFormat);
  if (status != CL_SUCCESS) throw cl::Error(status, "clCreateImage");
  return cl::Memory(made, false);
}

cl::Buffer DeviceAccess::pinnedBuffer(std::uint64_t bytes) {
  reserveOnHost(bytes);
  const DriverCall call("clCreateBuffer");
  return {shared_.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes};
}

std::span<std::uint32_t> DeviceAccess::pinnedWords(std::uint64_t bytes) {
  const cl::Buffer pinned = pinnedBuffer(bytes);
  const DriverCall call("clEnqueueMapBuffer");
  void* address =
      shared_.queue().enqueueMapBuffer(pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes);
  if (address == nullptr) throw cl::Error(CL_MAP_FAILURE, "clEnqueueMapBuffer");
  mappings_.push_back({pinned, address});
  if (facts_.isCpu()) faultIn(address, bytes);
  return {static_cast<std::uint32_t*>(address), bytes / sizeof(std::uint32_t)};
}

std::span<std::uint32_t> DeviceAccess::pageableWords(std::uint64_t bytes) {
  reserveOnHost(bytes);
  pages_.emplace_back(operator new(bytes, kPageAlignment));
  faultIn(pages_.back().get(), bytes);
  return {static_cast<std::uint32_t*>(pages_.back().get()), bytes / sizeof(std::uint32_t)};
}

Kernel DeviceAccess::kernel(const KernelSpec& spec) {
  std::string options = kCompilerOptions;
  if (!spec.file.empty()) options += fmt::format(" -DGROUP={}", spec.groupSize);
  for (const Parameter& define : spec.defines) {
    options += fmt::format(" -D{}={}", define.name, define.value);
  }
  if (!spec.options.empty()) options += " " + spec.options;
  const auto& files = kernelFiles();
  const std::string code =
      enabling(spec.feature) +
      (spec.file.empty() ? spec.prelude + spec.source
                         : fmt::format("{}\n{}{}#line 1\n{}", files.at("macros.cl"),
                                       files.at("common.cl"), spec.prelude, files.at(spec.file)));
  try {
    return kernel({code, options, code}, spec.name, spec.groupSize);
  } catch (const BuildError& error) {
    if (spec.feature != nullptr && !builds(shared_, enabling(spec.feature) + spec.feature->probe) &&
        builds(shared_, "kernel void plain(global uint* out) { *out = 1; }")) {
      throw Unsupported(fmt::format("the driver's compiler doesn't take {}: {}", spec.feature->name,
                                    error.what()));
    }
    throw;
  }
}

Kernel DeviceAccess::kernel(const ProgramSource& source, const std::string& name,
                            std::uint32_t groupSize) {
  if (use_ == Use::Measuring) undoDriverSideEffects();
  reportBuild(name, source);
  cl::Program built;
  try {
    built = shared_.program(source.code, source.options);
  } catch (const BuildError& error) {
    if (dump_ != nullptr) dump_->buildFailed(error.log);
    throw;
  }
  const DriverCall call("clCreateKernel");
  const cl::Kernel handle(built, name.c_str());
  if (dump_ != nullptr) dump_->built(handle, built, shared_.device());
  std::size_t stated = 0;
  const cl_int status = clGetKernelWorkGroupInfo(
      handle(), shared_.device()(), CL_KERNEL_WORK_GROUP_SIZE, sizeof stated, &stated, nullptr);
  const std::size_t limit = kernelGroupLimit(facts_, status == CL_SUCCESS ? stated : 0);
  if (limit < groupSize) throw GroupTooLarge(limit);
  return {handle, groupSize};
}

void DeviceAccess::reportBuild(const std::string& kernel, const ProgramSource& source) const {
  if (dump_ != nullptr) dump_->willBuild(kernel, source.dumped, source.options);
}

cl::Event DeviceAccess::enqueue(const cl::Kernel& kernel, const cl::NDRange& global,
                                const cl::NDRange& local, const cl::NDRange& offset) {
  endRehearsal();
  if (dump_ != nullptr) dump_->willLaunch(kernel, global, local);
  if (isWatched_) watcher_({kernel, global, local, offset, std::exchange(arguments_, {})});
  cl::Event event;
  shared_.queue().enqueueNDRangeKernel(kernel, offset, global, local, nullptr, &event);
  return event;
}

cl::Event DeviceAccess::send(const cl::Buffer& to, std::uint64_t offset,
                             std::span<const std::byte> from, bool blocking) {
  endRehearsal();
  const DriverCall call("clEnqueueWriteBuffer");
  cl::Event event;
  shared_.queue().enqueueWriteBuffer(to, blocking, offset, from.size(), from.data(), nullptr,
                                     &event);
  return event;
}

cl::Event DeviceAccess::fetch(const cl::Buffer& from, std::uint64_t offset, std::span<std::byte> to,
                              bool blocking) {
  endRehearsal();
  const DriverCall call("clEnqueueReadBuffer");
  cl::Event event;
  shared_.queue().enqueueReadBuffer(from, blocking, offset, to.size(), to.data(), nullptr, &event);
  return event;
}

// A failed wait may leave the transfer running, and its host memory is about to be freed.
void DeviceAccess::complete(const cl::Event& transfer) const {
  try {
    DeviceContext::wait({transfer});
  } catch (const cl::Error&) {
    const DriverCall call("clFinish");
    clFinish(shared_.queue()());
    throw;
  }
}

}  // namespace clgauge
