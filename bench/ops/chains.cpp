#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "bench/support/gpu_vendor.hpp"
#include "bench/support/more_registers.hpp"
#include "chain_model.hpp"
#include "metric/registration.hpp"
#include "tables.hpp"
#include "typed_kernel.hpp"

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
        layout_(chainLayout(device.facts(), type, operation.traits.cost, timing)),
        typing_{.type = type,
                .asUnsigned = operation.reference.wraps,
                .width = layout_.width,
                .half = operation.traits.half,
                .needsFp64 = operation.traits.needsFp64,
                .usesFloat = operation.expression.find("float") != std::string::npos},
        grid_(gridFor(device, timing)),
        model_(operation, type, layout_),
        inputs_(device.buffer(model_.varied().vectors.size() * type.bytes())),
        results_(device.buffer(ChainModel::kVariedItems * itemBytes())),
        sums_(device.buffer(std::max(grid_.groups, ChainModel::kVariedItems) * sizeof(cl_uint))) {
    if (layout_.serial && operation.name == "add" && !type.isReal() && isIntelGpu(device.facts())) {
      throw Unsupported("Intel's compiler merges two dependent integer adds into one");
    }
    kernel_ = build();
    checkAccuracy();
    device.write(inputs_, type.pack(model_.steady().vectors));
  }

  Shape shape() const override {
    const double operations = grid_.groupSize * layout_.operations() * operation_.traits.elements;
    return {.work = layout_.serial ? layout_.links : operations,
            .maxGroups = grid_.groups,
            .maxTrips = kMostTrips,
            .label = label(),
            .groupSize = layout_.serial ? 0 : grid_.groupSize,
            .brief = !device_.facts().isCpu()};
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
    std::string text =
        fmt::format("#define EXPRESSION {}\n#define EACH_CHAIN(DO)", operation_.expression);
    for (std::uint32_t c = 1; c < layout_.chains; ++c)
      text += fmt::format(" DO({}, x{})", c - 1, c);
    text += fmt::format(" DO({}, first)\n", layout_.chains - 1);
    return typing_.type == kLong ? text + preludeForMoreRegisters(device_) : text;
  }

  Kernel build() {
    return typedKernel(device_,
                       {.file = "op_chains.cl",
                        .name = "chains",
                        .groupSize = grid_.groupSize,
                        .defines = {{"CHAINS", layout_.chains},
                                    {"LINKS", layout_.links},
                                    {"SERIAL", layout_.serial},
                                    {"INEXACT", !isExact(operation_, typing_.type)}},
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

  void checkAccuracy() {
    constexpr std::uint32_t kItems = ChainModel::kVariedItems;
    device_.write(inputs_, typing_.type.pack(model_.varied().vectors));
    device_.write(results_, std::vector(kItems * itemBytes(), std::byte{0xA5}));
    DeviceContext::wait(
        {start({.groups = std::max(1U, kItems / grid_.groupSize)}, model_.varied(), kItems)});
    model_.checkVaried(resultsOf(kItems), profileOf(device_));
  }

  std::string label() const {
    const Traits& traits = operation_.traits;
    const HalfSupport half = halfSupport(device_.facts());
    const std::uint32_t chains = layout_.serial ? 1 : layout_.chains;
    std::string text =
        fmt::format("{} {} of {}", chains, chains == 1 ? "chain" : "chains", typing_.vectorName());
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
};

using Lines = std::span<const Operation>;

Parameters parametersOf(const Operation& line, const Element& type) {
  if (!line.traits.parameters.empty()) return line.traits.parameters;
  return {{"type", std::string(type.name)}};
}

std::string methodOf(Lines lines, Timing timing) {
  const Traits& traits = lines.front().traits;
  std::vector<std::string> forms;
  for (const Operation& line : lines) {
    const std::string form = fmt::format("`{}`", line.expression);
    if (forms.empty() || forms.back() != form) forms.push_back(form);
  }
  return fmt::format(
      "{} of {}{}.", timing == Timing::Latency ? "One chain" : "Chains",
      traits.restoresInput ? "conversions" : fmt::to_string(fmt::join(forms, ", or for integers ")),
      traits.helper.empty() ? "" : fmt::format("; the time includes {}", traits.helper));
}

Metric metricOf(Lines lines, Timing timing) {
  const Operation& first = lines.front();
  Metric metric = throughputMetric(first.name, first.summary, __FILE__);
  if (timing == Timing::Latency) {
    metric.name = "oplatency_" + first.name;
    metric.unit = units::kNanoseconds;
    metric.workPerIteration = 1;
    metric.traits.chart = charts::kLatencyGrid;
    metric.measures = fmt::format("The time until a result of `op_{}` can be used.", first.name);
  }
  metric.method = methodOf(lines, timing);
  for (const Operation& line : lines) {
    for (const Element& type : line.types) metric.rows.push_back({parametersOf(line, type)});
  }
  metric.make = [lines, timing](DeviceAccess& device, const RowName& row) {
    for (const Operation& line : lines) {
      for (const Element& type : line.types) {
        if (parametersOf(line, type) != row.parameters) continue;
        return std::make_unique<Chains>(device, line, type, timing);
      }
    }
    throw std::logic_error("the instruction table has no " + row.brief());
  };
  return metric;
}

// An exact operation, an inexact one, a conversion and a latency.
void chooseSamples(Metric& metric) {
  for (std::size_t row = 0; row < metric.rows.size(); ++row) {
    const std::string name = RowName{metric.name, metric.rows[row].parameters}.brief();
    for (const char* sample : {"op_xor/type:int", "op_sqrt/type:float",
                               "op_cast/from:float/to:half", "oplatency_add/type:float"}) {
      if (name == sample) metric.sampleRows.push_back(row);
    }
  }
}

struct TableRegistration {
  TableRegistration(const Table& table, Timing timing = Timing::Throughput) {
    for (auto first = table.begin(); first != table.end();) {
      const auto end = std::find_if(
          first, table.end(), [&](const Operation& line) { return line.name != first->name; });
      Metric metric = metricOf({first, end}, timing);
      chooseSamples(metric);
      addToCatalogue(std::move(metric));
      first = end;
    }
  }
};

const TableRegistration kArithmeticRows(arithmeticTable());
const TableRegistration kLogicRows(logicTable());
const TableRegistration kCompoundRows(compoundTable());
const TableRegistration kNarrowingRows(narrowingTable());
const TableRegistration kCompareRows(compareTable());
const TableRegistration kCastsRows(castTable());
const TableRegistration kBitsRows(bitTable());
const TableRegistration kLatenciesRows(latencyTable(), Timing::Latency);

}  // namespace
}  // namespace clgauge::ops
