#include <fmt/format.h>

#include "support/sweeps.hpp"
#include "support/tiles.hpp"

namespace clgauge {
namespace {

const Pattern kInput(0x6D656D);

TileLayout layoutOf(const Rig& rig, const RowName& row, Access access, const WorkingSet& set) {
  if (!row.find("stride")) {
    return contiguousLayout(rig.facts(), access, row.number("width"), set.granule);
  }
  return stridedLayout(rig.facts(), row.number("stride"), set.granule);
}

// What reading and writing share: a working set, and one kernel that passes over its tiles.
class MemoryPass : public Workload {
 public:
  MemoryPass(Rig& rig, const RowName& row, Access access, const char* kernel)
      : set_(rig.workingSet()),
        pass_(rig, kernel, layoutOf(rig, row, access, set_)),
        data_(rig.keptBuffer(set_.bytes,
                             [&](const cl::Buffer& fresh) {
                               // For writes too: the first touch of a page is not bandwidth.
                               fillWithPattern(rig, fresh, set_.bytes, set_.granule, kInput);
                             })),
        sums_(rig, set_.bytes / pass_.layout().bytes()) {}

  Shape shape() const override {
    const TileLayout& layout = pass_.layout();
    return {.work = static_cast<double>(layout.bytes()),
            .maxGroups = set_.bytes / layout.bytes(),
            .variants = {layout.describe()},
            .label = set_.label(),
            .mayFitCache = set_.mayFitCache};
  }

 protected:
  WorkingSet set_;
  TileKernel pass_;
  cl::Buffer data_;
  GroupSums sums_;
};

class Read : public MemoryPass {
 public:
  Read(Rig& rig, const RowName& row) : MemoryPass(rig, row, Access::Read, "read_tiles") {}

  Events launch(const Launch& launch) override {
    return {pass_.launch(data_, tilesOf(launch), launch.salt, sums_.buffer())};
  }

  void check(const Launch& launch) override {
    sums_.expect(tilesOf(launch), launch.salt, kInput, pass_.layout().words());
  }
};

// The sum of a tile that write_tiles gave the key 1.
std::uint32_t sumOfUnitTile(const TileLayout& layout) {
  const std::uint64_t stores = std::uint64_t{layout.runs} * layout.steps;
  std::uint64_t sum = 0;
  for (std::uint32_t lane = 0; lane < layout.groupSize * layout.width; ++lane) {
    sum += stores * scramble(lane) + stores * (stores - 1) / 2 * (scramble(lane) >> 7U);
  }
  return static_cast<std::uint32_t>(sum);
}

class Write : public MemoryPass {
 public:
  Write(Rig& rig, const RowName& row)
      : MemoryPass(rig, row, Access::Write, "write_tiles"),
        reader_(rig, "read_tiles", layoutOfTile(rig.facts(), Access::Read, pass_.layout().bytes())),
        unitSum_(sumOfUnitTile(pass_.layout())) {}

  Events launch(const Launch& launch) override {
    return {pass_.launch(data_, tilesOf(launch), launch.salt)};
  }

  void check(const Launch& launch) override {
    reader_.launch(data_, tilesOf(launch), launch.salt, sums_.buffer());
    sums_.expect(tilesOf(launch), launch.salt,
                 [&](std::uint32_t tile) { return unitSum_ * oddKey(tile, launch.salt); });
  }

 private:
  TileKernel reader_;
  std::uint32_t unitSum_;
};

std::vector<RowSpec> strideRows() {
  std::vector<RowSpec> rows;
  for (std::uint64_t stride = 2; stride <= 1024; stride *= 2) {
    rows.push_back({{{"stride", stride}}, stride == 1024 ? RowUse::Headline : RowUse::OnRequest});
  }
  return rows;
}

constexpr const char* kStridedMethod =
    "Every access is 4 bytes. Neighbouring work-items start `stride` words apart, and each walks "
    "its own run of that many words. That defeats coalescing on a GPU; on a CPU it depends on "
    "the order in which the driver runs a group's items. Working set and check are those of the "
    "contiguous metric.";
constexpr const char* kStridedVersusShoc =
    "Stride 1024 is SHOC's pattern. SHOC passes over one 64 MiB buffer many times, so much of it "
    "comes from cache; here each word of gigabytes is touched once a pass.";

const MetricRegistration readbw({
    .name = "gmem_readbw",
    .order = 30,
    .level0 = true,
    .workPerIteration = kMiB,
    .limitedBy = Resource::GlobalMemory,
    .measures = "Contiguous reads of global memory, far past the last cache.",
    .method = "Each work-group sums one tile of random data, reading each byte once a pass: "
              "neighbouring items side by side on a GPU, one item along four streams on a CPU. The "
              "host knows every tile's sum.",
    .versusShoc = "SHOC rereads a 64 MiB buffer that largely stays in cache, and reports more than "
                  "twice what an H100's memory can deliver. This figure is the memory's.",
    .rows = widthRows(),
    .make = factoryOf<Read>(),
});

const MetricRegistration readbwStrided({
    .name = "gmem_readbw_strided",
    .order = 31,
    .level0 = true,
    .workPerIteration = kMiB,
    .shareOf = "gmem_readbw",
    .measures = "Uncoalesced reads of global memory.",
    .method = kStridedMethod,
    .versusShoc = kStridedVersusShoc,
    .rows = strideRows(),
    .make = factoryOf<Read>(),
});

const MetricRegistration writebw({
    .name = "gmem_writebw",
    .order = 32,
    .level0 = true,
    .workPerIteration = kMiB,
    .limitedBy = Resource::GlobalMemory,
    .shareOf = "gmem_readbw",
    .measures = "Contiguous writes to global memory, far past the last cache.",
    .method = "Each work-group fills one tile with random values that change with every launch, "
              "by non-temporal stores on a CPU whose compiler has them. An untimed kernel then "
              "sums every tile for the host to check.",
    .versusShoc = "SHOC rewrites a 64 MiB buffer that largely stays in cache, with values that a "
                  "GPU can compress. This figure is the memory's.",
    .rows = widthRows(),
    .make = factoryOf<Write>(),
});

const MetricRegistration writebwStrided({
    .name = "gmem_writebw_strided",
    .order = 33,
    .level0 = true,
    .workPerIteration = kMiB,
    .shareOf = "gmem_writebw",
    .measures = "Uncoalesced writes to global memory.",
    .method = kStridedMethod,
    .versusShoc = kStridedVersusShoc,
    .rows = strideRows(),
    .make = factoryOf<Write>(),
});

}  // namespace
}  // namespace clgauge
