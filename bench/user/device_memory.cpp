#include "device_memory.hpp"

#include <fmt/format.h>

#include <climits>

#include "bench/support/features.hpp"

namespace clgauge {
namespace {

cl_image_desc descriptionOf(const ImageShape& image) {
  cl_image_desc shape = {image.kind->code, image.size[0]};
  const bool hasLayers = image.kind->name.find("array") != std::string_view::npos;
  const std::size_t axes = image.kind->dimensions - (hasLayers ? 1 : 0);
  if (axes > 1) shape.image_height = image.size[1];
  if (axes > 2) shape.image_depth = image.size[2];
  if (hasLayers) shape.image_array_size = image.size.at(axes);
  return shape;
}

}  // namespace

DeviceMemory::DeviceMemory(DeviceAccess& device, const KernelMemory& memory)
    : device_(&device), memory_(&memory) {
  if (memory.image) {
    createImage();
  } else {
    allocation_ = device.buffer(wholeBytes());
  }
}

void DeviceMemory::createImage() try {
  requireImages(device_->facts());
  const ImageShape& image = *memory_->image;
  const cl::ImageFormat format(image.order->code, image.format->code);
  cl_image_desc shape = descriptionOf(image);
  std::uint64_t bytes = memory_->bytes;
  if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    allocation_ = device_->buffer(std::exchange(bytes, 0));
    shape.buffer = allocation_();
  }
  try {
    image_ = device_->image(format, shape, bytes, CL_MEM_READ_WRITE);
  } catch (const Unsupported&) {
    // Some formats can only be read, or only be written.
    const bool isInput = memory_->role == KernelMemory::Role::Input;
    image_ = device_->image(format, shape, bytes, isInput ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY);
  }
  std::size_t pixelBytes = 0;
  clGetImageInfo(image_(), CL_IMAGE_ELEMENT_SIZE, sizeof pixelBytes, &pixelBytes, nullptr);
  if (pixelBytes > memory_->layout.bytes) {
    throw Unsupported(
        fmt::format("the driver pads each pixel of {} to {} bytes", memory_->name, pixelBytes));
  }
} catch (const cl::Error& error) {
  if (error.err() != CL_INVALID_IMAGE_SIZE) throw;
  throw Unsupported(fmt::format("{} is larger than the device's images", memory_->name));
}

cl_mem DeviceMemory::handleFor(const KernelArgument& argument) {
  if (memory_->image) return image_();
  cl::Buffer& part = parts_[{argument.origin, argument.bytes}];
  if (part() != nullptr) return part();
  const DriverCall call("clCreateSubBuffer");
  const std::size_t alignment =
      device_->shared().device().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / CHAR_BIT;
  if (alignment != 0 && argument.origin % alignment != 0) {
    throw Unsupported(fmt::format("the 'origin' on line {} is no multiple of the device's {} bytes",
                                  argument.line, alignment));
  }
  const cl_buffer_region region = {guardBytes() + argument.origin, argument.bytes};
  part = allocation_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  return part();
}

void DeviceMemory::write(ByteView whole) {
  if (!memory_->image) return device_->complete(device_->send(allocation_, 0, whole));
  const DriverCall call("clEnqueueWriteImage");
  const Place origin = {};
  const cl_int status =
      clEnqueueWriteImage(device_->shared().queue()(), image_(), CL_TRUE, origin.data(),
                          memory_->image->size.data(), 0, 0, whole.data(), 0, nullptr, nullptr);
  if (status != CL_SUCCESS) throw cl::Error(status, "clEnqueueWriteImage");
}

void DeviceMemory::readPixels(const Place& origin, const Place& region, std::span<std::byte> to) {
  const DriverCall call("clEnqueueReadImage");
  const cl_int status =
      clEnqueueReadImage(device_->shared().queue()(), image_(), CL_TRUE, origin.data(),
                         region.data(), 0, 0, to.data(), 0, nullptr, nullptr);
  if (status != CL_SUCCESS) throw cl::Error(status, "clEnqueueReadImage");
}

void DeviceMemory::read(std::span<std::byte> whole) {
  if (memory_->image) return readPixels({}, memory_->image->size, whole);
  device_->complete(device_->fetch(allocation_, 0, whole));
}

void DeviceMemory::readElement(std::size_t index, std::span<std::byte> to) {
  if (memory_->image) return readPixels(memory_->image->placeOf(index), {1, 1, 1}, to);
  device_->complete(device_->fetch(allocation_, guardBytes() + index * memory_->layout.bytes, to));
}

}  // namespace clgauge
