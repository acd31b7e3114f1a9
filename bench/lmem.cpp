#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "bench/support/tiles.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

// kernels/lmem.cl explains the terms.
struct LocalLayout {
  std::uint32_t width;
  std::uint32_t groupSize;
  std::uint32_t slots;
  bool keepsApart;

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
  return {width, groupSize, slots, facts.isCpu() && width < facts.nativeFloatWidth};
}

class LocalPass : public Fixture {
 public:
  LocalPass(DeviceAccess& device, const RowName& row, const char* kernel)
      : Fixture(device),
        layout_(localLayout(device.facts(), row.number("width"))),
        groups_(fullGrid(device.facts()).groups),
        sums_(device, groups_) {
    kernel_ = device.kernel({.file = "lmem.cl",
                             .name = kernel,
                             .groupSize = layout_.groupSize,
                             .defines = {{"WIDTH", layout_.width},
                                         {"SLOTS", layout_.slots},
                                         {"KEEP_APART", layout_.keepsApart},
                                         {"SUMS", sumsToHideAdds(device.facts())}}});
  }

  // Never brief: under this load an H100 now and then runs 0.25% slower for a tenth of a second,
  // and that would move the median of shorter repetitions.
  Shape shape() const override {
    const std::string accesses = fmt::format("{}-byte accesses", layout_.width * sizeof(cl_uint));
    return {.work = static_cast<double>(layout_.halfWords() * sizeof(cl_uint)),
            .maxGroups = groups_,
            .maxTrips = kMostTrips,
            .variants = {fmt::format("{}, groups of {}", accesses, layout_.groupSize)},
            .label = accesses,
            .groupSize = layout_.groupSize};
  }

  Events launch(const Launch& launch) override {
    return {enqueue(launch.groups, sums_.buffer(), cl_uint{1}, launch.salt, launch.trips)};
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
  std::uint32_t groups_;
  GroupSums sums_;
};

class LocalRead : public LocalPass {
 public:
  LocalRead(DeviceAccess& device, const RowName& row) : LocalPass(device, row, "read_local") {}

 private:
  std::uint32_t expectedSum(const Pattern& data, std::uint32_t trips) const override {
    const std::uint32_t half = layout_.halfWords();
    return (trips + 1) / 2 * data.sum(0, half) + trips / 2 * data.sum(half, half);
  }
};

class LocalWrite : public LocalPass {
 public:
  LocalWrite(DeviceAccess& device, const RowName& row) : LocalPass(device, row, "write_local") {}

 private:
  std::uint32_t expectedSum(const Pattern& data, std::uint32_t trips) const override {
    return trips * data.sum(0, layout_.rowWords());
  }
};

CLGAUGE_REGISTER_F(LocalRead, lmem_readbw, Family::Memory)
    ->Args("width", {1, 2, 4, 8, 16})
    ->Headline("width", {1, 4, 16})
    ->Level0("Local reads")
    ->WorkPerIteration(kGiB)
    ->LimitedBy(Resource::LocalMemory)
    ->PassMark(0.70)
    ->RowPassMark("width", {1, 2, 8, 16}, 0.20)
    ->Measures("Reads of local memory, free of bank conflicts. On a CPU this is the L1 cache.")
    ->Method(
        "Each work-item sums its own column of random data over and over, at addresses that "
        "the compiler can't foresee; the sum counts every load. On a GPU, widths above 4 are "
        "read in 16-byte pieces, since whole vectors would conflict. On a CPU, accesses that "
        "are narrower than its vectors are volatile, so that the compiler can't merge them.")
    ->VersusShoc(
        "SHOC reads single floats and checks nothing. Vectors are needed to reach a "
        "CPU's rate, and the last few percent of a GPU's.");

CLGAUGE_REGISTER_F(LocalWrite, lmem_writebw, Family::Memory)
    ->Args("width", {1, 2, 4, 8, 16})
    ->Headline("width", {1, 4, 16})
    ->Level0("Local writes")
    ->WorkPerIteration(kGiB)
    ->LimitedBy(Resource::LocalMemoryWrites)
    ->ShareOf("lmem_readbw")
    ->PassMark(0.70)
    ->RowPassMark("width", {1, 2, 8, 16}, 0.20)
    ->Measures("Writes to local memory, free of bank conflicts.")
    ->Method(
        "Each work-item stores a running value over its own column, at addresses that the "
        "compiler can't foresee, so no store can be dropped as overwritten. What is left "
        "holds the trip count. Widths are laid out as for reads.")
    ->VersusShoc("SHOC writes single floats, and doesn't check that the stores were kept.");

}  // namespace
}  // namespace clgauge
