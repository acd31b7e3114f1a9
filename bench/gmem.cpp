#include <fmt/format.h>

#include "bench/support/test_buffer.hpp"
#include "metric/label.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

const Pattern kInput(0x6D656D);

TileLayout layoutOf(const DeviceAccess& device, const RowName& row, Access access,
                    const WorkingSet& set) {
  if (!row.find("stride")) {
    return contiguousLayout(device.facts(), access, row.number("width"), set.granule);
  }
  return stridedLayout(device.facts(), row.number("stride"), set.granule);
}

KernelSpec tileKernel(const DeviceFacts& facts, const char* name, const TileLayout& layout) {
  const bool longStride = layout.strided && layout.runs == 1;
  return {.file = "gmem.cl",
          .name = name,
          .groupSize = layout.groupSize,
          .defines = {{std::string("USE_") + name, 1U},
                      {"WIDTH", layout.width},
                      {"RUNS", layout.runs},
                      {"STEPS", longStride ? "steps" : std::to_string(layout.steps)},
                      {"STRIDED", layout.strided},
                      {"STREAMING", facts.isCpu() && !layout.strided}}};
}

// A new buffer is filled for writes too: the first touch of a page is not bandwidth.
TestBuffer workingData(DeviceAccess& device, std::uint64_t bytes, Access access) {
  using Kept = DeviceAccess::Kept;
  const Kept purpose = access == Access::Read ? Kept::ToRead : Kept::ToChange;
  std::optional<TestBuffer> filled;
  const cl::Buffer kept = device.keptBuffer(bytes, purpose, [&](const cl::Buffer& buffer) {
    filled.emplace(device, buffer, bytes).fillAndProve(kInput);
  });
  return filled ? *filled : TestBuffer(device, kept, bytes);
}

// What reading and writing share: a working set, and one kernel that passes over its tiles.
class MemoryPass : public Fixture {
 public:
  MemoryPass(DeviceAccess& device, const RowName& row, Access access, const char* kernel)
      : Fixture(device),
        set_(device.workingSet()),
        layout_(layoutOf(device, row, access, set_)),
        pass_(device.kernel(tileKernel(device.facts(), kernel, layout_))),
        data_(workingData(device, set_.bytes, access)) {}

  Shape shape() const override {
    return {.work = static_cast<double>(layout_.bytes()),
            .maxGroups = set_.bytes / layout_.bytes(),
            .variants = {layout_.describe()},
            .label = labelFrom({set_.label(), layout_.label()}),
            .groupSize = layout_.groupSize,
            .mayFitCache = set_.mayFitCache,
            .workingSetBytes = set_.bytes};
  }

 protected:
  WorkingSet set_;
  TileLayout layout_;
  Kernel pass_;
  TestBuffer data_;
};

class Read : public MemoryPass {
 public:
  Read(DeviceAccess& device, const RowName& row)
      : MemoryPass(device, row, Access::Read, "read_tiles"),
        tileSums_(tileSumsOf(kInput, set_.bytes / layout_.bytes(), layout_.words())),
        sums_(device, tileSums_.size()) {}

  Events launch(const Launch& launch) override {
    return {device_.launch(pass_, launch.groups, data_.buffer(), launch.firstGroup, cl_uint{1},
                           layout_.steps, launch.salt, sums_.buffer())};
  }

  void check(const Launch& launch) override {
    sums_.expect(tilesOf(launch), launch.salt, [&](std::size_t tile) { return tileSums_[tile]; });
    const ByteRange read = bytesOf(tilesOf(launch), layout_.bytes());
    if (isTimeToCompareInputs(device_.facts(), launch, read.size)) data_.expect(read, kInput);
  }

 private:
  std::vector<std::uint32_t> tileSums_;
  GroupSums sums_;
};

class Write : public MemoryPass {
 public:
  Write(DeviceAccess& device, const RowName& row)
      : MemoryPass(device, row, Access::Write, "write_tiles") {}

  Events launch(const Launch& launch) override {
    return {device_.launch(pass_, launch.groups, data_.buffer(), launch.firstGroup, cl_uint{1},
                           layout_.steps, launch.salt)};
  }

  // Before Blackwell, NVIDIA's widest store is 16 bytes. A warp's store of one part of each vector
  // then fills only half of every 32-byte sector that it touches. Giving each item scattered parts
  // instead would restore the rate, but would be the row of width 4 under another name.
  Shape shape() const override {
    Shape shape = MemoryPass::shape();
    const std::uint32_t capability = device_.facts().nvidiaCapability;
    if (capability != 0 && capability < 100 && layout_.width > 4) {
      shape.label =
          labelFrom({"slow because each vector is split into 16-byte stores that don't coalesce",
                     shape.label});
    }
    return shape;
  }

  void check(const Launch& launch) override {
    data_.expectWritten(tilesOf(launch), layout_, launch.salt);
  }
};

constexpr const char* kStridedMethod =
    "Every access is 4 bytes. Neighbouring work-items start `stride` words apart, and each walks "
    "its own run of that many words. That defeats coalescing on a GPU; on a CPU it depends on "
    "the order in which the driver runs a group's items. Working set and check are those of the "
    "contiguous metric.";
constexpr const char* kStridedVersusShoc =
    "Stride 1024 is SHOC's pattern. SHOC passes over one 64 MiB buffer many times, so much of it "
    "comes from cache; here each word of gigabytes is touched once a pass.";

// A GPU splits a wider access than 16 bytes, and the parts may no longer coalesce.
constexpr double kWidePassMark = 0.25;

CLGAUGE_REGISTER_F(Read, gmem_readbw, Family::Memory)
    ->Args("width", {1, 2, 4, 8, 16})
    ->Headline("width", {1, 4, 16})
    ->Level0("Memory reads")
    ->WorkPerIteration(kMiB)
    ->LimitedBy(Resource::GlobalMemory)
    ->PassMark(0.75)
    ->RowPassMark("width", {8, 16}, kWidePassMark)
    ->Measures("Contiguous reads of global memory, far past the last cache.")
    ->Method(
        "Each work-group sums one tile of random data, reading each byte once a pass: "
        "neighbouring items side by side on a GPU, one item along four streams on a CPU. The "
        "host knows every tile's sum, and an untimed kernel finds every word in its place.")
    ->VersusShoc(
        "SHOC rereads a 64 MiB buffer that largely stays in cache, and reports more than "
        "twice what an H100's memory can deliver. This figure is the memory's.");

CLGAUGE_REGISTER_F(Read, gmem_readbw_strided, Family::Memory)
    ->Args("stride", {2, 4, 8, 16, 32, 64, 128, 256, 512, 1024})
    ->Headline("stride", {1024})
    ->Level0("Strided reads")
    ->WorkPerIteration(kMiB)
    ->ShareOf("gmem_readbw")
    ->NoPassMark()
    ->Measures("Uncoalesced reads of global memory.")
    ->Method(kStridedMethod)
    ->VersusShoc(kStridedVersusShoc);

CLGAUGE_REGISTER_F(Write, gmem_writebw, Family::Memory)
    ->Args("width", {1, 2, 4, 8, 16})
    ->Headline("width", {1, 4, 16})
    ->Level0("Memory writes")
    ->WorkPerIteration(kMiB)
    ->LimitedBy(Resource::GlobalMemory)
    ->ShareOf("gmem_readbw")
    ->PassMark(0.75)
    ->RowPassMark("width", {8, 16}, kWidePassMark)
    ->Measures("Contiguous writes to global memory, far past the last cache.")
    ->Method(
        "Each work-group fills one tile with random values that change with every launch, "
        "by non-temporal stores on a CPU whose compiler has them. An untimed kernel then "
        "compares every word with what belongs at its address.")
    ->VersusShoc(
        "SHOC rewrites a 64 MiB buffer that largely stays in cache, with values that a "
        "GPU can compress. This figure is the memory's.");

CLGAUGE_REGISTER_F(Write, gmem_writebw_strided, Family::Memory)
    ->Args("stride", {2, 4, 8, 16, 32, 64, 128, 256, 512, 1024})
    ->Headline("stride", {1024})
    ->Level0("Strided writes")
    ->WorkPerIteration(kMiB)
    ->ShareOf("gmem_writebw")
    ->NoPassMark()
    ->Measures("Uncoalesced writes to global memory.")
    ->Method(kStridedMethod)
    ->VersusShoc(kStridedVersusShoc);

}  // namespace
}  // namespace clgauge
