#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "metric/registration.hpp"

// What the fixtures of the app_ metrics share.
namespace clgauge::apps {

// An application's OpenCL program, tuned for one device.
struct Program {
  std::vector<std::string> files;  // in kernels/; macros.cl and app_common.cl go before them
  std::vector<std::string> kernels;
  std::uint32_t groupSize = 1;
  Parameters defines;
  std::uint64_t localBytes = 0;  // the most that one of its kernels declares
  std::string prelude;           // goes between app_common.cl and the files

  std::string source() const;
};

using Kernels = std::map<std::string, Kernel>;

// Some of a problem's rows, runs or other units.
struct Part {
  cl_uint first = 0;
  cl_uint count = 1;
};

// An application's three sizes, which are powers of two.
struct Sizes {
  std::uint64_t tiny;   // for tests and simulators, and what app_build solves
  std::uint64_t small;  // for devices that have no room for the last
  std::uint64_t full;   // the headline
};

// Gives a metric a row of each size.
std::function<void(Registration::Self)> rowsOf(const std::string& parameter, const Sizes& sizes);

// A problem of a fixed size, with the program that solves it. The kernels are handed to `solve`, so
// that app_build can time the same problem with kernels that it has just built.
class Application : public Fixture {
 public:
  using Fixture::Fixture;

  const Program& program() const { return program_; }
  // Overwrites all that the kernels write, so that no earlier launch's result can pass.
  void poisonOutputs(const Launch& launch);
  virtual Events solve(Kernels& kernels, const Launch& launch) = 0;
  void check(const Launch& launch) override = 0;

 protected:
  // Throws Unsupported if the device has too little local memory for it.
  void setProgram(Program tuned);
  // Lets a slow device keep its launches short, by solving only some of these equal pieces in each.
  void cutIntoPieces(std::uint64_t pieces) { pieces_ = std::max<std::uint64_t>(pieces, 1); }
  // Which of the problem's `units` are in this launch's pieces.
  Part partOf(std::uint64_t units, const Launch& launch) const;
  Shape shapeOf(double wholeWork) const;

  // A buffer of 32-bit values that the kernels write.
  cl::Buffer output(std::uint64_t count);
  // The word that outputs hold before this launch. As a float it is NaN.
  static std::uint32_t poisonOf(const Launch& launch) { return 0x7FC00000U | launch.salt; }

  // Stores `valueAt(index)`, which is called for each index in order.
  template <typename ValueAt>
  void upload(const cl::Buffer& to, std::uint64_t count, ValueAt valueAt) {
    std::vector<decltype(valueAt(0))> part;
    for (std::uint64_t first = 0; first < count; first += part.size()) {
      part.resize(std::min(kValuesAtOnce, count - first));
      for (std::size_t i = 0; i < part.size(); ++i) part[i] = valueAt(first + i);
      writeWords(to, first, part.size(), part.data());
    }
  }

  template <typename Value>
  std::vector<Value> download(const cl::Buffer& from, std::uint64_t first, std::size_t count) {
    std::vector<Value> values(count);
    readWords(from, first, count, values.data());
    return values;
  }

  // Calls `visit(row, values)` for each of these rows of `length` values, in order.
  template <typename Value, typename Visit>
  void forEachRow(const cl::Buffer& from, Part rows, std::uint64_t length, Visit visit) {
    const std::uint64_t rowsAtOnce = std::max<std::uint64_t>(1, kValuesAtOnce / length);
    const std::uint64_t end = rows.first + rows.count;
    for (std::uint64_t first = rows.first; first < end; first += rowsAtOnce) {
      const std::uint64_t count = std::min(rowsAtOnce, end - first);
      const auto values = download<Value>(from, first * length, count * length);
      for (std::uint64_t i = 0; i < count; ++i) {
        visit(first + i, std::span(values).subspan(i * length, length));
      }
    }
  }

  // Throws WrongResult at the first word that isn't `expected(index)`, which is called in order.
  template <typename Expected>
  void expectWords(std::string_view what, const cl::Buffer& from, Part words, Expected expected) {
    const std::uint64_t end = words.first + words.count;
    for (std::uint64_t first = words.first; first < end; first += kValuesAtOnce) {
      expectEach(countedFrom(what, first),
                 download<cl_uint>(from, first, std::min(kValuesAtOnce, end - first)),
                 [&](std::size_t i) { return expected(first + i); });
    }
  }

  // For a message such as "key 4096 + 17 is wrong", where the check counts from `first`.
  static std::string countedFrom(std::string_view what, std::uint64_t first);

 private:
  // Data crosses in parts, so the host needs no room for a copy of a large buffer.
  static constexpr std::uint64_t kValuesAtOnce = 256 * kKiB;

  struct Output {
    cl::Buffer buffer;
    std::uint64_t count = 0;
  };

  void writeWords(const cl::Buffer& to, std::uint64_t first, std::size_t count, const void* from);
  void readWords(const cl::Buffer& from, std::uint64_t first, std::size_t count, void* to);

  void wakeDevice(const Launch& launch);
  void prepare(const Launch& launch) final;
  Events launch(const Launch& launch) final { return solve(kernels_, launch); }

  Program program_;
  std::uint64_t pieces_ = 1;
  Kernels kernels_;
  std::vector<Output> outputs_;
};

}  // namespace clgauge::apps
