#include <algorithm>
#include <bit>

#include "support/cache_sweep.hpp"
#include "support/lap_plan.hpp"
#include "support/laps.hpp"
#include "support/tiles.hpp"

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

class ReadLaps : public Workload {
 public:
  ReadLaps(Rig& rig, const RowName& row)
      : rig_(rig),
        bytes_(row.number("bytes")),
        plan_(lapPlan(rig.facts(), bytes_)),
        tiles_(bytes_ / plan_.tile.bytes()),
        data_(rig.buffer(bytes_)),
        maxGroups_(std::clamp<std::uint64_t>(std::bit_floor(rig.memoryLeft() / sizeof(cl_uint)), 1,
                                             plan_.maxGroups)),
        sums_(rig, maxGroups_),
        kernel_(rig.kernel({.file = "laps.cl",
                            .name = "read_laps",
                            .groupSize = plan_.tile.groupSize,
                            .defines = {{"WIDTH", plan_.tile.width},
                                        {"RUNS", plan_.tile.runs},
                                        {"STEPS", plan_.tile.steps},
                                        {"SUMS", sumsToHideAdds(rig.facts())},
                                        {"TILES_PER_TRIP", plan_.tilesPerTrip},
                                        {"ORDERS", plan_.orders}}})),
        laps_(lapsInEachOrder(plan_, tiles_)) {
    fill();
  }

  Shape shape() const override {
    return {.work = static_cast<double>(plan_.tile.bytes() * plan_.tilesPerTrip),
            .maxGroups = maxGroups_,
            .maxTrips = plan_.maxTrips,
            .variants = {plan_.tile.describe()}};
  }

  Events launch(const Launch& launch) override {
    return {rig_.launch(kernel_, launch.groups, data_, tiles_, first_, plan_.hop, launch.trips,
                        launch.salt, sums_.buffer())};
  }

  void check(const Launch& launch) override {
    sums_.expect({0, launch.groups}, launch.salt, [&](std::uint32_t group) {
      const std::uint32_t start = first_ + group * plan_.hop;
      return laps_[scramble(group) % plan_.orders].sum(
          start, std::uint64_t{launch.trips} * plan_.tilesPerTrip);
    });
    first_ = (first_ + launch.groups) % tiles_;
  }

 private:
  // The host fills small sets, each of which would need a kernel built for its own size of tile.
  void fill() {
    if (bytes_ > kMiB) {
      fillWithPattern(rig_, data_, bytes_, kMiB / 2, kRing);
      return;
    }
    std::vector<std::uint32_t> words(bytes_ / sizeof(cl_uint));
    kRing.fill(words);
    rig_.write(data_, words);
  }

  Rig& rig_;
  std::uint64_t bytes_;
  LapPlan plan_;
  std::uint32_t tiles_;
  cl::Buffer data_;
  std::uint64_t maxGroups_;
  GroupSums sums_;
  Kernel kernel_;
  std::vector<Laps> laps_;
  std::uint32_t first_ = 0;
};

const MetricRegistration readbw({
    .name = "cache_readbw",
    .order = 140,
    .workPerIteration = kMiB,
    .measures = "Reads of global memory by the whole device, against working set.",
    .method = "The same `bytes` of random data are read round and round. Every work-group goes "
              "round a small set, so each unit's own cache must hold all of it. A large set is "
              "read in order, a tile for each group, as for `gmem_readbw`. The host knows every "
              "group's sum.",
    .rows = cacheSweepRows(),
    .make = factoryOf<ReadLaps>(),
});

}  // namespace
}  // namespace clgauge
