#include <fmt/format.h>

#include <algorithm>

#include "bench/support/pattern.hpp"
#include "metric/registration.hpp"
#include "typed_kernel.hpp"

namespace clgauge::ops {
namespace {

constexpr std::uint32_t kChains = 16;

struct Route {
  const char* define;
  const char* label;
  std::string options;
};

Route routeOn(const DeviceFacts& facts) {
  constexpr std::uint32_t kFirstNvidiaWithShuffle = 30;
  if (facts.nvidiaCapability >= kFirstNvidiaWithShuffle) return {"BY_PTX", "shfl.sync", ""};
  if (facts.hasExtension("cl_intel_subgroups")) return {"BY_INTEL", "intel_sub_group_shuffle", ""};
  if (facts.hasExtension("cl_khr_subgroup_shuffle")) {
    // OpenCL C 1.2 doesn't declare it.
    return {"BY_KHR", "sub_group_shuffle", facts.newestLanguage()};
  }
  throw Unsupported("the device has no sub-group shuffle");
}

// The probe is any inline PTX, or the function. It is built without options, so it declares that.
Feature featureOf(const Route& route) {
  if (route.define == std::string_view("BY_PTX")) {
    return {route.label, "", R"(kernel void probe() { __asm__ volatile("bar.sync 0;"); })"};
  }
  return {route.label, "",
          fmt::format("uint __attribute__((overloadable)) {0}(uint, uint);"
                      "kernel void probe(global uint* x) {{ *x = {0}(*x, 0u); }}",
                      route.label)};
}

class Shuffle : public Fixture {
 public:
  Shuffle(DeviceAccess& device, const RowName& /*row*/)
      : Fixture(device),
        route_(routeOn(device.facts())),
        groups_(fullGrid(device.facts()).groups),
        sums_(device.buffer(groups_ * sizeof(cl_uint))),
        laneCount_(device.buffer(sizeof(cl_uint))) {
    const Feature shuffle = featureOf(route_);
    kernel_ = device.kernel(
        {.file = "op_shuffle.cl",
         .name = "shuffles",
         .groupSize = groupSizeUpTo(device.facts(), device.facts().isCpu() ? 32 : 256),
         .defines = {{"CHAINS", kChains}, {route_.define, 1}},
         .feature = &shuffle,
         .options = route_.options});
  }

  Shape shape() const override {
    return {.work = static_cast<double>(kernel_.groupSize) * kChains,
            .maxGroups = groups_,
            .maxTrips = kMostTrips,
            .label = fmt::format("{} chains of int; uses {}", kChains, route_.label),
            .groupSize = kernel_.groupSize};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(launch.groups, sums_, laneCount_, launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    const std::uint32_t lanes = device_.read(laneCount_, 1).front();
    if (lanes == 0 || kernel_.groupSize % lanes != 0) {
      throw WrongResult("the size of sub-group", 0, lanes, kernel_.groupSize);
    }
    std::uint32_t sum = 0;
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      const std::uint32_t origin = (lane + launch.trips) % lanes;
      for (std::uint32_t c = 0; c < kChains; ++c) {
        sum += scramble(launch.salt + origin * kChains + c) * (2 * lane + 1);
      }
    }
    expectEveryGroup(device_, sums_, launch,
                     kernel_.groupSize / lanes * sum + kernel_.groupSize * launch.trips);
    if (lanes == 1) throw Unsupported("the device's sub-groups have one work-item");
  }

 private:
  Route route_;
  std::uint32_t groups_;
  cl::Buffer sums_;
  cl::Buffer laneCount_;
};

CLGAUGE_REGISTER_F(Shuffle, op_shuffle, Family::Instructions)
    ->Args("type", {"int"})
    ->Unit(units::kGOps)
    ->WorkPerIteration(1e9)
    ->PerCycle()
    ->PassMark(0.50)
    ->Instruction("shuffle")
    ->Measures("Exchange of values within a sub-group.")
    ->Method("Chains in which each work-item takes its neighbour's value.");

}  // namespace
}  // namespace clgauge::ops
