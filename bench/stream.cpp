#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "harness/metric.hpp"
#include "support/features.hpp"
#include "support/tiles.hpp"

namespace clgauge {
namespace {

constexpr std::uint32_t kSeedA = 0x10000000;
constexpr std::uint32_t kSeedB = 0x20000000;

// kernels/stream.cl explains the terms.
struct StreamLayout {
  bool doubles;
  std::uint32_t width;
  std::uint32_t groupSize;
  std::uint32_t steps;
  std::uint32_t runs;

  std::uint32_t elements() const { return width * groupSize * steps; }
  std::uint64_t bytes() const { return elements() * (doubles ? sizeof(double) : sizeof(float)); }
  std::uint32_t exactBits() const { return doubles ? 53 : 24; }
};

StreamLayout streamLayout(const DeviceFacts& facts, Access access, std::uint64_t mostBytes) {
  // A GPU writes fastest with one store from each item, and a sum needs more to pay for itself.
  const std::uint64_t gpuTile = access == Access::Read ? 16 * kKiB : 4 * kKiB;
  const std::uint64_t tileBytes = std::min(facts.isCpu() ? 256 * kKiB : gpuTile, mostBytes);
  const std::uint32_t vectorBytes = facts.isCpu() ? 64 : 16;
  const auto vectors = static_cast<std::uint32_t>(tileBytes / vectorBytes);
  const std::uint32_t groupSize = groupSizeUpTo(facts, facts.isCpu() ? 1 : std::min(256U, vectors));
  // Two runs keep more of a core's loads in flight. Four fall into the same cache sets.
  return {.doubles = facts.hasFp64,
          .width = vectorBytes / (facts.hasFp64 ? 8 : 4),
          .groupSize = groupSize,
          .steps = vectors / groupSize,
          .runs = facts.isCpu() ? 2U : 1U};
}

// What the five kernels share: `arrays` of equal size that make up one working set.
class Stream : public Workload {
 public:
  Stream(Rig& rig, Access access, std::uint32_t arrays)
      : rig_(rig),
        arrays_(arrays),
        set_(rig.workingSet()),
        layout_(streamLayout(rig.facts(), access, set_.granule)),
        tiles_(set_.bytes / arrays / layout_.bytes()),
        sums_(rig, tiles_) {}

  Shape shape() const override {
    return {.work = static_cast<double>(arrays_ * layout_.bytes()),
            .maxGroups = tiles_,
            .variants = {fmt::format("{}, {} tiles, groups of {}", type(),
                                     formatByteSize(layout_.bytes()), layout_.groupSize)},
            .label = set_.label(),
            .mayFitCache = set_.mayFitCache};
  }

 protected:
  const char* type() const { return layout_.doubles ? "double" : "float"; }

  Kernel kernel(const std::string& name) {
    return rig_.kernel({.file = "stream.cl",
                        .name = name,
                        .groupSize = layout_.groupSize,
                        .defines = {{"REAL", type()},
                                    {"WIDTH", layout_.width},
                                    {"STEPS", layout_.steps},
                                    {"RUNS", layout_.runs},
                                    {"STREAMING", rig_.facts().isCpu()},
                                    {"SEED_A", kSeedA},
                                    {"SEED_B", kSeedB}},
                        .feature = layout_.doubles ? requireFp64(rig_.facts()) : nullptr});
  }

  // An element is the sum of two 32-bit noises, each shifted down to leave it `bits` in all.
  static std::uint32_t shiftFor(std::uint32_t bits) { return 33 - std::min(bits, 31U); }

  cl::Buffer array(std::uint32_t seed, std::uint32_t shift) {
    cl::Buffer fresh = rig_.buffer(tiles_ * layout_.bytes());
    Kernel fill = kernel("fill_array");
    inShortLaunches({0, tiles_}, [&](TileRange some) {
      return rig_.launch(fill, some.count, fresh, some.first, seed, shift);
    });
    return fresh;
  }

  Rig& rig_;
  std::uint32_t arrays_;
  WorkingSet set_;
  StreamLayout layout_;
  std::uint32_t tiles_;
  GroupSums sums_;
};

// What a kernel that writes an array gives, in multiples of its inputs.
struct Combination {
  std::uint32_t ofA;
  std::uint32_t ofB;
};

class Elementwise : public Stream {
 public:
  static constexpr std::uint32_t kScalar = 3;

  Elementwise(Rig& rig, const RowName& row, Combination result)
      : Stream(rig, Access::Write, result.ofB == 0 ? 2 : 3),
        result_(result),
        shift_(shiftFor(layout_.exactBits() - 2)),
        timed_(kernel(row.metric)),
        countRight_(kernel("count_right")),
        a_(array(kSeedA, shift_)),
        b_(result.ofB == 0 ? a_ : array(kSeedB, shift_)),
        out_(array(0, shift_)) {}

  Events launch(const Launch& launch) override {
    return {rig_.launch(timed_, launch.groups, out_, a_, b_, launch.firstGroup, kScalar)};
  }

  void check(const Launch& launch) override {
    rig_.launch(countRight_, launch.groups, sums_.buffer(), out_, launch.firstGroup, launch.salt,
                shift_, result_.ofA, result_.ofB);
    sums_.expect(tilesOf(launch), launch.salt, [&](std::uint32_t) { return layout_.elements(); });
  }

 private:
  Combination result_;
  std::uint32_t shift_;
  Kernel timed_;
  Kernel countRight_;
  cl::Buffer a_;
  cl::Buffer b_;
  cl::Buffer out_;
};

class Dot : public Stream {
 public:
  Dot(Rig& rig, const RowName& row)
      : Stream(rig, Access::Read, 2),
        shift_(shiftFor((layout_.exactBits() - std::countr_zero(layout_.steps)) / 2)),
        timed_(kernel(row.metric)),
        a_(array(kSeedA, shift_)),
        b_(array(kSeedB, shift_)) {
    for (std::uint32_t place = 0; place < layout_.elements(); ++place) {
      sumOfA_ += noise(place + kSeedA);
      sumOfB_ += noise(place + kSeedB);
      sumOfProducts_ += noise(place + kSeedA) * noise(place + kSeedB);
    }
  }

  Events launch(const Launch& launch) override {
    return {
        rig_.launch(timed_, launch.groups, sums_.buffer(), a_, b_, launch.firstGroup, launch.salt)};
  }

  void check(const Launch& launch) override {
    sums_.expect(tilesOf(launch), launch.salt, [&](std::uint32_t tile) {
      const std::uint32_t a = noise(tile - kSeedA);
      const std::uint32_t b = noise(tile - kSeedB);
      return sumOfProducts_ + a * sumOfB_ + b * sumOfA_ + a * b * layout_.elements();
    });
  }

 private:
  std::uint32_t noise(std::uint32_t index) const { return scramble(index) >> shift_; }

  std::uint32_t shift_;
  Kernel timed_;
  cl::Buffer a_;
  cl::Buffer b_;
  // Over one tile, of the part of the inputs that is the same in every tile.
  std::uint32_t sumOfA_ = 0;
  std::uint32_t sumOfB_ = 0;
  std::uint32_t sumOfProducts_ = 0;
};

Metric streamMetric(const char* name, int order, const char* formula, const char* check,
                    Metric::Factory make) {
  return {.name = name,
          .order = order,
          .workPerIteration = kMiB,
          .limitedBy = Resource::GlobalMemory,
          .measures = fmt::format("STREAM's `{}`, far past the last cache.", formula),
          .method = fmt::format("Random doubles, or floats on a device without fp64. As in STREAM, "
                                "each array in the formula counts once. {}",
                                check),
          .rows = {{{}, RowUse::Headline}},
          .make = std::move(make)};
}

Metric elementwise(const char* name, int order, const char* formula, Combination result) {
  return streamMetric(name, order, formula,
                      "A CPU uses non-temporal stores. An untimed kernel checks every element "
                      "exactly, and wipes it.",
                      [result](Rig& rig, const RowName& row) {
                        return std::make_unique<Elementwise>(rig, row, result);
                      });
}

const MetricRegistration copy(elementwise("stream_copy", 160, "c = a", {1, 0}));
const MetricRegistration mul(elementwise("stream_mul", 161, "c = s * a",
                                         {Elementwise::kScalar, 0}));
const MetricRegistration add(elementwise("stream_add", 162, "c = a + b", {1, 1}));
const MetricRegistration triad(elementwise("stream_triad", 163, "c = a + s * b",
                                           {1, Elementwise::kScalar}));
const MetricRegistration dot(streamMetric(
    "stream_dot", 164, "sum += a * b",
    "Each work-group's sum is exact and the host knows it; adding those up is not timed.",
    factoryOf<Dot>()));

}  // namespace
}  // namespace clgauge
