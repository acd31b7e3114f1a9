#pragma once

#include "bound_launches.hpp"
#include "user_kernel.hpp"

namespace clgauge {

// One row of a user's kernel: its memory, and what that must hold after the timed launches.
class UserProblem {
 public:
  // Only takes the memory. Throws Unsupported if the device won't do.
  UserProblem(DeviceAccess& device, const UserKernel& user, const KernelRow& row);

  BoundLaunches bind(const LaunchSequence& sequence, std::vector<cl::Kernel> kernels);

  // Fills the memory, and learns the right results from files or the reference.
  void setUp(BoundLaunches& timed);

  // Before and after each run of `timed`. The first check may run it again, to see what it writes.
  void reset();
  void check(BoundLaunches& timed);

 private:
  bool isToBeRecorded(const KernelMemory& output) const;
  void learnFromLaunch(BoundLaunches& timed, const std::vector<CheckedMemory*>& outputs);
  void requireEvidence(BoundLaunches& timed);
  std::vector<Coverage> probedCoverage(BoundLaunches& timed, const std::vector<Coverage>& plain);
  void shareOutputs();

  DeviceAccess& device_;
  const UserKernel& user_;
  const KernelRow& row_;
  std::vector<CheckedMemory> memory_;
  std::vector<CheckedMemory*> outputs_;
  std::span<std::byte> staging_;
  bool checkedOnce_ = false;
};

}  // namespace clgauge
