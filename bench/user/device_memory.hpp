#pragma once

#include <span>

#include "kernel_file/output_check.hpp"
#include "metric/device_access.hpp"

namespace clgauge {

// A user's buffer or image on the device. A buffer lies between two guard bands of one allocation,
// and the kernel gets the part between them. Hosts' copies include the bands.
class DeviceMemory {
 public:
  // Throws Unsupported if the device can't have it.
  DeviceMemory(DeviceAccess& device, const KernelMemory& memory);

  // A multiple of any alignment that a driver gives a buffer. An image has no bands: no driver lets
  // a kernel's writes leave it.
  std::size_t guardBytes() const { return memory_->image ? 0 : 64 * kKiB; }
  std::size_t wholeBytes() const { return memory_->bytes + 2 * guardBytes(); }

  // What a kernel takes for this argument, which may be a part of the buffer.
  cl_mem handleFor(const KernelArgument& argument);

  void write(ByteView whole);
  void read(std::span<std::byte> whole);
  void readElement(std::size_t index, std::span<std::byte> to);

 private:
  using Place = std::array<std::size_t, 3>;

  void createImage();
  void readPixels(const Place& origin, const Place& region, std::span<std::byte> to);

  DeviceAccess* device_;
  const KernelMemory* memory_;
  cl::Buffer allocation_;
  cl::Memory image_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, cl::Buffer> parts_;  // by origin and size
};

}  // namespace clgauge
