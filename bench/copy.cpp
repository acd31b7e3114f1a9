#include "harness/metric.hpp"
#include "support/endpoints.hpp"

namespace clgauge {
namespace {

const Pattern kCopied(0x636F7079);

class CopyBuffer : public Workload {
 public:
  CopyBuffer(Rig& rig, const RowName& /*row*/)
      : rig_(rig),
        set_(rig.workingSet()),
        blocks_(partOfWorkingSet(rig, 2, set_.bytes)),
        from_(rig.buffer(blocks_.bytes())),
        to_(rig, blocks_, rig.buffer(blocks_.bytes())) {
    fillWithPattern(rig, from_, blocks_.bytes(), blocks_.blockBytes, kCopied);
  }

  Shape shape() const override {
    return {.work = 2 * static_cast<double>(blocks_.blockBytes),
            .maxGroups = blocks_.count,
            .label = set_.label(),
            .mayFitCache = set_.mayFitCache};
  }

  Events launch(const Launch& launch) override {
    const ByteRange range = blocks_.of(launch);
    const DriverCall call("clEnqueueCopyBuffer");
    cl::Event event;
    rig_.target().queue().enqueueCopyBuffer(from_, to_.buffer(), range.offset, range.offset,
                                            range.size, nullptr, &event);
    return {event};
  }

  void check(const Launch& launch) override {
    to_.expect(blocks_.of(launch), kCopied, launch.salt);
  }

 private:
  Rig& rig_;
  WorkingSet set_;
  Blocks blocks_;
  cl::Buffer from_;
  DeviceSink to_;
};

const MetricRegistration copybw({
    .name = "gmem_copybw",
    .order = 172,
    .workPerIteration = kMiB,
    .limitedBy = Resource::GlobalMemory,
    .measures = "The driver's own copy from one device buffer to another, far past the last cache.",
    .method = "`clEnqueueCopyBuffer` of random data. Bytes read and bytes written both count, as "
              "for `stream_copy`. An untimed kernel sums what arrived and wipes it.",
    .rows = {{{}, RowUse::Headline}},
    .make = factoryOf<CopyBuffer>(),
});

}  // namespace
}  // namespace clgauge
