#include "cache_flush.hpp"

namespace clgauge {
namespace {

// The store never happens, which only the buffer's contents tell.
constexpr const char* kFlushSource = R"(
kernel void flush(global uint4* lines) {
  const uint4 value = lines[get_global_id(0)];
  if (any(value == 0)) lines[get_global_id(0)] = value + 1;
})";

}  // namespace

CacheFlush::CacheFlush(DeviceAccess& device)
    : device_(device),
      set_(device.workingSet()),
      buffer_(device.buffer(set_.bytes)),
      kernel_(device.kernel({.source = kFlushSource, .name = "flush"})) {
  const DriverCall call("clEnqueueFillBuffer");
  cl::Event filled;
  device.shared().queue().enqueueFillBuffer(buffer_, cl_uint4{{1, 2, 3, 4}}, 0, set_.bytes, nullptr,
                                            &filled);
  DeviceContext::wait({filled});
}

void CacheFlush::run() {
  DeviceContext::wait(
      {device_.launchOver(kernel_, set_.bytes / sizeof(cl_uint4), cl::NullRange, buffer_)});
}

}  // namespace clgauge
