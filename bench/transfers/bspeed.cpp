#include <algorithm>

#include "bench/transfers/bus_figures.hpp"
#include "endpoints.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

constexpr std::uint64_t kHeadlineBytes = 256 * kMiB;
const Pattern kSent(0x646F776E);

// Small transfers go in batches, each to a block of its own, so that every one can be checked.
Blocks blocksOfSize(const DeviceAccess& device, std::uint64_t bytes) {
  const std::uint64_t room = std::min(32 * kMiB, device.memoryLeft() / 4);
  return {.blockBytes = bytes, .count = std::clamp<std::uint64_t>(room / bytes, 1, 256)};
}

class Transfer : public Fixture {
 public:
  Transfer(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        viaDriver_(row.number("pinned") == 0 && !device.facts().sharesHostMemory),
        blocks_(blocksOfSize(device, row.number("bytes"))),
        buffer_(device.buffer(blocks_.bytes())),
        host_(row.number("pinned") != 0 ? device.pinnedWords(blocks_.bytes())
                                        : device.pageableWords(blocks_.bytes())) {}

  Shape shape() const override {
    return {.work = static_cast<double>(blocks_.blockBytes),
            .maxGroups = blocks_.count,
            .span = viaDriver_ ? Span::Host : Span::Execution,
            .label = device_.facts().sharesHostMemory ? "a copy within shared memory" : "",
            .pieces = {"transfer"},
            .firstLaunchIsTypical = true};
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

  // NVIDIA's driver reads pageable memory an eighth faster in a blocking call. Small transfers gain
  // more by queueing up.
  bool waitsInCall() const { return viaDriver_ && blocks_.count == 1; }

  // The driver copies pageable memory through a pinned buffer of its own, and NVIDIA's leaves that
  // copy out of the events: they show 26 GB/s at 256 KiB, where a program gets 3.
  bool viaDriver_;
  Blocks blocks_;
  cl::Buffer buffer_;
  std::span<std::uint32_t> host_;
};

class Download final : public Transfer {
 public:
  Download(DeviceAccess& device, const RowName& row)
      : Transfer(device, row), sink_(device, blocks_, buffer_) {
    kSent.fill(host_);
    sink_.detectStaging(*this);
  }

  Shape shape() const override { return sink_.untilArrival(Transfer::shape()); }

  Events launch(const Launch& launch) override {
    return sink_.untilArrival(Transfer::launch(launch));
  }

  void check(const Launch& launch) override { sink_.expect(blocks_.of(launch), kSent); }

 private:
  cl::Event move(std::uint64_t offset, std::span<std::byte> host) override {
    return device_.send(buffer_, offset, host, waitsInCall());
  }

  DeviceSink sink_;
};

class Readback : public Transfer {
 public:
  Readback(DeviceAccess& device, const RowName& row)
      : Transfer(device, row), source_(device, blocks_, buffer_) {
    prepareToReceive(host_, blocks_);
  }

  void prepare(const Launch& launch) override { source_.refill(blocks_.of(launch), launch.salt); }

  void check(const Launch& launch) override {
    const ByteRange range = blocks_.of(launch);
    DeviceSource::expect(range, launch.salt, &host_[range.offset / sizeof(cl_uint)]);
  }

 private:
  cl::Event move(std::uint64_t offset, std::span<std::byte> host) override {
    return device_.fetch(buffer_, offset, host, waitsInCall());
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
      if (bytes == kHeadlineBytes) use = pinned != 0 ? RowUse::Headline : RowUse::Default;
      rows.push_back({{{"bytes", bytes}, {"pinned", pinned}}, use});
      // Latency limits a small transfer, and the host's copying a pageable one.
      if (pinned == 0 || bytes < 32 * kMiB) rows.back().passMark = 0;
    }
  }
  return rows;
}

// Packet headers take a tenth to a quarter of a PCIe link, and a busy host a quarter more.
constexpr double kPassMark = 0.55;

constexpr const char* kVersusShoc =
    "The same transfer. SHOC reports its best size and checks no data; here the headline is always "
    "256 MiB, pinned.";

CLGAUGE_REGISTER_F(Download, bspeed_download, Family::Transfers)
    ->Rows(transferRows())
    ->FixedSize()
    ->Level0("Host to device")
    ->WorkParameter("bytes")
    ->LimitedBy(Resource::Bus)
    ->Derive([](const Result& run) { return busFigures(run, "bspeed_download", transferSizes()); })
    ->PassMark(kPassMark)
    ->Chart(charts::kTransfers)
    ->Measures("Transfers from host to device.")
    ->Method(
        "`clEnqueueWriteBuffer` of random data into a plain buffer, from a mapped "
        "`CL_MEM_ALLOC_HOST_PTR` buffer (pinned) or from page-aligned memory. An untimed "
        "kernel compares every word that arrived, and wipes it. Where the driver only stages a "
        "write, the time runs until the buffer's first use, and the label says so. On a card, "
        "pageable rows are timed by the host clock, since the driver's own copy of the data is not "
        "in their events. From 32 MiB on, those calls are blocking, which is the faster way.")
    ->VersusShoc(kVersusShoc);

CLGAUGE_REGISTER_F(Readback, bspeed_readback, Family::Transfers)
    ->Rows(transferRows())
    ->FixedSize()
    ->Level0("Device to host")
    ->WorkParameter("bytes")
    ->LimitedBy(Resource::Bus)
    ->Derive([](const Result& run) { return busFigures(run, "bspeed_readback", transferSizes()); })
    ->PassMark(kPassMark)
    ->Chart(charts::kTransfers)
    ->Measures("Transfers from device to host.")
    ->Method(
        "`clEnqueueReadBuffer` into pinned or pageable memory, as for `bspeed_download`. The "
        "device buffer gets new random data before every transfer, and the host compares every "
        "word that arrived.")
    ->VersusShoc(kVersusShoc);

}  // namespace
}  // namespace clgauge
