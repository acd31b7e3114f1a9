#include "path.hpp"

namespace clgauge {
namespace {

const Pattern kSentOnPath(0x70617468);

class PathTransfer : public Fixture {
 public:
  PathTransfer(DeviceAccess& device, std::unique_ptr<Path> path)
      : Fixture(device),
        path_(std::move(path)),
        host_(device, path_->blocks, path_->host, kSentOnPath) {}

  // On a slow path a driver may repack the data in the call, where no event sees it.
  Shape shape() const override {
    return {.work = static_cast<double>(path_->blocks.blockBytes),
            .maxGroups = path_->blocks.count,
            .span = Span::Host,
            .label = device_.facts().sharesHostMemory ? "a copy within shared memory" : "",
            .pieces = {"transfer"},
            .workingSetBytes = path_->blocks.bytes()};
  }

 protected:
  ByteRange rangeOf(const Launch& launch) const { return path_->blocks.of(launch); }

  std::unique_ptr<Path> path_;
  HostRows host_;
};

class PathDownload final : public PathTransfer {
 public:
  PathDownload(DeviceAccess& device, std::unique_ptr<Path> path)
      : PathTransfer(device, std::move(path)), sink_(device, path_->blocks, path_->buffer) {
    if (path_->endsInBuffer) sink_.detectStaging(*this);
  }

  Shape shape() const override { return sink_.untilArrival(PathTransfer::shape()); }

  // The sink has wiped its buffer, and this wipes the path's own end.
  void prepare(const Launch& launch) override { path_->copyFromBuffer(rangeOf(launch)); }

  Events launch(const Launch& launch) override {
    const ByteRange range = rangeOf(launch);
    return sink_.untilArrival(Events{path_->download(range, host_.at(range.offset))});
  }

  void check(const Launch& launch) override {
    path_->copyToBuffer(rangeOf(launch));
    sink_.expect(rangeOf(launch), kSentOnPath);
  }

 private:
  DeviceSink sink_;
};

class PathReadback : public PathTransfer {
 public:
  PathReadback(DeviceAccess& device, std::unique_ptr<Path> path)
      : PathTransfer(device, std::move(path)), source_(device, path_->blocks, path_->buffer) {}

  void prepare(const Launch& launch) override {
    source_.refill(rangeOf(launch), launch.salt);
    path_->copyFromBuffer(rangeOf(launch));
  }

  Events launch(const Launch& launch) override {
    return {path_->readback(rangeOf(launch), host_.at(rangeOf(launch).offset))};
  }

  void check(const Launch& launch) override { host_.expect(rangeOf(launch), launch.salt); }

 private:
  DeviceSource source_;
};

}  // namespace

Blocks pathBlocks(const DeviceAccess& device, std::uint64_t mostBytes) {
  const Blocks blocks = partOfWorkingSet(device, 4, mostBytes);
  if (blocks.count == 0) throw Unsupported("the device's limits leave no room for one block");
  return blocks;
}

std::unique_ptr<Fixture> transferOver(std::unique_ptr<Path> path, DeviceAccess& device,
                                      const RowName& row) {
  if (row.text("direction") == "download") {
    return std::make_unique<PathDownload>(device, std::move(path));
  }
  return std::make_unique<PathReadback>(device, std::move(path));
}

void bothDirections(Registration::Self metric) {
  metric->Args("direction", {"download", "readback"})
      ->WorkPerIteration(kMiB)
      ->ShareOf("bspeed_download");
}

}  // namespace clgauge
