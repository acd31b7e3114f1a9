#pragma once

#include <span>
#include <vector>

#include "device_memory.hpp"

namespace clgauge {

std::span<std::byte> hostBytes(DeviceAccess& device, std::uint64_t bytes);

// A user's buffer or image, with what it holds before a launch and must hold after one.
class CheckedMemory {
 public:
  // Only takes its memory, so that a row that is too large is refused at once.
  CheckedMemory(DeviceAccess& device, const KernelMemory& memory);

  const KernelMemory& description() const { return *memory_; }
  DeviceMemory& onDevice() { return onDevice_; }

  // `staging` is room to read it back into, which the row's memory shares.
  void fill(std::span<std::byte> staging);
  // Gives the device the first contents again. Throws WrongResult if an old result stays there.
  void restore();
  // Gives it others, for one launch.
  void replace(ByteView contents);

  // What the device holds now, until the staging room is next used. Throws WrongResult if `kernel`
  // stored anything outside it.
  ByteView read(std::string_view kernel = "the kernel");
  // Throws WrongResult, naming the place and both values.
  void check();

  ByteView first() const { return inside(first_); }
  // These are for an output.
  std::span<std::byte> wanted() { return wanted_; }
  ByteView accepted() const { return accepted_; }  // by the last check

 private:
  std::span<std::byte> inside(std::span<std::byte> whole) const;
  void checkGuards(std::string_view kernel) const;
  void checkUnchanged(ByteView got) const;
  void checkOutput(ByteView got);

  const KernelMemory* memory_;
  DeviceMemory onDevice_;
  std::span<std::byte> first_;  // these two have guard bands
  std::span<std::byte> staging_;
  std::span<std::byte> wanted_;
  std::span<std::byte> accepted_;
  bool hasAccepted_ = false;
  std::vector<std::size_t> witnesses_;  // the first and last elements that a launch changes
};

}  // namespace clgauge
