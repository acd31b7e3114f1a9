#include "filling.hpp"
#include "metric/registration.hpp"

namespace clgauge {
namespace {

class FillBuffer : public Fixture {
 public:
  FillBuffer(DeviceAccess& device, const RowName& /*row*/)
      : Fixture(device),
        set_(device.workingSet()),
        blocks_(partOfWorkingSet(device, 1, set_.bytes)),
        buffer_(device.buffer(blocks_.bytes())),
        filling_(device, blocks_, Filling::Kind::Constant) {
    // Also touches every page, so that no timed fill waits for the system to supply one.
    TestBuffer(device, buffer_, blocks_.bytes()).fillAndProve(Pattern(0x66696C6C));
  }

  Shape shape() const override {
    return {.work = static_cast<double>(blocks_.blockBytes),
            .maxGroups = blocks_.count,
            .label = set_.label(),
            .pieces = {"block", "of " + formatByteSize(blocks_.blockBytes)},
            .mayFitCache = set_.mayFitCache,
            .workingSetBytes = set_.bytes};
  }

  Events launch(const Launch& launch) override {
    const ByteRange range = blocks_.of(launch);
    const DriverCall call("clEnqueueFillBuffer");
    cl::Event event;
    queue().enqueueFillBuffer(buffer_, launch.salt, range.offset, range.size, nullptr, &event);
    return {event};
  }

  void check(const Launch& launch) override {
    filling_.expect(buffer_, blocks_.of(launch), launch.salt);
  }

 private:
  WorkingSet set_;
  Blocks blocks_;
  cl::Buffer buffer_;
  Filling filling_;
};

CLGAUGE_REGISTER_F(FillBuffer, gmem_fillbw, Family::Transfers)
    ->Headline()
    ->WorkPerIteration(kMiB)
    ->LimitedBy(Resource::GlobalMemory)
    ->NoPassMark()
    ->Measures("The driver's own fill of a device buffer, far past the last cache.")
    ->Method(
        "One `clEnqueueFillBuffer` writes a 4-byte pattern that is new every time, and its event "
        "is timed. An untimed kernel compares every word with it. A fill repeats one value, so a "
        "device that compresses its memory can pass the memory's peak.");

}  // namespace
}  // namespace clgauge
