#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "metric/device_access.hpp"
#include "metric/expect.hpp"
#include "metric/launch.hpp"

namespace clgauge {

using Events = std::vector<cl::Event>;

// A launch whose result was right.
struct CheckedLaunch {
  Events events;
  double hostSeconds = 0;  // from just before it was enqueued to the end of the wait
  double ownSeconds = 0;   // for Span::Own
};

// One of the repetitions that Google Benchmark asks for. An iteration is the amount of work that
// the row's `real_time` stands for.
struct Repetition {
  struct Timing {
    double secondsPerIteration = 0;
    benchmark::UserCounters counters;
  };
  double iterations = 1;
  std::function<std::optional<Timing>()> run;  // gives nothing once the row has failed

  void reportTo(benchmark::State& state) const;
};

// A kernel of reference.cl, the program that every run builds first.
KernelSpec referenceKernel(const DeviceFacts& facts, const std::string& name);

// The base of every metric's fixture. It holds the context and the queue that all rows share, and
// the row's kernel, which is timed by its events.
//
// One object serves one row, so its constructor is its SetUp: it takes the DeviceAccess and the
// row's name, builds kernels and buffers, and throws Unsupported if the device won't do.
class Fixture : public benchmark::Fixture {
 public:
  explicit Fixture(DeviceAccess& device) : device_(device) {}

  virtual Shape shape() const = 0;

  // The only way to a launch's time, so that no figure can skip the check.
  CheckedLaunch runChecked(const Launch& launch);

  // From now on, an empty kernel runs just before each timed launch. A GPU's first kernel after a
  // copy pays for that copy, by up to 20 us on an H100, and most checks end with a copy.
  void leadInEachLaunch() { leadsIn_ = true; }

  void setRepetition(Repetition repetition) { repetition_ = std::move(repetition); }

 protected:
  // Every launch is these three in turn, and only the second is timed. `check` throws WrongResult
  // unless all of the launch's work was done.
  virtual void prepare(const Launch& /*launch*/) {}
  virtual Events launch(const Launch& launch) = 0;
  virtual void check(const Launch& launch) = 0;

  const cl::Context& context() const { return device_.shared().context(); }
  const cl::CommandQueue& queue() const { return device_.shared().queue(); }

  // Enqueues `groups` work-groups of the fixture's kernel.
  template <typename... Arguments>
  cl::Event enqueue(std::uint64_t groups, const Arguments&... arguments) {
    return device_.launch(kernel_, groups, arguments...);
  }

  // For a shape with Span::Own, which times only a part of its launch.
  void setLaunchSeconds(double seconds) { ownSeconds_ = seconds; }

  DeviceAccess& device_;
  Kernel kernel_;

 private:
  void BenchmarkCase(benchmark::State& state) final { repetition_.reportTo(state); }

  Repetition repetition_;
  double ownSeconds_ = 0;
  bool leadsIn_ = false;
  std::optional<Kernel> leadIn_;
};

}  // namespace clgauge
