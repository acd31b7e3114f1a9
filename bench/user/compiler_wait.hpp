#pragma once

#include <chrono>
#include <functional>
#include <future>

#include "device/opencl.hpp"

// A user's kernel may take minutes to compile. While the compiler keeps a CPU busy, these waits
// show the supervisor that the driver doesn't hang.
namespace clgauge {

// `isDone` may wait for a millisecond. `call` names the driver's call, should it hang after all.
void awaitCompiler(const char* call, const std::function<bool()>& isDone);

template <typename Build>
auto buildPatiently(Build build) {
  auto built = std::async(std::launch::async, build);
  awaitCompiler("clBuildProgram", [&] {
    return built.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready;
  });
  return built.get();
}

// Until the kernel runs: a CPU's driver may compile it only once it knows the work-group size.
void awaitStart(const cl::CommandQueue& queue, const cl::Event& launch);

}  // namespace clgauge
