#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "support/sweeps.hpp"
#include "support/tiles.hpp"

namespace clgauge {
namespace {

// kernels/lmem.cl explains the terms.
struct LocalLayout {
  std::uint32_t width;
  std::uint32_t groupSize;
  std::uint32_t slots;

  std::uint32_t rowWords() const { return width * groupSize; }
  std::uint32_t halfWords() const { return slots * rowWords(); }
};

LocalLayout localLayout(const DeviceFacts& facts, std::uint32_t rowWidth) {
  // A GPU serves 16 bytes an item at a time; a wider vector kept whole would make banks conflict.
  const std::uint32_t width = facts.isCpu() ? rowWidth : std::min(rowWidth, 4U);
  const auto halfWords = static_cast<std::uint32_t>(
      std::bit_floor(std::clamp(facts.localMemory, kKiB, 32 * kKiB)) / 4 / sizeof(cl_uint));
  const std::uint32_t groupSize =
      groupSizeUpTo(facts, facts.isCpu() ? 1 : std::min(128U, halfWords / width));
  const std::uint32_t slots = std::min(32U, halfWords / (width * groupSize));
  return {width, groupSize, slots};
}

class LocalPass : public Workload {
 public:
  LocalPass(Rig& rig, const RowName& row, const char* kernel)
      : layout_(localLayout(rig.facts(), row.number("width"))),
        rig_(rig),
        groups_(fullGrid(rig.facts()).groups),
        kernel_(rig.kernel({.file = "lmem.cl",
                            .name = kernel,
                            .groupSize = layout_.groupSize,
                            .defines = {{"WIDTH", layout_.width},
                                        {"SLOTS", layout_.slots},
                                        {"SUMS", sumsToHideAdds(rig.facts())}}})),
        sums_(rig, groups_) {}

  Shape shape() const override {
    return {.work = static_cast<double>(layout_.halfWords() * sizeof(cl_uint)),
            .maxGroups = groups_,
            .maxTrips = kMostTrips,
            .variants = {fmt::format("{}-byte accesses, groups of {}",
                                     layout_.width * sizeof(cl_uint), layout_.groupSize)}};
  }

  Events launch(const Launch& launch) override {
    return {
        rig_.launch(kernel_, launch.groups, sums_.buffer(), cl_uint{1}, launch.salt, launch.trips)};
  }

  void check(const Launch& launch) override {
    sums_.expect({0, launch.groups}, launch.salt, [&](std::uint32_t group) {
      return expectedSum(Pattern(launch.salt + group), launch.trips);
    });
  }

 protected:
  virtual std::uint32_t expectedSum(const Pattern& data, std::uint32_t trips) const = 0;

  LocalLayout layout_;

 private:
  Rig& rig_;
  std::uint32_t groups_;
  Kernel kernel_;
  GroupSums sums_;
};

class Read : public LocalPass {
 public:
  Read(Rig& rig, const RowName& row) : LocalPass(rig, row, "read_local") {}

 private:
  std::uint32_t expectedSum(const Pattern& data, std::uint32_t trips) const override {
    const std::uint32_t half = layout_.halfWords();
    return (trips + 1) / 2 * data.sum(0, half) + trips / 2 * data.sum(half, half);
  }
};

class Write : public LocalPass {
 public:
  Write(Rig& rig, const RowName& row) : LocalPass(rig, row, "write_local") {}

 private:
  // The halves hold the values of the last two trips.
  std::uint32_t expectedSum(const Pattern& data, std::uint32_t trips) const override {
    return (2 * trips - 1) * (2 * layout_.slots - 1) * data.sum(0, layout_.rowWords());
  }
};

const MetricRegistration readbw({
    .name = "lmem_readbw",
    .order = 40,
    .level0 = true,
    .workPerIteration = kGiB,
    .limitedBy = Resource::LocalMemory,
    .measures = "Reads of local memory, free of bank conflicts. On a CPU this is the L1 cache.",
    .method = "Each work-item sums its own column of random data over and over, at addresses that "
              "the compiler can't foresee; the sum counts every load. On a GPU, widths above 4 are "
              "read in 16-byte pieces, since whole vectors would conflict.",
    .versusShoc = "SHOC reads single floats and checks nothing. Vectors are needed to reach a "
                  "CPU's rate, and the last few percent of a GPU's.",
    .rows = widthRows(),
    .make = factoryOf<Read>(),
});

const MetricRegistration writebw({
    .name = "lmem_writebw",
    .order = 41,
    .level0 = true,
    .workPerIteration = kGiB,
    .limitedBy = Resource::LocalMemory,
    .shareOf = "lmem_readbw",
    .measures = "Writes to local memory, free of bank conflicts.",
    .method = "Each work-item stores a running value over its own column, at addresses that the "
              "compiler can't foresee, so no store can be dropped as overwritten. What is left "
              "holds the trip count. Widths are laid out as for reads.",
    .versusShoc = "SHOC writes single floats, and doesn't check that the stores were kept.",
    .rows = widthRows(),
    .make = factoryOf<Write>(),
});

}  // namespace
}  // namespace clgauge
