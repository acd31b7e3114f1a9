#include <fmt/format.h>

#include "bench/execution/collective.hpp"
#include "bench/support/pattern.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

constexpr std::uint32_t kCollectivesPerTrip = 32;
constexpr std::uint32_t kMostLanes = 128;
constexpr const char* kLanesKey = "sub_group_size";

struct CollectiveForm {
  Collective operation;
  const char* macro;
  const char* function;
  const char* ptx;
};

constexpr CollectiveForm kReduce{Collective::Reduce, "REDUCE", "sub_group_reduce_add",
                                 "5 x shfl.sync.bfly"};
constexpr CollectiveForm kScan{Collective::Scan, "SCAN", "sub_group_scan_inclusive_add",
                               "5 x shfl.sync.up"};
constexpr CollectiveForm kBroadcast{Collective::Broadcast, "BROADCAST", "sub_group_broadcast",
                                    "shfl.sync.idx"};

class Collectives : public Fixture {
 public:
  Collectives(DeviceAccess& device, const RowName& /*row*/, CollectiveForm form)
      : Fixture(device),
        operation_(form.operation),
        results_(device.buffer((kMostLanes + 1) * sizeof(cl_uint))) {
    build(form);
    // The size is the compiler's choice. PoCL makes one sub-group of a whole work-group.
    const DeviceFacts& facts = device.facts();
    const std::uint32_t items = groupSizeUpTo(facts, facts.isCpu() ? 32 : kMostLanes);
    device.write(results_, std::vector<cl_uint>(1));
    kernel_.groupSize = items;
    enqueue(1, results_, cl_uint{0}, cl_uint{0}, cl_uint{0});
    const std::uint32_t lanes = device.read(results_, 1).front();
    if (lanes == 0 || lanes > items)
      throw WrongResult(fmt::format("a work-group of {} has a sub-group of {}", items, lanes));
    if (lanes == 1) throw Unsupported("the device's sub-groups have one work-item");
    kernel_.groupSize = lanes;
  }

  Shape shape() const override {
    return {.work = kCollectivesPerTrip,
            .maxTrips = kMostTrips,
            .label = fmt::format("one sub-group of {}; uses {}", kernel_.groupSize, used_),
            .counters = {{kLanesKey, kernel_.groupSize}}};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(1, results_, sourceOf(launch), launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    std::vector<std::uint32_t> expected(kernel_.groupSize);
    for (std::uint32_t lane = 0; lane < expected.size(); ++lane)
      expected[lane] = oddKey(lane, launch.salt);
    expected = afterCollectives(operation_, expected, sourceOf(launch),
                                kCollectivesPerTrip * launch.trips);
    expected.insert(expected.begin(), kernel_.groupSize);
    expectEach("word", device_.read(results_, expected.size()),
               [&](std::size_t word) { return expected[word]; });
  }

 private:
  // NVIDIA's OpenCL has no sub-groups, but its warps can be reached in PTX.
  void build(const CollectiveForm& form) {
    const DeviceFacts& facts = device_.facts();
    const bool byPtx = facts.nvidiaCapability >= 30;
    const bool hasRedux = facts.nvidiaCapability >= 80;
    if (!byPtx && !facts.hasSubGroups) throw Unsupported("the device has no sub-groups");
    used_ = !byPtx                                         ? form.function
            : hasRedux && operation_ == Collective::Reduce ? "redux.sync"
                                                           : form.ptx;
    // A probe is built as OpenCL C 1.2, so it declares the function.
    const Feature feature{
        "sub-groups", facts.hasExtension("cl_khr_subgroups") ? "cl_khr_subgroups" : "",
        byPtx ? R"(kernel void probe() { __asm__ volatile("bar.sync 0;"); })"
              : "uint __attribute__((overloadable)) sub_group_reduce_add(uint);"
                "kernel void probe(global uint* x) { *x = sub_group_reduce_add(*x); }"};
    const bool isDeclared = byPtx || facts.hasExtension("cl_intel_subgroups");
    kernel_ = device_.kernel({.file = "subgroup.cl",
                              .name = "repeat_collective",
                              .defines = {{"OPERATION", form.macro},
                                          {"LINKS", kCollectivesPerTrip},
                                          {"BY_PTX", byPtx},
                                          {"HAS_REDUX", hasRedux}},
                              .feature = &feature,
                              .options = isDeclared ? "" : facts.newestLanguage()});
  }

  std::uint32_t sourceOf(const Launch& launch) const { return launch.salt % kernel_.groupSize; }

  Collective operation_;
  cl::Buffer results_;
  std::string used_;
};

std::vector<Headline> subGroupSizeIn(const Result& result) {
  const Row* row = result.findRow(RowName{"subgroup_reduce"}.full());
  if (row == nullptr || !row->counters.contains(kLanesKey)) return {};
  return {{.key = "subgroup_size",
           .value = row->counters.at(kLanesKey).front(),
           .unit = units::kItems}};
}

void asCollective(Registration::Self metric) {
  metric->Headline()
      ->Unit(units::kNanoseconds)
      ->PerCycle()
      ->PassMark(0.50)
      ->Chart(charts::kSharedBars);
}

CLGAUGE_REGISTER_F(Collectives, subgroup_reduce, Family::Execution, kReduce)
    ->Apply(asCollective)
    ->Derive(subGroupSizeIn)
    ->Measures("The time of one sum over a sub-group.")
    ->Method(
        "One sub-group repeats `sub_group_reduce_add` on 32-bit integers. Each work-item adds the "
        "sum "
        "to its value, so each operation waits for the one before, and the time includes an add. "
        "The "
        "host checks every work-item's value. NVIDIA's OpenCL has no sub-groups, so there a warp "
        "does "
        "the same in inline PTX. The summary gets the number of work-items as `subgroup_size`.");

CLGAUGE_REGISTER_F(Collectives, subgroup_scan, Family::Execution, kScan)
    ->Apply(asCollective)
    ->Measures("The time of one prefix sum over a sub-group.")
    ->Method("As `subgroup_reduce`, with `sub_group_scan_inclusive_add` and no add of its own.");

CLGAUGE_REGISTER_F(Collectives, subgroup_broadcast, Family::Execution, kBroadcast)
    ->Apply(asCollective)
    ->Measures("The time of handing one work-item's value to its whole sub-group.")
    ->Method(
        "As `subgroup_reduce`, with `sub_group_broadcast` from a work-item that the compiler can't "
        "foresee.");

}  // namespace
}  // namespace clgauge
