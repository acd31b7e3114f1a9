#include <algorithm>
#include <bit>

#include "bench/support/laps.hpp"
#include "bench/support/test_buffer.hpp"
#include "cache_sweep.hpp"
#include "lap_plan.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

const Pattern kRing(0x6C617073);

// kernels/laps.cl explains the orders.
std::vector<Laps> lapsInEachOrder(const LapPlan& plan, std::uint32_t tiles) {
  std::vector<Laps> laps;
  laps.reserve(plan.orders);
  for (std::uint64_t order = 0; order < plan.orders; ++order) {
    laps.emplace_back(tiles, [&](std::uint32_t place) {
      const std::uint64_t tile = place * (6 * order + 1) % tiles;
      return kRing.sum(tile * plan.tile.words(), plan.tile.words());
    });
  }
  return laps;
}

class ReadLaps : public Fixture {
 public:
  ReadLaps(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        bytes_(row.number("bytes")),
        plan_(lapPlan(device.facts(), bytes_)),
        tiles_(bytes_ / plan_.tile.bytes()),
        data_(device, device.buffer(bytes_), bytes_),
        maxGroups_(std::clamp<std::uint64_t>(std::bit_floor(device.memoryLeft() / sizeof(cl_uint)),
                                             1, plan_.maxGroups)),
        sums_(device, maxGroups_),
        laps_(lapsInEachOrder(plan_, tiles_)) {
    kernel_ = device.kernel({.file = "laps.cl",
                             .name = "read_laps",
                             .groupSize = plan_.tile.groupSize,
                             .defines = {{"WIDTH", plan_.tile.width},
                                         {"RUNS", plan_.tile.runs},
                                         {"STEPS", plan_.tile.steps},
                                         {"SUMS", sumsToHideAdds(device.facts())},
                                         {"TILES_PER_TRIP", plan_.tilesPerTrip},
                                         {"ORDERS", plan_.orders}}});
    data_.fillAndProve(kRing);
  }

  Shape shape() const override {
    return {.work = static_cast<double>(plan_.tile.bytes() * plan_.tilesPerTrip),
            .maxGroups = maxGroups_,
            .maxTrips = plan_.maxTrips,
            .variants = {plan_.tile.describe()},
            .label = plan_.tile.label(),
            .groupSize = plan_.tile.groupSize};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(launch.groups, data_.buffer(), tiles_, first_, plan_.hop, launch.trips,
                    launch.salt, sums_.buffer())};
  }

  void check(const Launch& launch) override {
    sums_.expect({0, launch.groups}, launch.salt, [&](std::uint32_t group) {
      const std::uint32_t start = first_ + group * plan_.hop;
      return laps_[scramble(group) % plan_.orders].sum(
          start, std::uint64_t{launch.trips} * plan_.tilesPerTrip);
    });
    if (isTimeToCompareInputs(device_.facts(), launch, bytes_)) expectInPlace(launch);
    first_ = (first_ + launch.groups) % tiles_;
  }

 private:
  // The tiles that the launch read, which may go round the end of the ring.
  void expectInPlace(const Launch& launch) {
    const bool tileForEachGroup = plan_.maxTrips == 1;
    if (!tileForEachGroup || launch.groups >= tiles_) return data_.expect({0, bytes_}, kRing);
    const std::uint32_t beforeEnd = std::min(launch.groups, tiles_ - first_);
    for (const TileRange part : {TileRange{first_, beforeEnd}, {0, launch.groups - beforeEnd}}) {
      if (part.count > 0) data_.expect(bytesOf(part, plan_.tile.bytes()), kRing);
    }
  }

  std::uint64_t bytes_;
  LapPlan plan_;
  std::uint32_t tiles_;
  TestBuffer data_;
  std::uint64_t maxGroups_;
  GroupSums sums_;
  std::vector<Laps> laps_;
  std::uint32_t first_ = 0;
};

CLGAUGE_REGISTER_F(ReadLaps, cache_readbw, Family::Memory)
    ->Args("bytes", cacheSweepSizes())
    ->FixedSize()
    ->WorkPerIteration(kMiB)
    ->NoPassMark()
    ->Chart(charts::kCacheLevels)
    ->Measures("Reads of global memory by the whole device, against working set.")
    ->Method(
        "One buffer of `bytes` is read over and over. Every work-group reads all of a small "
        "buffer, so each compute unit's own cache must hold all of it. Tools that give each thread "
        "its own slice therefore show their steps at larger sizes. A large buffer is shared out "
        "among the groups, as for `gmem_readbw`. The host checks every group's sum.");

}  // namespace
}  // namespace clgauge
