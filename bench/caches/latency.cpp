#include <fmt/format.h>

#include "bench/caches/memory_levels.hpp"
#include "bench/support/shuffle.hpp"
#include "bench/support/tiles.hpp"
#include "cache_sweep.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

// Prime, so that a walk cut short seldom ends on the same node.
constexpr std::uint32_t kHopsPerTrip = 257;

// One work-item's walk round a chain. Each launch goes on from where the last one ended, or a
// large chain would be walked only as far as the caches remember.
class Chase : public Fixture {
 public:
  Chase(DeviceAccess& device, std::uint64_t bytes, std::uint32_t nodeBytes)
      : Fixture(device),
        order_(bytes / nodeBytes),
        nodeWords_(nodeBytes / sizeof(cl_uint)),
        end_(device.buffer(sizeof(cl_uint))) {}

  Shape shape() const override {
    const std::string nodes = fmt::format("{}-byte nodes", nodeWords_ * sizeof(cl_uint));
    // The caches hold what they will of a chain only after a lap, and sizing walks about this far.
    constexpr std::uint32_t kShortLap = 32768;
    return {.work = kHopsPerTrip,
            .maxTrips = kMostTrips,
            .variants = {nodes},
            .label = nodes,
            .settlesSlowly = order_.count() > kShortLap};
  }

  void check(const Launch& launch) override {
    walked_ += std::uint64_t{kHopsPerTrip} * launch.trips;
    expectEach("the last node of work-item", device_.read(end_, 1),
               [&](std::size_t) { return position() + launch.salt; });
  }

 protected:
  cl_uint position() const { return order_[walked_] * nodeWords_; }

  Kernel kernel(const char* name, std::uint32_t groupSize, Parameters defines = {}) {
    defines.insert(defines.end(), {{"NODE_WORDS", nodeWords_}, {"HOPS", kHopsPerTrip}});
    return device_.kernel(
        {.file = "chase.cl", .name = name, .groupSize = groupSize, .defines = defines});
  }

  Shuffle order_;
  std::uint32_t nodeWords_;
  cl::Buffer end_;

 private:
  std::uint64_t walked_ = 0;
};

class GlobalChase : public Chase {
 public:
  // A node for each cache line.
  GlobalChase(DeviceAccess& device, const RowName& row)
      : Chase(device, row.number("bytes"), device.facts().isCpu() ? 64 : 128),
        chain_(device.buffer(row.number("bytes"))),
        chase_(kernel("chase_global", 1)) {
    Kernel link = kernel("link_chain", groupSizeUpTo(device.facts(), 64));
    const std::uint32_t groups = (order_.count() + link.groupSize - 1) / link.groupSize;
    inShortLaunches({0, groups}, [&](TileRange some) {
      return device.launch(link, some.count, chain_, some.first, order_.count(), order_.mask(),
                           order_.shift());
    });
  }

  Events launch(const Launch& launch) override {
    return {device_.launch(chase_, 1, chain_, position(), launch.trips, launch.salt, end_)};
  }

 private:
  cl::Buffer chain_;
  Kernel chase_;
};

class LocalChase : public Chase {
 public:
  LocalChase(DeviceAccess& device, const RowName& /*row*/)
      : Chase(device, kKiB, sizeof(cl_uint)),
        chase_(kernel("chase_local", 1, {{"LOCAL_NODES", order_.count()}})) {}

  Events launch(const Launch& launch) override {
    return {device_.launch(chase_, 1, order_.count(), order_.mask(), order_.shift(), position(),
                           launch.trips, launch.salt, end_)};
  }

 private:
  Kernel chase_;
};

std::vector<Headline> levelsIn(const Result& result) {
  return memoryLevels(wholeCurve(result, "gmem_latency", cacheSweepSizes()),
                      wholeCurve(result, "cache_readbw", cacheSweepSizes()),
                      result.fact("device_type") == "CPU");
}

CLGAUGE_REGISTER_F(GlobalChase, gmem_latency, Family::Memory)
    ->Args("bytes", cacheSweepSizes())
    ->FixedSize()
    ->Unit(units::kNanoseconds)
    ->PerCycle()
    ->Derive(levelsIn)
    ->NoPassMark()
    ->Chart(charts::kCacheLevels)
    ->Measures("The time of one load from global memory, against working set.")
    ->Method(
        "One work-item follows a chain of indices that visits every cache line of `bytes` in a "
        "random order, which no prefetcher can learn. The time includes turning an index into an "
        "address, and any TLB miss, so a CPU's largest sets mostly show page walks. The host "
        "checks where each walk ends. The whole sweep gives the summary each cache level's size "
        "and latency, and with `cache_readbw` its bandwidth.");

CLGAUGE_REGISTER_F(LocalChase, lmem_latency, Family::Memory)
    ->Headline()
    ->Unit(units::kNanoseconds)
    ->PerCycle()
    ->PassMark(0.50)
    ->Measures("The time of one load from local memory. On a CPU this is the L1 cache.")
    ->Method("One work-item follows a chain as in `gmem_latency`, through 1 KiB of local memory.");

}  // namespace
}  // namespace clgauge
