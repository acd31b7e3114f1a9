#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "bench/support/features.hpp"
#include "bench/support/tiles.hpp"
#include "metric/registration.hpp"
#include "stream_layout.hpp"

namespace clgauge {
namespace {

constexpr std::uint32_t kSeedA = 0x10000000;
constexpr std::uint32_t kSeedB = 0x20000000;

// What the five kernels share: `arrays` of equal size that make up one working set.
class Stream : public Fixture {
 public:
  Stream(DeviceAccess& device, std::uint32_t arrays)
      : Fixture(device),
        arrays_(arrays),
        set_(device.workingSet()),
        layout_(streamLayout(device.facts(), set_.granule)),
        tiles_(set_.bytes / arrays / layout_.bytes()),
        sums_(device, tiles_),
        compare_(kernel("compare_array", layout_)) {}

  Shape shape() const override {
    return {.work = static_cast<double>(arrays_ * layout_.bytes()),
            .maxGroups = tiles_,
            .variants = {layout_.describe()},
            .label = set_.label(),
            .variantLabels = {layout_.label()},
            .groupSize = layout_.groupSize,
            .mayFitCache = set_.mayFitCache,
            .workingSetBytes = set_.bytes};
  }

 protected:
  Kernel kernel(const std::string& name, const StreamLayout& layout) {
    return device_.kernel({.file = "stream.cl",
                           .name = name,
                           .groupSize = layout.groupSize,
                           .defines = {{"REAL", layout.type()},
                                       {"WIDTH", layout.width},
                                       {"STEPS", layout.steps},
                                       {"RUNS", layout.runs},
                                       {"STREAMING", device_.facts().isCpu()},
                                       {"SEED_A", kSeedA},
                                       {"SEED_B", kSeedB}},
                           .feature = layout.doubles ? requireFp64(device_.facts()) : nullptr});
  }

  // An element is the sum of two 32-bit noises, each shifted down to leave it `bits` in all.
  static std::uint32_t shiftFor(std::uint32_t bits) { return 33 - std::min(bits, 31U); }

  struct Array {
    cl::Buffer buffer;
    std::uint32_t seed;
    std::uint32_t shift;
  };

  Array array(std::uint32_t seed, std::uint32_t shift) {
    const cl::Buffer fresh = device_.buffer(tiles_ * layout_.bytes());
    Kernel fill = kernel("fill_array", layout_);
    inShortLaunches({0, tiles_}, [&](TileRange some) {
      return device_.launch(fill, some.count, fresh, some.first, seed, shift);
    });
    return {fresh, seed, shift};
  }

  void expectInPlace(const Array& filled, TileRange tiles) {
    sums_.expectAllRight(tiles, layout_.elements(), [&](cl_uint salt) {
      device_.launch(compare_, tiles.count, filled.buffer, tiles.first, filled.seed, filled.shift,
                     salt, sums_.buffer());
    });
  }

  // Once all arrays are filled, this shows that no two of their addresses are the same memory.
  void prove(const Array& filled) {
    inShortSteps({0, tiles_}, [&](TileRange some) { expectInPlace(filled, some); });
  }

  std::uint32_t arrays_;
  WorkingSet set_;
  StreamLayout layout_;
  std::uint32_t tiles_;
  GroupSums sums_;
  Kernel compare_;
};

// What a kernel that writes an array gives, in multiples of its inputs.
struct Combination {
  std::uint32_t ofA;
  std::uint32_t ofB;
};

class Elementwise : public Stream {
 public:
  static constexpr std::uint32_t kScalar = 3;

  Elementwise(DeviceAccess& device, const RowName& row, Combination result)
      : Stream(device, result.ofB == 0 ? 2 : 3),
        result_(result),
        shift_(shiftFor(layout_.exactBits() - 2)),
        forms_(storingLayouts(device.facts(), layout_)),
        countRight_(kernel("count_right", layout_)),
        a_(array(kSeedA, shift_)),
        b_(result.ofB == 0 ? a_ : array(kSeedB, shift_)),
        out_(array(0, shift_)) {
    for (const StreamLayout& form : forms_) timed_.push_back(kernel(row.metric, form));
    for (const Array& each : {a_, b_, out_}) prove(each);
  }

  // The forms are only for a GPU, whose memory repeats a rate to about 0.1%.
  Shape shape() const override {
    Shape shape = Stream::shape();
    shape.variants.clear();
    shape.variantLabels.clear();
    shape.groupSize = 0;  // each form has its own
    for (const StreamLayout& form : forms_) {
      shape.variants.push_back(form.describe());
      shape.variantLabels.push_back(
          fmt::format("{}; work-groups of {}", form.label(), form.groupSize));
    }
    shape.variantMargin = 1.005;
    shape.pieces = {"piece", "of " + formatByteSize(layout_.bytes())};
    return shape;
  }

  Events launch(const Launch& launch) override {
    const std::uint32_t parts = layout_.elements() / forms_.at(launch.variant).elements();
    return {device_.launch(timed_.at(launch.variant), parts * launch.groups, out_.buffer, a_.buffer,
                           b_.buffer, parts * launch.firstGroup, kScalar)};
  }

  void check(const Launch& launch) override {
    sums_.expectAllRight(tilesOf(launch), layout_.elements(), [&](cl_uint salt) {
      device_.launch(countRight_, launch.groups, sums_.buffer(), out_.buffer, launch.firstGroup,
                     salt, shift_, result_.ofA, result_.ofB);
    });
  }

 private:
  Combination result_;
  std::uint32_t shift_;
  std::vector<StreamLayout> forms_;
  std::vector<Kernel> timed_;
  Kernel countRight_;
  Array a_;
  Array b_;
  Array out_;
};

class Dot : public Stream {
 public:
  Dot(DeviceAccess& device, const RowName& row)
      : Stream(device, 2),
        shift_(shiftFor((layout_.exactBits() - std::countr_zero(layout_.steps)) / 2)),
        timed_(kernel(row.metric, layout_)),
        a_(array(kSeedA, shift_)),
        b_(array(kSeedB, shift_)) {
    for (std::uint32_t place = 0; place < layout_.elements(); ++place) {
      sumOfA_ += noise(place + kSeedA);
      sumOfB_ += noise(place + kSeedB);
      sumOfProducts_ += noise(place + kSeedA) * noise(place + kSeedB);
    }
    for (const Array& each : {a_, b_}) prove(each);
  }

  Events launch(const Launch& launch) override {
    return {device_.launch(timed_, launch.groups, sums_.buffer(), a_.buffer, b_.buffer,
                           launch.firstGroup, launch.salt)};
  }

  void check(const Launch& launch) override {
    sums_.expect(tilesOf(launch), launch.salt, [&](std::uint32_t tile) {
      const std::uint32_t a = noise(tile - kSeedA);
      const std::uint32_t b = noise(tile - kSeedB);
      return sumOfProducts_ + a * sumOfB_ + b * sumOfA_ + a * b * layout_.elements();
    });
    if (!isTimeToCompareInputs(device_.facts(), launch, launch.groups * layout_.bytes())) return;
    for (const Array& each : {a_, b_}) expectInPlace(each, tilesOf(launch));
  }

 private:
  std::uint32_t noise(std::uint32_t index) const { return scramble(index) >> shift_; }

  std::uint32_t shift_;
  Kernel timed_;
  Array a_;
  Array b_;
  // Over one tile, of the part of the inputs that is the same in every tile.
  std::uint32_t sumOfA_ = 0;
  std::uint32_t sumOfB_ = 0;
  std::uint32_t sumOfProducts_ = 0;
};

constexpr const char* kElementwiseCheck =
    "A CPU uses non-temporal stores, and a GPU the fastest of three layouts. An untimed kernel "
    "checks every element exactly, and wipes it.";

auto streamSettings(const char* formula, const char* check = kElementwiseCheck) {
  return [=](const Registration& metric) {
    metric->Headline()
        ->WorkPerIteration(kMiB)
        ->LimitedBy(Resource::GlobalMemory)
        ->PassMark(0.70)
        ->Measures(fmt::format("STREAM's `{}`, far past the last cache.", formula))
        ->Method(fmt::format("The arrays hold random doubles, or floats on a device without fp64. "
                             "As in STREAM, each array in the formula counts once. {}",
                             check));
  };
}

CLGAUGE_REGISTER_F(Elementwise, stream_copy, Family::Memory, Combination{1, 0})
    ->Apply(streamSettings("c = a"));
CLGAUGE_REGISTER_F(Elementwise, stream_mul, Family::Memory, Combination{Elementwise::kScalar, 0})
    ->Apply(streamSettings("c = s * a"));
CLGAUGE_REGISTER_F(Elementwise, stream_add, Family::Memory, Combination{1, 1})
    ->Apply(streamSettings("c = a + b"));
CLGAUGE_REGISTER_F(Elementwise, stream_triad, Family::Memory, Combination{1, Elementwise::kScalar})
    ->Apply(streamSettings("c = a + s * b"));
CLGAUGE_REGISTER_F(Dot, stream_dot, Family::Memory)
    ->Apply(streamSettings(
        "sum += a * b",
        "Each work-group's sum is exact and the host knows it; adding those up is not timed."));

}  // namespace
}  // namespace clgauge
