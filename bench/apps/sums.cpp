// app_reduce and app_scan. Both add 32-bit integers modulo 2^32, so their checks are exact.

#include <numeric>
#include <utility>

#include "application.hpp"
#include "numbers.hpp"
#include "prefix_sum.hpp"
#include "tuning.hpp"

namespace clgauge::apps {
namespace {

constexpr Sizes kReduced{16 * kKiB, 4 * kMiB, 128 * kMiB};
constexpr Sizes kScanned{16 * kKiB, 4 * kMiB, 64 * kMiB};
constexpr Noise kElements(7);

// What the two share: an array of random words, cut into runs, and a word for each run's sum.
class Sums : public Application {
 public:
  Sums(DeviceAccess& device, const RowName& row)
      : Application(device),
        elements_(row.number("elements")),
        groupSize_(streamingGroupSize(device.facts())),
        runs_(runsOf(device.facts(), elements_, groupSize_)),
        in_(device.buffer(elements_ * sizeof(cl_uint))),
        runSums_(output(runs_.count)) {}

 protected:
  double inputBytes() const { return static_cast<double>(elements_ * sizeof(cl_uint)); }

  std::uint64_t elements_;
  std::uint32_t groupSize_;
  Runs runs_;
  cl::Buffer in_, runSums_;
};

class Reduce : public Sums {
 public:
  Reduce(DeviceAccess& device, const RowName& row) : Sums(device, row), total_(output(1)) {
    setProgram({.files = {"app_reduce.cl"},
                .kernels = {"sum_runs"},
                .groupSize = groupSize_,
                .localBytes = groupSize_ * sizeof(cl_uint)});
    cutIntoPieces(elements_ / kReduced.small);
    upload(in_, elements_, [](std::uint64_t i) { return kElements.word(i); });
    for (std::uint64_t run = 0; run < runs_.count; ++run) {
      const std::uint64_t length = elements_ / runs_.count;
      std::uint32_t sum = 0;
      for (std::uint64_t i = 0; i < length; ++i) sum += kElements.word(run * length + i);
      expectedRunSums_.push_back(sum);
    }
  }

  Shape shape() const override { return shapeOf(inputBytes()); }

  Events solve(Kernels& kernels, const Launch& launch) override {
    Kernel& sumRuns = kernels.at("sum_runs");
    const Part runs = partOf(runs_.count, launch);
    return {device_.launch(sumRuns, runs.count, in_, runSums_, runs_.vectors, runs.first),
            device_.launch(sumRuns, 1, runSums_, total_, cl_uint{runs.count / 4}, cl_uint{0})};
  }

  // The total alone would be the same with the runs in any order.
  void check(const Launch& launch) override {
    const Part runs = partOf(runs_.count, launch);
    const auto sums = std::span(expectedRunSums_).subspan(runs.first, runs.count);
    expectWords("sum of run", runSums_, {0, runs.count}, [&](auto i) { return sums[i]; });
    expectWords("total", total_, {0, 1},
                [&](auto) { return std::accumulate(sums.begin(), sums.end(), 0U); });
  }

 private:
  cl::Buffer total_;
  std::vector<std::uint32_t> expectedRunSums_;
};

class Scan : public Sums {
 public:
  Scan(DeviceAccess& device, const RowName& row) : Sums(device, row), out_(output(elements_)) {
    setProgram({.files = {"app_reduce.cl", "app_scan.cl"},
                .kernels = {"sum_runs", "scan_runs"},
                .groupSize = groupSize_,
                .defines = {{"STREAMING", 1U}},
                .localBytes = groupSize_ * sizeof(cl_uint)});
    cutIntoPieces(elements_ / kScanned.small);
    upload(in_, elements_, [](std::uint64_t i) { return kElements.word(i); });
  }

  Shape shape() const override { return shapeOf(2 * inputBytes()); }

  Events solve(Kernels& kernels, const Launch& launch) override {
    return PrefixSum{in_, out_, runSums_, runs_.vectors}.enqueue(device_, kernels,
                                                                 partOf(runs_.count, launch));
  }

  void check(const Launch& launch) override {
    std::uint32_t sum = 0;
    expectWords("prefix sum", out_, partOf(elements_, launch),
                [&](std::uint64_t i) { return std::exchange(sum, sum + kElements.word(i)); });
  }

 private:
  cl::Buffer out_;
};

CLGAUGE_REGISTER_F(Reduce, app_reduce, Family::Applications)
    ->Apply(rowsOf("elements", kReduced))
    ->WorkPerIteration(kMiB)
    ->Measures("The sum of an array of 32-bit integers, counted as 4 bytes an element.")
    ->Method(
        "Each work-group adds up one run of the array, and ends with a tree in local memory. A "
        "second launch adds up the runs. The time is from the first launch's start to the "
        "second's end. The host checks each run's sum and the total.");

CLGAUGE_REGISTER_F(Scan, app_scan, Family::Applications)
    ->Apply(rowsOf("elements", kScanned))
    ->WorkPerIteration(kMiB)
    ->Measures("The exclusive prefix sums of 32-bit integers, counted as 8 bytes an element.")
    ->Method(
        "One kernel adds up each run of the array, and a second scans each run from the sum of "
        "those before it. The input is thus read twice but counted once, because OpenCL doesn't "
        "promise that one work-group can wait for another. The host checks every element.");

}  // namespace
}  // namespace clgauge::apps
