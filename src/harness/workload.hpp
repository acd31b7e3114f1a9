#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "device/opencl.hpp"
#include "harness/launch.hpp"

namespace clgauge {

// The device lacks something that the row needs. The message says what.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What the device computed is not what the host expects.
class WrongResult : public std::runtime_error {
 public:
  WrongResult(std::string_view what, std::uint64_t index, std::uint64_t got,
              std::uint64_t expected);
};

using Events = std::vector<cl::Event>;

// One row, ready to run. Its constructor takes a Rig and the row's name, and throws Unsupported if
// the device won't do. For every launch the harness calls prepare, launch and check, and times
// only the second; there is no way to a figure that skips the third.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  virtual Shape shape() const = 0;
  virtual void prepare(const Launch& /*launch*/) {}
  virtual Events launch(const Launch& launch) = 0;
  // Throws WrongResult unless all of the launch's work was done.
  virtual void check(const Launch& launch) = 0;
};

// Throws WrongResult at the first of `values` that isn't `expected(index)`.
template <typename Values, typename Expected>
void expectEach(std::string_view what, const Values& values, Expected expected) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto wanted = static_cast<typename Values::value_type>(expected(index));
    if (values[index] != wanted) throw WrongResult(what, index, values[index], wanted);
  }
}

}  // namespace clgauge
