#include <fmt/format.h>

#include "bench/support/tiles.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

// Odd, so that a count keeps its low bits.
constexpr std::uint32_t kAddsPerTrip = 7;

class Atomics : public Fixture {
 public:
  static std::unique_ptr<Fixture> make(DeviceAccess& device, const RowName& row);

  Atomics(DeviceAccess& device, const char* kernel, std::uint32_t spread)
      : Fixture(device), spread_(spread), grid_(device.fullGrid(sizeof(cl_uint) * (spread + 1))) {
    kernel_ = device.kernel({.file = "atomic.cl",
                             .name = kernel,
                             .groupSize = grid_.groupSize,
                             .defines = {{"ADDS", kAddsPerTrip}}});
  }

  Shape shape() const override {
    return {.work = static_cast<double>(kAddsPerTrip * grid_.groupSize),
            .maxGroups = grid_.groups,
            .maxTrips = kMostTrips,
            .variants = {fmt::format("groups of {}", grid_.groupSize)},
            .groupSize = grid_.groupSize};
  }

 protected:
  Events launchOn(const cl::Buffer& results, const Launch& launch) {
    return {enqueue(launch.groups, results, spread_, cl_uint{0}, launch.salt, launch.trips)};
  }

  static std::uint32_t addedBy(std::uint32_t firstItem, std::uint32_t items, const Launch& launch) {
    std::uint32_t sum = 0;
    for (std::uint32_t item = 0; item < items; ++item) sum += oddKey(firstItem + item, launch.salt);
    return sum * kAddsPerTrip * launch.trips;
  }

  std::uint32_t spread_;
  Grid grid_;
};

class GlobalAtomics : public Atomics {
 public:
  // A CPU's cores would contend for a cache line, and its prefetcher for a pair of them.
  GlobalAtomics(DeviceAccess& device, bool contended)
      : Atomics(device, "add_global", contended ? 0 : (device.facts().isCpu() ? 32 : 1)),
        counters_(device.buffer(wordsFor(grid_.groups) * sizeof(cl_uint))) {}

  void prepare(const Launch& launch) override {
    device_.write(counters_, std::vector(wordsFor(launch.groups), launch.salt));
  }

  Events launch(const Launch& launch) override { return launchOn(counters_, launch); }

  void check(const Launch& launch) override {
    expectEach("the counter at word", device_.read(counters_, wordsFor(launch.groups)),
               [&](std::uint32_t word) { return launch.salt + addedAt(word, launch); });
  }

 private:
  std::size_t wordsFor(std::size_t groups) const {
    return (groups * grid_.groupSize - 1) * spread_ + 1;
  }

  std::uint32_t addedAt(std::uint32_t word, const Launch& launch) const {
    if (spread_ == 0) return addedBy(0, launch.groups * grid_.groupSize, launch);
    return word % spread_ == 0 ? addedBy(word / spread_, 1, launch) : 0;
  }

  cl::Buffer counters_;
};

class LocalAtomics : public Atomics {
 public:
  LocalAtomics(DeviceAccess& device, bool contended)
      : Atomics(device, "add_local", contended ? 0 : 1), sums_(device, grid_.groups) {}

  Events launch(const Launch& launch) override { return launchOn(sums_.buffer(), launch); }

  void check(const Launch& launch) override {
    sums_.expect({0, launch.groups}, launch.salt, [&](std::uint32_t group) {
      const std::uint32_t first = group * grid_.groupSize;
      if (spread_ == 0) return weighed(addedBy(first, grid_.groupSize, launch), 0);
      std::uint32_t sum = 0;
      for (std::uint32_t item = 0; item < grid_.groupSize; ++item) {
        sum += weighed(addedBy(first + item, 1, launch), item);
      }
      return sum;
    });
  }

 private:
  GroupSums sums_;
};

std::unique_ptr<Fixture> Atomics::make(DeviceAccess& device, const RowName& row) {
  const bool contended = row.number("contended") != 0;
  if (row.text("space") == "global") return std::make_unique<GlobalAtomics>(device, contended);
  return std::make_unique<LocalAtomics>(device, contended);
}

CLGAUGE_REGISTER_F(Atomics, atomic_add, Family::Memory)
    ->Rows({{{{"space", "global"}, {"contended", 0U}}, RowUse::Headline},
            {{{"space", "global"}, {"contended", 1U}}},
            {{{"space", "local"}, {"contended", 0U}}},
            {{{"space", "local"}, {"contended", 1U}}}})
    ->Unit(units::kGOps)
    ->WorkPerIteration(1e6)
    ->SampleRows({1, 3})
    ->PassMark(0.50)
    ->Measures("32-bit atomic adds in global and local memory, with and without contention.")
    ->Method(
        "Each work-item adds its own random number over and over, ignoring the old value. With "
        "`contended:0`, each has its own counter. With `contended:1`, the whole device shares one "
        "counter in global memory, or each work-group shares one in local memory. A CPU runs a "
        "group on one core, so its two local rows are alike. The host checks the totals.");

}  // namespace
}  // namespace clgauge
