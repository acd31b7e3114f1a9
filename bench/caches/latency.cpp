#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "bench/caches/memory_levels.hpp"
#include "bench/support/features.hpp"
#include "bench/support/gpu_vendor.hpp"
#include "bench/support/shuffle.hpp"
#include "bench/support/tiles.hpp"
#include "cache_sweep.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

// Prime, so that a walk cut short seldom ends on the same node.
constexpr std::uint32_t kHopsPerTrip = 257;

// A chain has a node in each cache line.
std::uint32_t cacheLineBytes(const DeviceFacts& facts) { return facts.isCpu() ? 64 : 128; }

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

  Kernel kernel(const char* name, std::uint32_t groupSize, KernelSpec spec = {}) {
    spec.file = "chase.cl";
    spec.name = name;
    spec.groupSize = groupSize;
    spec.defines.insert(spec.defines.end(), {{"NODE_WORDS", nodeWords_}, {"HOPS", kHopsPerTrip}});
    return device_.kernel(spec);
  }

  template <typename Memory>
  void link(Kernel linker, const Memory& chain) {
    const std::uint32_t groups = (order_.count() + linker.groupSize - 1) / linker.groupSize;
    inShortLaunches({0, groups}, [&](TileRange some) {
      return device_.launch(linker, some.count, chain, some.first, order_.count(), order_.mask(),
                            order_.shift());
    });
  }

  Shuffle order_;
  std::uint32_t nodeWords_;
  cl::Buffer end_;

 private:
  std::uint64_t walked_ = 0;
};

class GlobalChase : public Chase {
 public:
  GlobalChase(DeviceAccess& device, const RowName& row)
      : Chase(device, row.number("bytes"), cacheLineBytes(device.facts())),
        chain_(device.buffer(row.number("bytes"))),
        chase_(kernel("chase_global", 1)) {
    link(kernel("link_chain", groupSizeUpTo(device.facts(), 64)), chain_);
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
        chase_(kernel("chase_local", 1, {.defines = {{"LOCAL_NODES", order_.count()}}})) {}

  Events launch(const Launch& launch) override {
    return {device_.launch(chase_, 1, order_.count(), order_.mask(), order_.shift(), position(),
                           launch.trips, launch.salt, end_)};
  }

 private:
  Kernel chase_;
};

class ConstantChase : public Chase {
 public:
  // The lines of a GPU's constant cache are shorter than those of its other caches.
  ConstantChase(DeviceAccess& device, const RowName& row) : Chase(device, row.number("bytes"), 64) {
    if (row.number("bytes") >= device.facts().constantMemory) {
      throw Unsupported(fmt::format("the device has {} of constant memory",
                                    formatByteSize(device.facts().constantMemory)));
    }
    std::vector<std::uint32_t> words(std::size_t{order_.count()} * nodeWords_);
    for (std::uint32_t place = 0; place < order_.count(); ++place) {
      words[std::size_t{order_[place]} * nodeWords_] = order_[place + 1] * nodeWords_;
    }
    KernelSpec spec{
        .prelude = fmt::format("constant uint chain[] __attribute__((aligned(64))) = {{{}}};\n",
                               fmt::join(words, ","))};
    spec.defines.emplace_back("CONSTANT_CHAIN", 1U);
    spec.defines.emplace_back("UNIFORM", isAmdGpu(device.facts()));
    kernel_ = kernel("chase_constant", 1, spec);
  }

  Events launch(const Launch& launch) override {
    return {enqueue(1, position(), launch.trips, launch.salt, end_)};
  }
};

class ImageChase : public Chase {
 public:
  ImageChase(DeviceAccess& device, const RowName& row)
      : Chase(device, row.number("bytes"), cacheLineBytes(device.facts())) {
    constexpr std::uint32_t kTexelWords = 4;
    const DeviceFacts& facts = device.facts();
    KernelSpec spec{.feature = requireImages(facts)};
    spec.defines.emplace_back("TEXELS", nodeWords_ / kTexelWords);
    const std::uint64_t texels = row.number("bytes") / (kTexelWords * sizeof(cl_uint));
    const std::uint64_t width = std::uint64_t{1} << (std::bit_width(texels) / 2);
    if (width > facts.maxImageWidth || texels / width > facts.maxImageHeight) {
      throw Unsupported(
          fmt::format("the device has no image of {} x {} texels", width, texels / width));
    }
    kernel_ = kernel("chase_image", 1, spec);
    const Kernel linker = kernel("link_image", groupSizeUpTo(facts, 64), spec);
    chain_ = device.image({CL_RGBA, CL_UNSIGNED_INT32}, kTexelWords * sizeof(cl_uint), width,
                          texels / width);
    link(linker, chain_);
  }

  Events launch(const Launch& launch) override {
    return {enqueue(1, chain_, position(), launch.trips, launch.salt, end_)};
  }

 private:
  cl::Image2D chain_;
};

// Most devices have 64 KiB, of which a driver takes a little for itself.
std::vector<std::uint64_t> constantSizes() {
  std::vector<std::uint64_t> sizes = sweepSizes(512, 64 * kKiB);
  sizes.pop_back();
  return sizes;
}

// For the metric `PREFIX_latency`.
auto ownLevelsIn(const std::string& prefix, const std::vector<std::uint64_t>& sizes) {
  return [=](const Result& result) {
    return ownCacheLevels(prefix, wholeCurve(result, prefix + "_latency", sizes),
                          result.fact("device_type") == "CPU");
  };
}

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

CLGAUGE_REGISTER_F(ConstantChase, cmem_latency, Family::Memory)
    ->Args("bytes", constantSizes())
    ->Headline("bytes", {kKiB})
    ->Unit(units::kNanoseconds)
    ->PerCycle()
    ->Derive(ownLevelsIn("cmem", constantSizes()))
    ->PassMark(0.50)
    ->Chart(charts::kOwnCacheLevels)
    ->Measures("The time of one load from constant memory, against working set.")
    ->Method(
        "One work-item follows a chain as in `gmem_latency`, through a program-scope table of "
        "`bytes`. On a GPU, the whole sweep gives the summary `cmem_l1_size`, `cmem_l1_latency` "
        "and "
        "so on, for each cache that the table can outgrow.");

CLGAUGE_REGISTER_F(ImageChase, tex_latency, Family::Memory)
    ->Args("bytes", cacheSweepSizes())
    ->Headline("bytes", {4 * kKiB})
    ->FixedSize()
    ->Unit(units::kNanoseconds)
    ->PerCycle()
    ->Derive(ownLevelsIn("tex", cacheSweepSizes()))
    ->PassMark(0.50)
    ->Chart(charts::kOwnCacheLevels)
    ->Measures("The time of one read from a 2-D image, against working set.")
    ->Method(
        "One work-item follows a chain as in `gmem_latency`, through an image of `bytes` with four "
        "32-bit channels. Each texel that it reads through a sampler holds the next one's "
        "coordinates. On a GPU, the whole sweep gives the summary `tex_l1_size`, `tex_l1_latency` "
        "and so on.");

}  // namespace
}  // namespace clgauge
