#include <algorithm>

#include "analysis/bus_figures.hpp"
#include "harness/metric.hpp"
#include "support/endpoints.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t kHeadlineBytes = 256 * kMiB;
const Pattern kSent(0x646F776E);

// Small transfers go in batches, each to a block of its own, so that every one can be checked.
Blocks blocksOfSize(const Rig& rig, std::uint64_t bytes) {
  const std::uint64_t room = std::min(32 * kMiB, rig.memoryLeft() / 4);
  return {.blockBytes = bytes, .count = std::clamp<std::uint64_t>(room / bytes, 1, 256)};
}

class Transfer : public Workload {
 public:
  Transfer(Rig& rig, const RowName& row)
      : rig_(rig),
        blocks_(blocksOfSize(rig, row.number("bytes"))),
        device_(rig.buffer(blocks_.bytes())),
        host_(row.number("pinned") != 0 ? rig.pinnedWords(blocks_.bytes())
                                        : rig.pageableWords(blocks_.bytes())) {}

  Shape shape() const override {
    return {.work = static_cast<double>(blocks_.blockBytes),
            .maxGroups = blocks_.count,
            .label = rig_.facts().sharesHostMemory ? "a copy within shared memory" : ""};
  }

  Events launch(const Launch& launch) override {
    Events events;
    for (std::uint64_t offset = blocks_.of(launch).offset; events.size() < launch.groups;
         offset += blocks_.blockBytes) {
      events.push_back(
          move(offset, std::as_writable_bytes(host_).subspan(offset, blocks_.blockBytes)));
    }
    return events;
  }

 protected:
  virtual cl::Event move(std::uint64_t offset, std::span<std::byte> host) = 0;

  Rig& rig_;
  Blocks blocks_;
  cl::Buffer device_;
  std::span<std::uint32_t> host_;
};

class Download : public Transfer {
 public:
  Download(Rig& rig, const RowName& row) : Transfer(rig, row), sink_(rig, blocks_, device_) {
    kSent.fill(host_);
  }

  void check(const Launch& launch) override {
    sink_.expect(blocks_.of(launch), kSent, launch.salt);
  }

 private:
  cl::Event move(std::uint64_t offset, std::span<std::byte> host) override {
    return rig_.send(device_, offset, host);
  }

  DeviceSink sink_;
};

class Readback : public Transfer {
 public:
  Readback(Rig& rig, const RowName& row) : Transfer(rig, row), source_(rig, blocks_, device_) {
    std::fill(host_.begin(), host_.end(), 0);
  }

  void prepare(const Launch& launch) override { source_.refill(blocks_.of(launch), launch.salt); }

  void check(const Launch& launch) override {
    const ByteRange range = blocks_.of(launch);
    source_.expect(range, launch.salt, &host_[range.offset / sizeof(cl_uint)]);
  }

 private:
  cl::Event move(std::uint64_t offset, std::span<std::byte> host) override {
    return rig_.fetch(device_, offset, host);
  }

  DeviceSource source_;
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
