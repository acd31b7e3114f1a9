#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "bench/support/gpu_vendor.hpp"
#include "bench/support/more_registers.hpp"
#include "chain_model.hpp"
#include "metric/registration.hpp"
#include "tables.hpp"
#include "trial.hpp"

// Turns the lines of the tables into metrics, and runs them.
namespace clgauge::ops {
namespace {

Grid gridFor(const DeviceAccess& device, Timing timing) {
  if (timing == Timing::Latency) return {};
  // Small groups pack a unit's register file more tightly.
  const Grid full = fullGrid(device.facts());
  return {.groupSize = std::min(full.groupSize, 128U), .groups = full.groups};
}

class Chains : public Fixture {
 public:
  Chains(DeviceAccess& device, const Operation& operation, const Element& type, Timing timing)
      : Fixture(device),
        operation_(operation),
        layout_(chainLayout(device.facts(), type, operation.traits, timing)),
        typing_{.type = type,
                .asUnsigned = operation.reference.wraps,
                .width = layout_.width,
                .half = operation.traits.half,
                .signature = operation.traits.signature(type),
                .needs = operation.traits.needs},
        grid_(gridFor(device, timing)),
        model_(operation, type, layout_),
        inputs_(device.buffer(model_.varied().vectors.size() * type.bytes())),
        results_(device.buffer(ChainModel::kVariedItems * itemBytes())),
        sums_(device.buffer(std::max(grid_.groups, ChainModel::kVariedItems) * sizeof(cl_uint))) {
    if (layout_.serial && operation.name == "add" && !type.isReal() && isIntelGpu(device.facts())) {
      throw Unsupported("Intel's compiler merges two dependent integer adds into one");
    }
    if (typing_.signature.involves(kHalf) && typing_.half != HalfUse::Held &&
        !operation.traits.emulatesHalf && halfSupport(device.facts()) == HalfSupport::Ptx) {
      throw Unsupported("the driver has no functions of half");
    }
    kernel_ = build("chains");
    Kernel trial = build("trial");
    device.write(inputs_, type.pack(model_.varied().vectors));
    const Conformance conformance = conformanceOf(device);
    accuracy_ = tryAccuracy(device, trial, operation, typing_, conformance);
    checkOneTrip(conformance.profile);
    device.write(inputs_, type.pack(model_.steady().vectors));
  }

  Shape shape() const override {
    const Traits& traits = operation_.traits;
    const double operations = (traits.acrossLanes ? 1.0 / kComponents : traits.elements) *
                              grid_.groupSize * layout_.operations();
    return {.work = layout_.serial ? layout_.links : operations,
            .maxGroups = grid_.groups,
            .maxTrips = kMostTrips,
            .label = label(),
            .groupSize = layout_.serial ? 0 : grid_.groupSize,
            .brief = !device_.facts().isCpu(),
            .counters = accuracy_ ? accuracy_->counters() : decltype(Shape::counters)()};
  }

  Events launch(const Launch& launch) override { return {start(launch, model_.steady(), 1)}; }

  // The first work-item shows its values, and the sums show that all the others have the same.
  void check(const Launch& launch) override {
    const std::vector<Bits> results = resultsOf(1);
    model_.checkSteady(results, launch.trips);
    expectEveryGroup(device_, sums_, launch,
                     grid_.groupSize * (model_.checksum(results) + launch.trips));
  }

 private:
  std::size_t itemBytes() const { return layout_.chains * layout_.width * typing_.type.bytes(); }

  std::string prelude() const {
    std::string text = expressionMacros(operation_, typing_) + "#define EACH_CHAIN(DO)";
    for (std::uint32_t c = 1; c < layout_.chains; ++c)
      text += fmt::format(" DO({}, x{})", c - 1, c);
    text += fmt::format(" DO({}, first)\n", layout_.chains - 1);
    const bool isWide = std::max(typing_.type.bits, typing_.signature.result.bits) == 64;
    const bool hasFewChains = operation_.traits.cost == Cost::Rounding;
    return isWide && !hasFewChains ? text + preludeForMoreRegisters(device_) : text;
  }

  Kernel build(const char* name) {
    return typedKernel(device_,
                       {.file = "op_chains.cl",
                        .name = name,
                        .groupSize = grid_.groupSize,
                        .defines = {{"CHAINS", layout_.chains},
                                    {"LINKS", layout_.links},
                                    {"SERIAL", layout_.serial},
                                    {"INEXACT", !operation_.isExact(typing_.type)}},
                        .prelude = prelude()},
                       typing_);
  }

  cl::Event start(const Launch& launch, const ChainInputs& inputs, cl_uint distinctItems) {
    const Bits repeated = inputs.scalar * (~Bits{0} / typing_.type.wrap(~Bits{0}));
    const auto scalar = std::bit_cast<cl_uint2>(repeated);
    return enqueue(launch.groups, sums_, results_, inputs_, scalar, distinctItems - 1, launch.salt,
                   launch.trips);
  }

  std::vector<Bits> resultsOf(std::size_t items) {
    return typing_.type.unpack(device_.read<std::byte>(results_, items * itemBytes()));
  }

  void checkOneTrip(Profile profile) {
    constexpr std::uint32_t kItems = ChainModel::kVariedItems;
    device_.write(results_, std::vector(kItems * itemBytes(), std::byte{0xA5}));
    DeviceContext::wait(
        {start({.groups = std::max(1U, kItems / grid_.groupSize)}, model_.varied(), kItems)});
    const std::vector<Bits> results = resultsOf(kItems);
    model_.checkVaried(results, profile);
    model_.restoreFrom(results);
  }

  std::string label() const {
    const Traits& traits = operation_.traits;
    const HalfSupport half = halfSupport(device_.facts());
    const std::uint32_t chains = layout_.serial ? 1 : layout_.chains;
    std::string text =
        fmt::format("{} {} of {}", chains, chains == 1 ? "chain" : "chains", typing_.vectorName());
    if (traits.link == Link::Restored && traits.cost == Cost::LongCall) {
      text += fmt::format(" at {:.3g}", typing_.type.decode(model_.steady().vectors.front()));
      if (traits.y) text += fmt::format(" and {}", *traits.y);
    }
    if (!traits.helper.empty()) text += "; the time includes " + traits.helper;
    if (!traits.remark.empty()) text += "; " + traits.remark;
    if (traits.half == HalfUse::Storage && half == HalfSupport::Storage) {
      text += "; uses vload_half or vstore_half";
    }
    if (typing_.type == kHalf && traits.cost == Cost::Call && half == HalfSupport::Ptx) {
      text += "; computed through float";
    }
    return text;
  }

  const Operation& operation_;
  ChainLayout layout_;
  Typing typing_;
  Grid grid_;
  ChainModel model_;
  cl::Buffer inputs_;
  cl::Buffer results_;
  cl::Buffer sums_;
  std::optional<Accuracy> accuracy_;
};

using Lines = std::vector<const Operation*>;

Parameters parametersOf(const Operation& line, const Element& type) {
  if (!line.traits.parameters.empty()) return line.traits.parameters;
  return {{"type", std::string(type.name)}};
}

std::string methodOf(const Lines& lines, Timing timing) {
  const Traits& traits = lines.front()->traits;
  const bool converts = traits.parameters.size() == 2;
  std::string forms = converts ? "conversions" : fmt::format("`{}`", lines.front()->expression);
  const auto other = std::ranges::find_if(lines, [&](const Operation* line) {
    return line->types.front().isReal() != lines.front()->types.front().isReal() &&
           line->expression != lines.front()->expression;
  });
  if (!converts && other != lines.end())
    forms += fmt::format(", or for integers `{}`", (*other)->expression);
  const std::string helper = converts ? "an xor" : traits.helper;
  return fmt::format("{} of {}{}.", timing == Timing::Latency ? "One chain" : "Chains", forms,
                     helper.empty() ? "" : "; the time includes " + helper);
}

Metric metricOf(const Lines& lines, Timing timing) {
  const Operation& first = *lines.front();
  Metric metric = throughputMetric(first.name, first.summary, __FILE__);
  if (timing == Timing::Latency) {
    metric.name = "oplatency_" + first.name;
    metric.unit = units::kNanoseconds;
    metric.workPerIteration = 1;
    metric.traits.chart = charts::kLatencyGrid;
    metric.measures = fmt::format("The time until a result of `op_{}` can be used.", first.name);
  }
  metric.method = methodOf(lines, timing);
  for (const Operation* line : lines) {
    for (const Element& type : line->types) metric.rows.push_back({parametersOf(*line, type)});
  }
  metric.make = [lines, timing](DeviceAccess& device, const RowName& row) {
    for (const Operation* line : lines) {
      for (const Element& type : line->types) {
        if (parametersOf(*line, type) != row.parameters) continue;
        return std::make_unique<Chains>(device, *line, type, timing);
      }
    }
    throw std::logic_error("the instruction table has no " + row.brief());
  };
  return metric;
}

// An exact operation, an inexact one, a conversion, a restored call and a latency.
void chooseSamples(Metric& metric) {
  constexpr std::array<std::string_view, 5> kSamples = {
      "op_xor/type:int", "op_sqrt/type:float", "op_cast/from:float/to:half", "op_modf/type:float",
      "oplatency_add/type:float"};
  for (const std::string_view sample : kSamples) {
    if (!sample.starts_with(metric.name)) continue;
    for (std::size_t row = 0; row < metric.rows.size(); ++row) {
      if (RowName{metric.name, metric.rows[row].parameters}.brief() == sample)
        metric.sampleRows.push_back(row);
    }
  }
}

struct TableRegistration {
  TableRegistration(const std::vector<const Table*>& tables, Timing timing) {
    std::vector<Lines> metrics;
    for (const Table* table : tables) {
      for (const Operation& line : *table) {
        if (metrics.empty() || metrics.back().front()->name != line.name) metrics.emplace_back();
        metrics.back().push_back(&line);
      }
    }
    for (const Lines& lines : metrics) {
      Metric metric = metricOf(lines, timing);
      chooseSamples(metric);
      addToCatalogue(std::move(metric));
    }
  }
};

const TableRegistration kThroughputRows(throughputTables(), Timing::Throughput);
const TableRegistration kLatencyRows({&latencyTable()}, Timing::Latency);

}  // namespace
}  // namespace clgauge::ops
