#include "endpoints.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

const Pattern kCopied(0x636F7079);

TestBuffer source(DeviceAccess& device, const Blocks& blocks) {
  TestBuffer data(device, device.buffer(blocks.bytes()), blocks.bytes());
  data.fillAll(kCopied);
  return data;
}

class CopyBuffer : public Fixture {
 public:
  CopyBuffer(DeviceAccess& device, const RowName& /*row*/)
      : Fixture(device),
        set_(device.workingSet()),
        blocks_(partOfWorkingSet(device, 2, set_.bytes)),
        from_(source(device, blocks_)),
        to_(device, blocks_, device.buffer(blocks_.bytes())) {
    // The sink has written all of its buffer since, so this also shows that the two share nothing.
    from_.expectAll(kCopied);
  }

  Shape shape() const override {
    return {.work = 2 * static_cast<double>(blocks_.blockBytes),
            .maxGroups = blocks_.count,
            .label = set_.label(),
            .pieces = {"block", "of " + formatByteSize(blocks_.blockBytes)},
            .mayFitCache = set_.mayFitCache,
            .workingSetBytes = set_.bytes};
  }

  Events launch(const Launch& launch) override {
    const ByteRange range = blocks_.of(launch);
    const DriverCall call("clEnqueueCopyBuffer");
    cl::Event event;
    queue().enqueueCopyBuffer(from_.buffer(), to_.buffer(), range.offset, range.offset, range.size,
                              nullptr, &event);
    return {event};
  }

  void check(const Launch& launch) override { to_.expect(blocks_.of(launch), kCopied); }

 private:
  WorkingSet set_;
  Blocks blocks_;
  TestBuffer from_;
  DeviceSink to_;
};

CLGAUGE_REGISTER_F(CopyBuffer, gmem_copybw, Family::Transfers)
    ->Headline()
    ->WorkPerIteration(kMiB)
    ->LimitedBy(Resource::GlobalMemory)
    ->PassMark(0.50)
    ->Measures("The driver's own copy from one device buffer to another, far past the last cache.")
    ->Method(
        "`clEnqueueCopyBuffer` copies random data. Bytes read and bytes written both count, as for "
        "`stream_copy`. An untimed kernel compares every word that arrived, and wipes it.");

}  // namespace
}  // namespace clgauge
