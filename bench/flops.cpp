#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/chain_plan.hpp"
#include "support/features.hpp"
#include "support/half.hpp"
#include "support/sweeps.hpp"

namespace clgauge {
namespace {

const Feature* requireArithmetic(const DeviceFacts& facts, Number number) {
  if (number == Number::Half) return requireFp16(facts);
  return number == Number::Double ? requireFp64(facts) : nullptr;
}

std::optional<std::uint32_t> widthOf(const RowName& row) {
  if (!row.find("width")) return std::nullopt;
  return row.number("width");
}

class MultiplyAdd : public Workload {
 public:
  MultiplyAdd(Rig& rig, const RowName& row, Number number)
      : rig_(rig),
        feature_(requireArithmetic(rig.facts(), number)),
        plan_(rig.facts(), number, widthOf(row)),
        grid_(rig.fullGrid(sizeof(cl_uint))),
        results_(rig.buffer(grid_.items() * sizeof(cl_uint))),
        kernels_(plan_.forms().size()) {}

  Shape shape() const override {
    Shape shape{
        .work = grid_.groupSize * plan_.operationsPerTrip(),
        .maxGroups = grid_.groups,
        .maxTrips = plan_.mostTrips(),
        .label = fmt::format("groups of {}, chains: {}", grid_.groupSize, plan_.forms()[0].chains)};
    for (const ChainForm& form : plan_.forms()) shape.variants.push_back(form.name);
    return shape;
  }

  // A form is built when it is first launched.
  void prepare(const Launch& launch) override {
    Kernel& kernel = kernels_.at(launch.variant);
    if (kernel.handle() != nullptr) return;
    kernel = rig_.kernel({.file = "flops.cl",
                          .name = "multiply_add",
                          .groupSize = grid_.groupSize,
                          .defines = plan_.defines(plan_.forms().at(launch.variant)),
                          .feature = feature_});
  }

  Events launch(const Launch& launch) override {
    return {rig_.launch(kernels_.at(launch.variant), launch.groups, results_, plan_.factor(),
                        plan_.addend(), launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    const ChainForm& form = plan_.forms().at(launch.variant);
    const auto counts = plan_.counts(form, launch.salt, launch.trips);
    expectEach("the count of work-item", rig_.read(results_, launch.groups * grid_.groupSize),
               [&](std::size_t item) { return counts[item % counts.size()]; });
  }

 private:
  Rig& rig_;
  const Feature* feature_;
  ChainPlan plan_;
  Grid grid_;
  cl::Buffer results_;
  std::vector<Kernel> kernels_;
};

Metric::Factory chainsOf(Number number) {
  return [number](Rig& rig, const RowName& row) {
    return std::make_unique<MultiplyAdd>(rig, row, number);
  };
}

constexpr const char* kMethod =
    "Independent chains of multiply-adds, each counted as two flops. The coefficients arrive at "
    "run time and make every chain count its own steps exactly; the host checks every work-item. "
    "`fma` is used unless `mad` is over 25% faster, and the label says which.";
constexpr const char* kVersusShoc =
    "SHOC takes the best of many add, multiply and multiply-add kernels. Both reach a GPU's peak; "
    "SHOC's have too few chains to fill a CPU's vector units.";

const MetricRegistration fp32({
    .name = "maxspflops",
    .order = 20,
    .level0 = true,
    .unit = units::kGFlops,
    .workPerIteration = 1e9,
    .limitedBy = Resource::Fp32,
    .measures = "Peak fp32 arithmetic.",
    .method = kMethod,
    .versusShoc = kVersusShoc,
    .rows = widthRows(),
    .make = chainsOf(Number::Float),
});

const MetricRegistration fp64({
    .name = "maxdpflops",
    .order = 21,
    .level0 = true,
    .unit = units::kGFlops,
    .workPerIteration = 1e9,
    .limitedBy = Resource::Fp64,
    .shareOf = "maxspflops",
    .measures = "Peak fp64 arithmetic.",
    .method = kMethod,
    .versusShoc = kVersusShoc,
    .rows = widthRows(),
    .make = chainsOf(Number::Double),
});

const MetricRegistration fp16({
    .name = "maxhpflops",
    .order = 100,
    .unit = units::kGFlops,
    .workPerIteration = 1e9,
    .limitedBy = Resource::Fp16,
    .perCycle = true,
    .measures = "Peak fp16 arithmetic, without the matrix units.",
    .method = "As `maxspflops`, on vectors that fill a register. A half counts exactly only up to "
              "2,048, so each trip counts up and then down by one less. NVIDIA's driver doesn't "
              "list fp16, and is measured with `fma.rn.f16x2` in inline PTX.",
    .rows = {{{}, RowUse::Headline}},
    .make = chainsOf(Number::Half),
});

struct IntegerType {
  const char* name;
  Number number;
};

constexpr auto kIntegerTypes = std::to_array<IntegerType>({{"char", Number::Int8},
                                                           {"short", Number::Int16},
                                                           {"int24", Number::Int24},
                                                           {"int", Number::Int32},
                                                           {"long", Number::Int64}});

std::vector<RowSpec> integerRows() {
  std::vector<RowSpec> rows;
  for (const IntegerType& type : kIntegerTypes) {
    rows.push_back({{{"type", type.name}},
                    RowUse::Headline,
                    type.number == Number::Int32 ? Resource::Int32 : Resource::None});
  }
  return rows;
}

std::unique_ptr<Workload> makeIntegerChains(Rig& rig, const RowName& row) {
  const auto* type =
      std::find_if(kIntegerTypes.begin(), kIntegerTypes.end(),
                   [&](const IntegerType& known) { return row.text("type") == known.name; });
  return std::make_unique<MultiplyAdd>(rig, row, type->number);
}

const MetricRegistration integers({
    .name = "maxintops",
    .order = 110,
    .unit = units::kGOps,
    .workPerIteration = 1e9,
    .measures = "Peak integer multiply-add, in 8, 16, 24, 32 and 64 bits.",
    .method = "Independent chains of `x * a + b`, or of `mad24` for `int24`, each counted as two "
              "operations, on unsigned vectors that fill a register. The coefficients arrive at "
              "run time and make every chain count its own steps; the host checks every work-item.",
    .rows = integerRows(),
    .make = makeIntegerChains,
});

const MetricRegistration dotProducts({
    .name = "maxdot8ops",
    .order = 120,
    .unit = units::kGOps,
    .workPerIteration = 1e9,
    .limitedBy = Resource::Dot8,
    .measures = "Peak dot product of four packed 8-bit integers with a 32-bit sum.",
    .method = "Independent chains of `dot(x, a) + b` on unsigned bytes, each counted as eight "
              "operations; the host checks every work-item. The label names the form: `dp4a` on "
              "NVIDIA, an extension's function, or `emulated` with shifts and multiplies where "
              "there is neither or that is over 25% faster.",
    .rows = {{{}, RowUse::Headline}},
    .make = chainsOf(Number::Dot8),
});

}  // namespace
}  // namespace clgauge
