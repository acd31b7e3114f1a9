#include "intercept/objects.hpp"

#include <algorithm>
#include <map>

#include "intercept/handles.hpp"

namespace clgauge::intercept {
namespace {

Handles<std::uint64_t>& memorySizes() { return everlasting<Handles<std::uint64_t>>(); }
Handles<SamplerRecord>& samplers() { return everlasting<Handles<SamplerRecord>>(); }

struct SharedAllocations {
  std::mutex mutex;
  std::map<char*, MemoryRecord, std::less<>> byStart;
};

cl_mem noted(cl_mem memory) {
  if (memory == nullptr) return memory;
  // Some drivers give an image no size.
  const auto bytes = queried<std::size_t>(next.clGetMemObjectInfo, memory, CL_MEM_SIZE);
  memorySizes().set(memory, std::max<std::size_t>(bytes, 1));
  next.clSetMemObjectDestructorCallback(
      memory, [](cl_mem gone, void*) { memorySizes().erase(gone); }, nullptr);
  return memory;
}

cl_sampler noted(cl_sampler sampler) {
  if (sampler == nullptr) return sampler;
  const auto ask = [&](cl_uint name) {
    return queried<cl_uint>(next.clGetSamplerInfo, sampler, name);
  };
  samplers().set(sampler, {ask(CL_SAMPLER_NORMALIZED_COORDS), ask(CL_SAMPLER_ADDRESSING_MODE),
                           ask(CL_SAMPLER_FILTER_MODE)});
  return sampler;
}

void describeImage(cl_mem image, MemoryRecord& record) {
  const auto ask = [&](cl_uint name) {
    return std::max<std::size_t>(1, queried<std::size_t>(next.clGetImageInfo, image, name));
  };
  const auto format = queried<cl_image_format>(next.clGetImageInfo, image, CL_IMAGE_FORMAT);
  record.channelOrder = format.image_channel_order;
  record.channelFormat = format.image_channel_data_type;
  record.region = {ask(CL_IMAGE_WIDTH), ask(CL_IMAGE_HEIGHT), ask(CL_IMAGE_DEPTH)};
  if (record.imageKind == CL_MEM_OBJECT_IMAGE1D_ARRAY) record.region[1] = ask(CL_IMAGE_ARRAY_SIZE);
  if (record.imageKind == CL_MEM_OBJECT_IMAGE2D_ARRAY) record.region[2] = ask(CL_IMAGE_ARRAY_SIZE);
  record.bytes =
      ask(CL_IMAGE_ELEMENT_SIZE) * record.region[0] * record.region[1] * record.region[2];
}

}  // namespace

std::uint64_t sizeOfMemory(const void* handle) { return memorySizes().find(handle).value_or(0); }

Range rangeOfMemory(cl_mem memory) {
  const auto flags = queried<cl_mem_flags>(next.clGetMemObjectInfo, memory, CL_MEM_FLAGS);
  Range range{.whole = memory, .record = {.readOnly = (flags & CL_MEM_READ_ONLY) != 0}};
  const auto kind = queried<cl_mem_object_type>(next.clGetMemObjectInfo, memory, CL_MEM_TYPE);
  if (kind != CL_MEM_OBJECT_BUFFER) {
    range.record.imageKind = kind;
    describeImage(memory, range.record);
    return range;
  }
  range.record.bytes = sizeOfMemory(memory);
  if (auto* parent =
          queried<cl_mem>(next.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT)) {
    range.whole = parent;
    range.origin = queried<std::size_t>(next.clGetMemObjectInfo, memory, CL_MEM_OFFSET);
  }
  return range;
}

std::optional<Range> rangeOfShared(const void* pointer) {
  auto& shared = everlasting<SharedAllocations>();
  const std::lock_guard lock(shared.mutex);
  const auto after = shared.byStart.upper_bound(static_cast<const char*>(pointer));
  if (after == shared.byStart.begin()) return std::nullopt;
  auto [start, record] = *std::prev(after);
  const std::uint64_t origin = static_cast<const char*>(pointer) - start;
  if (origin >= record.bytes) return std::nullopt;
  record.bytes -= origin;
  return Range{.whole = start, .isShared = true, .origin = origin, .record = record};
}

std::optional<SamplerRecord> samplerOf(const void* handle) { return samplers().find(handle); }

}  // namespace clgauge::intercept

using namespace clgauge::intercept;

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host,
                      cl_int* error) {
  return noted(next.clCreateBuffer(context, flags, bytes, host, error));
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, std::size_t bytes, void* host,
                                    cl_int* error) {
  return noted(next.clCreateBufferWithProperties(context, properties, flags, bytes, host, error));
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* region, cl_int* error) {
  return noted(next.clCreateSubBuffer(parent, flags, type, region, error));
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* layout, void* host, cl_int* error) {
  return noted(next.clCreateImage(context, flags, format, layout, host, error));
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* layout, void* host, cl_int* error) {
  return noted(
      next.clCreateImageWithProperties(context, properties, flags, format, layout, host, error));
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       std::size_t width, std::size_t height, std::size_t rowPitch, void* host,
                       cl_int* error) {
  return noted(next.clCreateImage2D(context, flags, format, width, height, rowPitch, host, error));
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                       std::size_t width, std::size_t height, std::size_t depth,
                       std::size_t rowPitch, std::size_t slicePitch, void* host, cl_int* error) {
  return noted(next.clCreateImage3D(context, flags, format, width, height, depth, rowPitch,
                                    slicePitch, host, error));
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint buffer,
                            cl_int* error) {
  return noted(next.clCreateFromGLBuffer(context, flags, buffer, error));
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint level, cl_GLuint texture, cl_int* error) {
  return noted(next.clCreateFromGLTexture(context, flags, target, level, texture, error));
}

void* clSVMAlloc(cl_context context, cl_svm_mem_flags flags, std::size_t bytes, cl_uint alignment) {
  void* start = next.clSVMAlloc(context, flags, bytes, alignment);
  if (start == nullptr) return start;
  auto& shared = everlasting<SharedAllocations>();
  const std::lock_guard lock(shared.mutex);
  // clEnqueueSVMFree may have left entries within the new allocation.
  auto* first = static_cast<char*>(start);
  shared.byStart.erase(shared.byStart.lower_bound(first),
                       shared.byStart.lower_bound(first + bytes));
  shared.byStart[first] = {.bytes = bytes, .readOnly = (flags & CL_MEM_READ_ONLY) != 0};
  return start;
}

void clSVMFree(cl_context context, void* start) {
  {
    auto& shared = everlasting<SharedAllocations>();
    const std::lock_guard lock(shared.mutex);
    shared.byStart.erase(static_cast<char*>(start));
  }
  next.clSVMFree(context, start);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode address,
                           cl_filter_mode filter, cl_int* error) {
  return noted(next.clCreateSampler(context, normalized, address, filter, error));
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties* properties, cl_int* error) {
  return noted(next.clCreateSamplerWithProperties(context, properties, error));
}
