#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "analysis/bus_figures.hpp"
#include "harness/metric.hpp"
#include "support/tiles.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t kHeadlineBytes = 256 * kMiB;

// Small transfers go in batches, each to a slot of its own, so that every one can be checked.
std::uint64_t slotsFor(const Rig& rig, std::uint64_t bytes) {
  const std::uint64_t room = std::min(32 * kMiB, rig.memoryLeft() / 4);
  return std::clamp<std::uint64_t>(room / bytes, 1, 256);
}

class Transfer : public Workload {
 public:
  Transfer(Rig& rig, const RowName& row)
      : rig_(rig),
        bytes_(row.number("bytes")),
        slots_(slotsFor(rig, bytes_)),
        tileBytes_(contiguousLayout(rig.facts(), Access::Read, 4, bytes_).bytes()),
        device_(rig.buffer(slots_ * bytes_)),
        host_(row.number("pinned") != 0 ? rig.pinnedWords(slots_ * bytes_)
                                        : rig.pageableWords(slots_ * bytes_)) {}

  Shape shape() const override {
    return {.work = static_cast<double>(bytes_),
            .maxGroups = slots_,
            .label = rig_.facts().sharesHostMemory ? "a copy within shared memory" : ""};
  }

  Events launch(const Launch& launch) override {
    Events events;
    for (std::uint64_t slot = launch.firstGroup; events.size() < launch.groups; ++slot) {
      events.push_back(
          move(slot * bytes_, std::as_writable_bytes(host_).subspan(slot * bytes_, bytes_)));
    }
    return events;
  }

 protected:
  virtual cl::Event move(std::uint64_t offset, std::span<std::byte> host) = 0;

  TileRange tilesIn(const Launch& launch) const {
    const auto perSlot = static_cast<std::uint32_t>(bytes_ / tileBytes_);
    return {launch.firstGroup * perSlot, launch.groups * perSlot};
  }
  std::uint64_t tileWords() const { return tileBytes_ / sizeof(cl_uint); }

  Rig& rig_;
  std::uint64_t bytes_;
  std::uint64_t slots_;
  std::uint64_t tileBytes_;
  cl::Buffer device_;
  std::span<std::uint32_t> host_;
};

class Download : public Transfer {
 public:
  Download(Rig& rig, const RowName& row)
      : Transfer(rig, row),
        drain_(rig, "drain_tiles", layoutOfTile(rig.facts(), Access::Read, tileBytes_)),
        sums_(rig, slots_ * bytes_ / tileBytes_) {
    sent_.fill(host_);
  }

  void check(const Launch& launch) override {
    drain_.launch(device_, tilesIn(launch), launch.salt, sums_.buffer());
    sums_.expect(tilesIn(launch), launch.salt, sent_, tileWords());
  }

 private:
  cl::Event move(std::uint64_t offset, std::span<std::byte> host) override {
    return rig_.send(device_, offset, host);
  }

  // At random, since the device buffer may be memory that an earlier row filled.
  Pattern sent_{std::random_device()()};
  TileKernel drain_;
  GroupSums sums_;
};

class Readback : public Transfer {
 public:
  Readback(Rig& rig, const RowName& row)
      : Transfer(rig, row),
        fill_(rig, "fill_tiles", layoutOfTile(rig.facts(), Access::Write, tileBytes_)) {
    std::fill(host_.begin(), host_.end(), 0);
  }

  void prepare(const Launch& launch) override {
    fill_.launch(device_, tilesIn(launch), launch.salt);
  }

  void check(const Launch& launch) override {
    const Pattern fetched(launch.salt);
    const TileRange tiles = tilesIn(launch);
    for (std::uint64_t tile = tiles.first; tile < tiles.first + tiles.count; ++tile) {
      const auto words = host_.subspan(tile * tileWords(), tileWords());
      const std::uint32_t sum = std::accumulate(words.begin(), words.end(), 0U);
      const std::uint32_t expected = fetched.sum(tile * tileWords(), tileWords());
      if (sum != expected) throw WrongResult("the checksum of block", tile, sum, expected);
    }
  }

 private:
  cl::Event move(std::uint64_t offset, std::span<std::byte> host) override {
    return rig_.fetch(device_, offset, host);
  }

  TileKernel fill_;
};

std::vector<std::uint64_t> transferSizes() {
  std::vector<std::uint64_t> sizes;
  for (std::uint64_t bytes = kKiB; bytes <= 512 * kMiB; bytes *= 2) sizes.push_back(bytes);
  return sizes;
}

std::vector<RowSpec> transferRows() {
  std::vector<RowSpec> rows;
  for (const std::uint64_t pinned : {1, 0}) {
    for (const std::uint64_t bytes : transferSizes()) {
      RowUse use = RowUse::OnRequest;
      if (bytes == kHeadlineBytes) use = pinned != 0 ? RowUse::Headline : RowUse::Glance;

      rows.push_back({{{"bytes", bytes}, {"pinned", pinned}}, use});
    }
  }
  return rows;
}

constexpr const char* kVersusShoc =
    "The same transfer. SHOC reports its best size and checks no data; here the headline is always "
    "256 MiB, pinned.";

const MetricRegistration download({
    .name = "bspeed_download",
    .order = 10,
    .level0 = true,
    .workParameter = "bytes",
    .limitedBy = Resource::Bus,
    .measures = "Transfers from host to device.",
    .method = "`clEnqueueWriteBuffer` of random data into a plain buffer, from a mapped "
              "`CL_MEM_ALLOC_HOST_PTR` buffer (pinned) or from page-aligned memory. An untimed "
              "kernel sums what arrived and wipes it.",
    .versusShoc = kVersusShoc,
    .rows = transferRows(),
    .make = factoryOf<Download>(),
    .derive = [](const Result& run) { return busFigures(run, "bspeed_download", transferSizes()); },
});

const MetricRegistration readback({
    .name = "bspeed_readback",
    .order = 11,
    .level0 = true,
    .workParameter = "bytes",
    .limitedBy = Resource::Bus,
    .measures = "Transfers from device to host.",
    .method = "`clEnqueueReadBuffer` into pinned or pageable memory, as for `bspeed_download`. The "
              "device buffer gets new random data before every transfer, and the host sums what "
              "arrived.",
    .versusShoc = kVersusShoc,
    .rows = transferRows(),
    .make = factoryOf<Readback>(),
    .derive = [](const Result& run) { return busFigures(run, "bspeed_readback", transferSizes()); },
});

}  // namespace
}  // namespace clgauge
