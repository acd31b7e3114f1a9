#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "device/opencl.hpp"

// A launch as a fixture made it, for those who want to keep more of it than its time.
namespace clgauge {

// Only one member is set.
struct SeenArgument {
  cl_mem memory = nullptr;  // which lasts only as long as the launch
  std::size_t localBytes = 0;
  std::vector<std::byte> value;

  template <typename Argument>
  static SeenArgument of(const Argument& argument) {
    if constexpr (std::is_base_of_v<cl::Memory, Argument>) {
      return {.memory = argument()};
    } else if constexpr (std::is_same_v<Argument, cl::LocalSpaceArg>) {
      return {.localBytes = argument.size_};
    } else {
      const auto bytes = std::as_bytes(std::span(&argument, 1));
      return {.value = {bytes.begin(), bytes.end()}};
    }
  }
};

struct SeenLaunch {
  cl::Kernel kernel;
  cl::NDRange global;
  cl::NDRange local;
  cl::NDRange offset;
  std::vector<SeenArgument> arguments;  // empty if they were set before the launch

  // These ask the driver.
  std::string kernelName() const;
  cl::Program program() const;
  std::string source() const;  // empty if the program was not made from text
  std::string options(const cl::Device& device) const;
};

using LaunchWatcher = std::function<void(const SeenLaunch&)>;

std::vector<std::size_t> sizesIn(const cl::NDRange& range);

}  // namespace clgauge
