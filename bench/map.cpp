#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "harness/metric.hpp"
#include "harness/stopwatch.hpp"
#include "support/endpoints.hpp"

namespace clgauge {
namespace {

// A buffer that may be mapped, and is not left so.
class Mapping {
 public:
  Mapping(const Target& target, cl::Buffer buffer) : target_(target), buffer_(std::move(buffer)) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  ~Mapping() {
    if (words_ == nullptr) return;
    const DriverCall call("clEnqueueUnmapMemObject");
    clEnqueueUnmapMemObject(target_.queue()(), buffer_(), words_, 0, nullptr, nullptr);
  }

  std::uint32_t* words() const { return words_; }

  cl::Event map(std::uint64_t bytes, cl_map_flags flags) {
    const DriverCall call("clEnqueueMapBuffer");
    cl::Event event;
    words_ = static_cast<std::uint32_t*>(
        target_.queue().enqueueMapBuffer(buffer_, CL_TRUE, flags, 0, bytes, nullptr, &event));
    if (words_ == nullptr) throw cl::Error(CL_MAP_FAILURE, "clEnqueueMapBuffer");
    return event;
  }

  cl::Event unmap() {
    const DriverCall call("clEnqueueUnmapMemObject");
    cl::Event event;
    target_.queue().enqueueUnmapMemObject(buffer_, std::exchange(words_, nullptr), nullptr, &event);
    return event;
  }

 private:
  const Target& target_;
  cl::Buffer buffer_;
  std::uint32_t* words_ = nullptr;
};

double secondsOf(const Target& target, const std::function<Events()>& start) {
  target.finish();
  const WallClock clock;
  Target::wait(start());
  return clock.seconds();
}

// The least time of a checked, pinned readback.
double secondsToTransfer(Rig& rig, const Blocks& blocks) {
  DeviceSource source(rig, blocks, rig.buffer(blocks.bytes()));
  const std::span<std::uint32_t> host = rig.pinnedWords(blocks.bytes());
  double least = std::numeric_limits<double>::infinity();
  for (std::uint32_t salt = 0; salt < 3; ++salt) {
    source.refill(blocks.all(), salt);
    least = std::min(least, secondsOf(rig.target(), [&] {
                       return Events{rig.fetch(source.buffer(), 0, std::as_writable_bytes(host))};
                     }));
    source.expect(blocks.all(), salt, host.data());
  }
  return least;
}

// The whole buffer is mapped each time: some drivers set up host memory for all of it anyway.
class MapTransfer : public Workload {
 public:
  MapTransfer(Rig& rig, const RowName& row)
      : rig_(rig),
        blocks_(partOfWorkingSet(rig, 4, 128 * kMiB)),
        buffer_(row.number("pinned") != 0 ? rig.pinnedBuffer(blocks_.bytes())
                                          : rig.buffer(blocks_.bytes())),
        mapping_(rig.target(), buffer_) {
    if (blocks_.bytes() < 32 * kMiB) {
      throw Unsupported("too little memory to tell whether mapping copies anything");
    }
  }

  // A driver may do the work in the call and none in its event, so the host clock times it.
  Shape shape() const override {
    return {.work = static_cast<double>(blocks_.bytes()),
            .span = Span::Host,
            .label = formatByteSize(blocks_.bytes())};
  }

  // What is far faster than the driver's own transfer of the same bytes has not moved them.
  void requireCopying() {
    constexpr double kFarFaster = 4;
    constexpr std::uint32_t kTries = 5;
    const double transfer = secondsToTransfer(rig_, blocks_);
    for (Launch trial{.salt = 1}; trial.salt <= kTries; ++trial.salt) {
      prepare(trial);
      const double seconds = secondsOf(rig_.target(), [&] { return launch(trial); });
      check(trial);
      if (kFarFaster * seconds > transfer) continue;
      throw Unsupported(
          fmt::format("nothing is copied: {} takes {:.0f} us this way, and {:.0f} us to transfer",
                      formatByteSize(blocks_.bytes()), 1e6 * seconds, 1e6 * transfer));
    }
  }

 protected:
  Rig& rig_;
  Blocks blocks_;
  cl::Buffer buffer_;
  Mapping mapping_;
};

class MapToRead : public MapTransfer {
 public:
  MapToRead(Rig& rig, const RowName& row) : MapTransfer(rig, row), source_(rig, blocks_, buffer_) {}

  void prepare(const Launch& launch) override { source_.refill(blocks_.all(), launch.salt); }

  Events launch(const Launch& /*launch*/) override {
    return {mapping_.map(blocks_.bytes(), CL_MAP_READ)};
  }

  void check(const Launch& launch) override {
    source_.expect(blocks_.all(), launch.salt, mapping_.words());
    Target::wait({mapping_.unmap()});
  }

 private:
  DeviceSource source_;
};

class UnmapWritten : public MapTransfer {
 public:
  UnmapWritten(Rig& rig, const RowName& row)
      : MapTransfer(rig, row), sink_(rig, blocks_, buffer_) {}

  void prepare(const Launch& launch) override {
    mapping_.map(blocks_.bytes(), CL_MAP_WRITE_INVALIDATE_REGION);
    Pattern(launch.salt).fill({mapping_.words(), blocks_.bytes() / sizeof(cl_uint)});
  }

  Events launch(const Launch& /*launch*/) override { return {mapping_.unmap()}; }

  void check(const Launch& launch) override {
    sink_.expect(blocks_.all(), Pattern(launch.salt), launch.salt);
  }

 private:
  DeviceSink sink_;
};

std::unique_ptr<Workload> makeMapping(Rig& rig, const RowName& row) {
  std::unique_ptr<MapTransfer> transfer;
  if (row.text("direction") == "readback") {
    transfer = std::make_unique<MapToRead>(rig, row);
  } else {
    transfer = std::make_unique<UnmapWritten>(rig, row);
  }
  transfer->requireCopying();
  return transfer;
}

const MetricRegistration map({
    .name = "bspeed_map",
    .order = 171,
    .workPerIteration = kMiB,
    .measures = "Transfers made by mapping and unmapping a buffer.",
    .method =
        "`readback` times a map for reading; `download` times the unmap of a buffer that "
        "the host has written. A pinned buffer is made with `CL_MEM_ALLOC_HOST_PTR`. The data "
        "is new every time, and is checked where it arrives. Where this is over four times "
        "as fast as a transfer, nothing is being copied, and the row is unsupported with "
        "that reason.",
    .rows = {{{{"direction", "download"}, {"pinned", 1U}}},
             {{{"direction", "download"}, {"pinned", 0U}}},
             {{{"direction", "readback"}, {"pinned", 1U}}, RowUse::Headline},
             {{{"direction", "readback"}, {"pinned", 0U}}, RowUse::Headline}},
    .make = makeMapping,
});

}  // namespace
}  // namespace clgauge
