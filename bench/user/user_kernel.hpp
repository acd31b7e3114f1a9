#pragma once

#include "kernel_file/kernel_file.hpp"
#include "metric/user_kernels.hpp"

namespace clgauge {

// A kernel file, and what this run does with it.
class UserKernel {
 public:
  UserKernel(KernelFile read, UserKernels wanted)
      : file(std::move(read)), settings(std::move(wanted)) {}

  // Worked out when it is first needed, since it reads all the data.
  const std::string& hash() const {
    if (hash_.empty()) hash_ = file.hash();
    return hash_;
  }

  KernelFile file;
  UserKernels settings;

 private:
  mutable std::string hash_;
};

}  // namespace clgauge
