#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernel_file/contents.hpp"
#include "kernel_file/kernel_file.hpp"
#include "metric/device_access.hpp"

namespace clgauge {

// A buffer that a user's kernel takes, with what it holds before a launch and must hold after one.
class UserBuffer {
 public:
  // Only takes its memory, so that a row that is too large is refused at once.
  UserBuffer(DeviceAccess& device, const KernelArgument& argument, std::size_t position);

  const KernelArgument& argument() const { return *argument_; }
  std::size_t position() const { return position_; }
  const cl::Buffer& handle() const { return buffer_; }

  void fill();
  // Gives the device the first contents again. Throws WrongResult if an old result stays there.
  void restore();
  bool wasChanged();

  // For an output. Each says what it must hold from now on.
  void expectFile();
  void expectPresentContents();
  // Whether `check` would notice that no kernel ran.
  bool showsALaunch() const { return !witnesses_.empty(); }
  // Throws WrongResult, naming the first element that differs and both values.
  void check();
  void record() const;

 private:
  void read(std::uint64_t offset, std::span<std::byte> to);
  void readAll(std::span<std::byte> to);
  void adoptExpected();

  DeviceAccess* device_;
  const KernelArgument* argument_;
  std::size_t position_;
  cl::Buffer buffer_;
  std::span<std::byte> first_;
  std::span<std::byte> got_;
  std::span<std::byte> wanted_;
  std::optional<ExpectedValues> expected_;
  std::vector<std::size_t> witnesses_;  // the first and last scalars that a launch changes
};

}  // namespace clgauge
