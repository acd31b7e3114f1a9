#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "intercept/loader.hpp"
#include "ledger/records.hpp"

namespace clgauge::intercept {

struct Argument {
  ArgumentRecord record;
  std::string value;       // the bytes that the application gave
  void* memory = nullptr;  // a cl_mem, or a pointer into shared virtual memory
  bool isShared = false;
};

// OpenCL lets only one thread at a time set a kernel's arguments or launch it.
struct Kernel {
  KernelTally* tally = nullptr;
  std::string name;
  bool maySave = false;
  std::vector<Argument> arguments;
  std::atomic<int> references = 1;
};

// Null for one that is not recorded.
Kernel* kernelOf(cl_kernel handle);

}  // namespace clgauge::intercept
