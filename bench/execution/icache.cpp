#include <fmt/format.h>

#include <algorithm>

#include "bench/caches/cache_sweep.hpp"
#include "bench/caches/memory_levels.hpp"
#include "bench/execution/code_layout.hpp"
#include "bench/support/gpu_vendor.hpp"
#include "bench/support/pattern.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t kMostBytesOnCpu = 192 * kKiB;

class LongLoop : public Fixture {
 public:
  static std::unique_ptr<Fixture> make(DeviceAccess& device, const RowName& row);

  LongLoop(DeviceAccess& device, const RowName& row, KernelSpec spec)
      : Fixture(device),
        layout_(codeLayout(device.facts(), row.number("bytes"))),
        results_(device.buffer(CodeLayout::kChains * sizeof(cl_uint))) {
    if (layout_.blocks == 0)
      throw Unsupported("the size of this device's instructions is not known");
    if (device.facts().isCpu() && row.number("bytes") > kMostBytesOnCpu) {
      throw Unsupported("no CPU has a first cache this large, and its compiler would take long");
    }
    spec.file = "icache.cl";
    spec.prelude = "#define LOOP_BODY";
    for (std::uint32_t stretch = 0; stretch < layout_.stretches(); ++stretch) {
      spec.prelude += fmt::format(" STRETCH({},", stretch);
      for (std::uint32_t block = 0; block < layout_.blocksIn(stretch); ++block)
        spec.prelude += " BLOCK";
      spec.prelude += ")";
    }
    spec.prelude += "\n";
    spec.defines.emplace_back("BLOCKS", layout_.blocks);
    kernel_ = device.kernel(spec);
  }

 protected:
  Shape shapeUpTo(std::uint32_t mostTrips, std::uint32_t outsideBlocks = 0) const {
    const std::uint32_t instructions =
        layout_.blocks * CodeLayout::kBlockInstructions + outsideBlocks;
    return {.work = static_cast<double>(instructions),
            .maxTrips = std::min(kMostTrips, mostTrips),
            .label = fmt::format("{} instructions", instructions)};
  }

  CodeLayout layout_;
  cl::Buffer results_;
};

class IntegerLoop : public LongLoop {
 public:
  IntegerLoop(DeviceAccess& device, const RowName& row)
      : LongLoop(device, row, {.name = "run_integers", .defines = {{"STEP", kStep}}}) {}

  // A stretch has a test and a branch, and two instructions to hash each chain.
  Shape shape() const override {
    return shapeUpTo(kMostTrips, (2 + 2 * CodeLayout::kChains) * layout_.stretches());
  }

  Events launch(const Launch& launch) override {
    return {enqueue(1, results_, cl_ulong{0}, cl_ulong{1} << 40U, launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    std::uint64_t hash = 0;
    for (std::uint64_t trip = 0; trip < launch.trips; ++trip) {
      for (std::uint32_t stretch = 0; stretch < layout_.stretches(); ++stretch) {
        const std::uint64_t first = launch.salt + trip +
                                    std::uint64_t{CodeLayout::kChains} * stretch +
                                    kStep * layout_.blocksIn(stretch);
        for (std::uint32_t chain = 0; chain < CodeLayout::kChains; ++chain)
          hash = 3 * hash + first + chain;
      }
    }
    expectEach("the hash of work-item", device_.read<cl_ulong>(results_, 1),
               [&](std::size_t) { return hash; });
  }

 private:
  static constexpr std::uint64_t kStep = 0x101000;
};

class FloatLoop : public LongLoop {
 public:
  FloatLoop(DeviceAccess& device, const RowName& row)
      : LongLoop(device, row,
                 {.name = "run_floats", .defines = {{"INTEL", isIntelGpu(device.facts())}}}) {}

  // A float counts exactly up to 2^24, and starts or strays by less than 2^17.
  Shape shape() const override { return shapeUpTo(((1U << 24U) - (1U << 17U)) / countPerTrip()); }

  Events launch(const Launch& launch) override {
    return {enqueue(1, results_, 1.0F, 1.0F, launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    expectEach("the count of chain", device_.read(results_, CodeLayout::kChains),
               [&](std::uint32_t chain) {
                 return (scramble(launch.salt + chain) >> 16U) + countPerTrip() * launch.trips;
               });
  }

 private:
  std::uint32_t countPerTrip() const {
    return layout_.blocks * CodeLayout::kBlockInstructions / CodeLayout::kChains;
  }
};

std::unique_ptr<Fixture> LongLoop::make(DeviceAccess& device, const RowName& row) {
  if (device.facts().isCpu()) return std::make_unique<IntegerLoop>(device, row);
  return std::make_unique<FloatLoop>(device, row);
}

std::vector<std::uint64_t> codeSizes() { return sweepSizes(4 * kKiB, 512 * kKiB); }

CLGAUGE_REGISTER_F(LongLoop, icache, Family::Execution)
    ->Args("bytes", codeSizes())
    ->Unit(units::kNanoseconds)
    ->PerCycle()
    ->NoPassMark()
    ->Chart(charts::kOwnCacheLevels)
    ->Derive([](const Result& run) {
      return instructionCacheLevels(wholeCurve(run, "icache", codeSizes()));
    })
    ->Measures("The time of one instruction, against the size of the loop that it is in.")
    ->Method(
        "One work-item runs a loop of `bytes` of straight machine code, in eight "
        "independent "
        "chains whose results count the instructions. The time steps up where the loop outgrows an "
        "instruction cache. The size of an instruction is known for NVIDIA's, AMD's and Intel's "
        "GPUs, "
        "x86-64 and arm64. The whole sweep gives the summary `icache_l1_size` and so on, for each "
        "level that prefetching doesn't hide.");

}  // namespace
}  // namespace clgauge
