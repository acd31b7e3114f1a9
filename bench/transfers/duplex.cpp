#include <fmt/format.h>

#include "endpoints.hpp"
#include "metric/label.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

const Pattern kSentBothWays(0x6475706C);

cl::CommandQueue anotherQueue(const DeviceContext& shared) {
  const DriverCall call("clCreateCommandQueue");
  const cl_command_queue_properties properties =
      shared.hasProfiling() ? CL_QUEUE_PROFILING_ENABLE : 0;
  return {shared.context(), shared.device(), properties};
}

class Duplex : public Fixture {
 public:
  // Not in the constructor, so that the destructor runs if a transfer fails.
  static std::unique_ptr<Fixture> make(DeviceAccess& device, const RowName& row) {
    auto duplex = std::make_unique<Duplex>(device, row);
    duplex->sink_.detectStaging(*duplex);
    return duplex;
  }

  Duplex(DeviceAccess& device, const RowName& /*row*/)
      : Fixture(device),
        blocks_(partOfWorkingSet(device, 4, 256 * kMiB)),
        sink_(device, blocks_, device.buffer(blocks_.bytes())),
        source_(device, blocks_, device.buffer(blocks_.bytes())),
        sent_(device.pinnedWords(blocks_.bytes())),
        fetched_(device.pinnedWords(blocks_.bytes())),
        fetchQueue_(anotherQueue(device.shared())) {
    kSentBothWays.fill(sent_);
    prepareToReceive(fetched_, blocks_);
  }

  // The device waits only for its own queue before it frees the host memory.
  ~Duplex() override { clFinish(fetchQueue_()); }

  Shape shape() const override {
    return sink_.untilArrival(
        {.work = 2 * static_cast<double>(blocks_.blockBytes),
         .maxGroups = blocks_.count,
         .label = labelFrom({device_.facts().sharesHostMemory ? "a copy within shared memory" : "",
                             formatByteSize(blocks_.bytes()) + " each way"}),
         .pieces = {"pair", "of transfers"},
         .workingSetBytes = blocks_.bytes()});
  }

  void prepare(const Launch& launch) override { source_.refill(blocks_.of(launch), launch.salt); }

  Events launch(const Launch& launch) override {
    const ByteRange range = blocks_.of(launch);
    Events events(2);
    events[0] = device_.send(sink_.buffer(), range.offset,
                             std::as_bytes(sent_).subspan(range.offset, range.size));
    const DriverCall call("clEnqueueReadBuffer");
    fetchQueue_.enqueueReadBuffer(source_.buffer(), CL_FALSE, range.offset, range.size,
                                  fetchedAt(range), nullptr, &events[1]);
    queue().flush();
    fetchQueue_.flush();
    return sink_.untilArrival(events);
  }

  void check(const Launch& launch) override {
    const ByteRange range = blocks_.of(launch);
    sink_.expect(range, kSentBothWays);
    DeviceSource::expect(range, launch.salt, fetchedAt(range));
  }

 private:
  std::uint32_t* fetchedAt(ByteRange range) const {
    return &fetched_[range.offset / sizeof(cl_uint)];
  }

  Blocks blocks_;
  DeviceSink sink_;
  DeviceSource source_;
  std::span<std::uint32_t> sent_;
  std::span<std::uint32_t> fetched_;
  cl::CommandQueue fetchQueue_;
};

CLGAUGE_REGISTER_F(Duplex, bspeed_duplex, Family::Transfers)
    ->Headline()
    ->WorkPerIteration(kMiB)
    ->LimitedBy(Resource::BusBothWays)
    ->PassMark(0.25)  // with one copy engine, the two directions take turns
    ->Measures("Transfers in both directions at once; the two rates added.")
    ->Method(
        "A pinned download runs on one queue, and a pinned readback of the same size on another. "
        "The time counts while either runs. A figure well below twice the one-way rate points to "
        "the host's memory or root complex, or to a device with one copy engine. Both are checked "
        "as for `bspeed_download` and `bspeed_readback`.");

}  // namespace
}  // namespace clgauge
