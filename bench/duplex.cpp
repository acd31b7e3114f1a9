#include <fmt/format.h>

#include <algorithm>

#include "harness/metric.hpp"
#include "support/endpoints.hpp"

namespace clgauge {
namespace {

const Pattern kSent(0x6475706C);

cl::CommandQueue anotherQueue(const Target& target) {
  const DriverCall call("clCreateCommandQueue");
  const cl_command_queue_properties properties =
      target.hasProfiling() ? CL_QUEUE_PROFILING_ENABLE : 0;
  return {target.context(), target.device(), properties};
}

class Duplex : public Workload {
 public:
  Duplex(Rig& rig, const RowName& /*row*/)
      : rig_(rig),
        blocks_(partOfWorkingSet(rig, 4, 256 * kMiB)),
        sink_(rig, blocks_, rig.buffer(blocks_.bytes())),
        source_(rig, blocks_, rig.buffer(blocks_.bytes())),
        sent_(rig.pinnedWords(blocks_.bytes())),
        fetched_(rig.pinnedWords(blocks_.bytes())),
        fetchQueue_(anotherQueue(rig.target())) {
    kSent.fill(sent_);
    std::fill(fetched_.begin(), fetched_.end(), 0);
  }

  // The rig waits only for its own queue before it frees the host memory.
  ~Duplex() override { clFinish(fetchQueue_()); }

  Shape shape() const override {
    return {
        .work = 2 * static_cast<double>(blocks_.blockBytes),
        .maxGroups = blocks_.count,
        .label = fmt::format("{}{} each way",
                             rig_.facts().sharesHostMemory ? "a copy within shared memory, " : "",
                             formatByteSize(blocks_.bytes()))};
  }

  void prepare(const Launch& launch) override { source_.refill(blocks_.of(launch), launch.salt); }

  Events launch(const Launch& launch) override {
    const ByteRange range = blocks_.of(launch);
    Events events(2);
    events[0] = rig_.send(sink_.buffer(), range.offset,
                          std::as_bytes(sent_).subspan(range.offset, range.size));
    const DriverCall call("clEnqueueReadBuffer");
    fetchQueue_.enqueueReadBuffer(source_.buffer(), CL_FALSE, range.offset, range.size,
                                  fetchedAt(range), nullptr, &events[1]);
    rig_.target().queue().flush();
    fetchQueue_.flush();
    return events;
  }

  void check(const Launch& launch) override {
    const ByteRange range = blocks_.of(launch);
    sink_.expect(range, kSent, launch.salt);
    source_.expect(range, launch.salt, fetchedAt(range));
  }

 private:
  std::uint32_t* fetchedAt(ByteRange range) const {
    return &fetched_[range.offset / sizeof(cl_uint)];
  }

  Rig& rig_;
  Blocks blocks_;
  DeviceSink sink_;
  DeviceSource source_;
  std::span<std::uint32_t> sent_;
  std::span<std::uint32_t> fetched_;
  cl::CommandQueue fetchQueue_;
};

const MetricRegistration duplex({
    .name = "bspeed_duplex",
    .order = 170,
    .workPerIteration = kMiB,
    .limitedBy = Resource::BusBothWays,
    .measures = "Transfers in both directions at once; the two rates added.",
    .method = "A pinned download on one queue and a pinned readback of the same size on another, "
              "timed while either runs. A driver that takes them in turn gives the one-way rate. "
              "Both are checked as for `bspeed_download` and `bspeed_readback`.",
    .rows = {{{}, RowUse::Headline}},
    .make = factoryOf<Duplex>(),
});

}  // namespace
}  // namespace clgauge
