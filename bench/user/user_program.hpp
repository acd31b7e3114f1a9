#pragma once

#include "metric/device_access.hpp"
#include "user_kernel.hpp"

namespace clgauge {

// The program of one sequence of a row's launches.
class UserProgram {
 public:
  // All four must outlive it.
  UserProgram(DeviceAccess& device, const UserKernel& user, const KernelRow& row,
              const LaunchSequence& sequence)
      : device_(device), user_(user), row_(row), sequence_(sequence) {}

  // One for each launch, whose arguments have been held against its real signature. Throws
  // Unsupported if the device can't run it. A build's log goes to standard error if it fails.
  std::vector<cl::Kernel> kernels();

  // The same from a program that no cache has seen. Their names end in `suffix`, which must be new.
  std::vector<cl::Kernel> coldKernels(const std::string& suffix);
  // Makes coldKernels leave the names alone, for code whose macros need them.
  void keepNames() { keepsNames_ = true; }
  bool keepsNames() const { return keepsNames_; }

 private:
  bool isInModule(const KernelLaunch& launch) const;
  ProgramSource sourceOf(const KernelLaunch& launch) const;
  cl::Kernel kernelOf(const KernelLaunch& launch);
  std::string disguised(const std::string& code, const std::string& suffix) const;

  DeviceAccess& device_;
  const UserKernel& user_;
  const KernelRow& row_;
  const LaunchSequence& sequence_;
  bool keepsNames_ = false;
};

}  // namespace clgauge
