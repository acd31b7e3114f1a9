#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "bench/support/features.hpp"
#include "bench/support/half.hpp"
#include "chain_plan.hpp"
#include "metric/registration.hpp"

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

class MultiplyAdd : public Fixture {
 public:
  MultiplyAdd(DeviceAccess& device, const RowName& row, Number number)
      : Fixture(device),
        operation_(number == Number::Dot8 ? "dot-product" : "multiply-add"),
        feature_(requireArithmetic(device.facts(), number)),
        plan_(device.facts(), number, widthOf(row)),
        grid_(device.fullGrid(sizeof(cl_uint))),
        results_(device.buffer(grid_.items() * sizeof(cl_uint))) {
    plan_.dropUnless([this](const ChainForm& form) { return builds(form); });
    kernels_.resize(plan_.forms().size());
    kernels_.front() = build(plan_.forms().front());
  }

  Shape shape() const override {
    const std::uint32_t chains = plan_.forms()[0].chains;
    Shape shape{.work = grid_.groupSize * plan_.operationsPerTrip(),
                .maxGroups = grid_.groups,
                .maxTrips = plan_.mostTrips(),
                .groupSize = grid_.groupSize,
                .brief = suitsBriefLaunches(device_.facts())};
    for (const ChainForm& form : plan_.forms()) {
      shape.variants.push_back(form.name);
      shape.variantLabels.push_back(fmt::format("{} {} {} ({})", chains, operation_,
                                                chains == 1 ? "chain" : "chains", form.name));
    }
    return shape;
  }

  // Each later form is built when it is first launched.
  void prepare(const Launch& launch) override {
    Kernel& kernel = kernels_.at(launch.variant);
    if (kernel.handle() == nullptr) kernel = build(plan_.forms().at(launch.variant));
  }

  Events launch(const Launch& launch) override {
    return {device_.launch(kernels_.at(launch.variant), launch.groups, results_, plan_.factor(),
                           plan_.addend(), launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    const ChainForm& form = plan_.forms().at(launch.variant);
    const auto counts = plan_.counts(form, launch.salt, launch.trips);
    const auto expected = [&](std::size_t item) {
      return counts[item % counts.size()] + static_cast<cl_uint>(item);
    };
    counted_.resize(std::size_t{launch.groups} * grid_.groupSize);
    device_.complete(device_.fetch(results_, 0, std::as_writable_bytes(std::span(counted_))));
    // A GPU has a million items, and a pass without branches keeps it from waiting long.
    cl_uint difference = 0;
    for (std::size_t first = 0; first < counted_.size(); first += counts.size()) {
      const std::size_t length = std::min(counts.size(), counted_.size() - first);
      for (std::size_t i = 0; i < length; ++i)
        difference |= counted_[first + i] ^ (counts[i] + static_cast<cl_uint>(first + i));
    }
    if (difference != 0) expectEach("the count of work-item", counted_, expected);
  }

 private:
  Kernel build(const ChainForm& form) {
    return device_.kernel({.file = "flops.cl",
                           .name = "multiply_add",
                           .groupSize = grid_.groupSize,
                           .defines = plan_.defines(form),
                           .feature = feature_,
                           .options = form.options});
  }

  bool builds(const ChainForm& form) {
    try {
      build(form);
      return true;
    } catch (const BuildError&) {
      return false;
    }
  }

  const char* operation_;
  const Feature* feature_;
  ChainPlan plan_;
  Grid grid_;
  cl::Buffer results_;
  std::vector<cl_uint> counted_;
  std::vector<Kernel> kernels_;
};

constexpr const char* kMethod =
    "Independent chains of multiply-adds, each counted as two flops. The coefficients arrive at "
    "run time and make every chain count its own steps exactly; the host checks every work-item. "
    "`fma` is used unless `mad`, or a form for AMD's or Intel's GPUs, is over 25% faster, and the "
    "label says which.";
constexpr const char* kVersusShoc =
    "SHOC takes the best of many add, multiply and multiply-add kernels. Both reach a GPU's peak; "
    "SHOC's have too few chains to fill a CPU's vector units.";

CLGAUGE_REGISTER_F(MultiplyAdd, maxspflops, Family::Arithmetic, Number::Float)
    ->Args("width", {1, 2, 4, 8, 16})
    ->Headline("width", {1, 4, 16})
    ->Level0("fp32 arithmetic")
    ->Unit(units::kGFlops)
    ->WorkPerIteration(1e9)
    ->LimitedBy(Resource::Fp32)
    ->PassMark(0.80)
    ->MultiplyAdds()
    ->Measures("Peak fp32 arithmetic.")
    ->Method(kMethod)
    ->VersusShoc(kVersusShoc);

CLGAUGE_REGISTER_F(MultiplyAdd, maxdpflops, Family::Arithmetic, Number::Double)
    ->Args("width", {1, 2, 4, 8, 16})
    ->Headline("width", {1, 4, 16})
    ->Level0("fp64 arithmetic")
    ->Unit(units::kGFlops)
    ->WorkPerIteration(1e9)
    ->LimitedBy(Resource::Fp64)
    ->ShareOf("maxspflops")
    ->PassMark(0.80)
    ->MultiplyAdds()
    ->Measures("Peak fp64 arithmetic.")
    ->Method(kMethod)
    ->VersusShoc(kVersusShoc);

CLGAUGE_REGISTER_F(MultiplyAdd, maxhpflops, Family::Arithmetic, Number::Half)
    ->Headline()
    ->Unit(units::kGFlops)
    ->WorkPerIteration(1e9)
    ->LimitedBy(Resource::Fp16)
    ->PerCycle()
    ->PassMark(0.50)
    ->MultiplyAdds()
    ->Measures("Peak fp16 arithmetic, without the matrix units.")
    ->Method(
        "As `maxspflops`, on vectors that fill a register. A half counts exactly only up to "
        "2,048, so each trip counts up and then down by one less. NVIDIA's driver doesn't "
        "list fp16, and is measured with `fma.rn.f16x2` in inline PTX.");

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

Number integerTypeOf(const RowName& row) {
  return std::find_if(kIntegerTypes.begin(), kIntegerTypes.end(),
                      [&](const IntegerType& known) { return row.text("type") == known.name; })
      ->number;
}

struct IntegerMultiplyAdd : MultiplyAdd {
  IntegerMultiplyAdd(DeviceAccess& device, const RowName& row)
      : MultiplyAdd(device, row, integerTypeOf(row)) {}
};

CLGAUGE_REGISTER_F(IntegerMultiplyAdd, maxintops, Family::Arithmetic)
    ->Rows(integerRows())
    ->Unit(units::kGOps)
    ->WorkPerIteration(1e9)
    ->PassMark(0.50)
    ->MultiplyAdds()
    ->Measures("Peak integer multiply-add, in 8, 16, 24, 32 and 64 bits.")
    ->Method(
        "Independent chains of `x * a + b`, or of `mad24` for `int24`, each counted as two "
        "operations, on unsigned vectors that fill a register. The coefficients arrive at "
        "run time and make every chain count its own steps; the host checks every work-item.");

CLGAUGE_REGISTER_F(MultiplyAdd, maxdot8ops, Family::Arithmetic, Number::Dot8)
    ->Headline()
    ->Unit(units::kGOps)
    ->WorkPerIteration(1e9)
    ->LimitedBy(Resource::Dot8)
    ->PassMark(0.50)
    ->MultiplyAdds()
    ->Measures("Peak dot product of four packed 8-bit integers with a 32-bit sum.")
    ->Method(
        "Independent chains of `dot(x, a) + b` on unsigned bytes, each counted as eight "
        "operations; the host checks every work-item. The label names the form: `dp4a` on "
        "NVIDIA, `v_dot4_u32_u8` on AMD, an extension's function, or `emulated` with shifts and "
        "multiplies where none of those builds or that is over 25% faster.");

}  // namespace
}  // namespace clgauge
