#include "bench/support/pattern.hpp"
#include "calls.hpp"

namespace clgauge {
namespace {

// Each transfer has a word of its own. A kernel scrambles the words between the host's write and
// its read, which shows that they were on the device, and not in a copy that the driver keeps.
class SmallTransfer : public Fixture {
 public:
  SmallTransfer(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        download_(row.text("direction") == "download"),
        words_(device.buffer(kBatch * sizeof(cl_uint))),
        own_(device.shared()) {
    kernel_ = device.kernel({.file = "api.cl", .name = "scramble_words"});
  }

  Shape shape() const override {
    return {.maxGroups = kBatch, .span = Span::Own, .pieces = {"transfer"}};
  }

  void prepare(const Launch& launch) override {
    host_.resize(launch.groups);
    for (std::uint32_t index = 0; index < launch.groups; ++index)
      host_[index] = sent(launch, index);
    if (download_) return;
    own_.write(words_, host_);
    scrambleOnDevice();
  }

  Events launch(const Launch& /*launch*/) override {
    setLaunchSeconds(timeCalls("a blocking transfer", [&] {
      for (std::size_t index = 0; index < host_.size(); ++index) move(index);
    }));
    // A blocking write may return as soon as the driver has taken the data.
    return {own_.marker()};
  }

  void check(const Launch& launch) override {
    if (download_) {
      scrambleOnDevice();
      host_ = own_.read(words_, launch.groups);
    }
    expectEach("word", host_, [&](std::size_t index) { return scramble(sent(launch, index)); });
  }

 private:
  static std::uint32_t sent(const Launch& launch, std::size_t index) {
    return scramble(launch.salt + static_cast<std::uint32_t>(index));
  }

  void scrambleOnDevice() {
    const DriverCall call("clEnqueueNDRangeKernel");
    kernel_.handle.setArg(0, words_);
    own_.enqueueGroups(kernel_, host_.size());
    DeviceContext::wait({own_.marker()});
  }

  void move(std::size_t index) {
    constexpr std::size_t kBytes = sizeof(cl_uint);
    if (download_) {
      require(clEnqueueWriteBuffer(own_.handle(), words_(), CL_TRUE, index * kBytes, kBytes,
                                   &host_[index], 0, nullptr, nullptr),
              "clEnqueueWriteBuffer");
    } else {
      require(clEnqueueReadBuffer(own_.handle(), words_(), CL_TRUE, index * kBytes, kBytes,
                                  &host_[index], 0, nullptr, nullptr),
              "clEnqueueReadBuffer");
    }
  }

  bool download_;
  std::vector<std::uint32_t> host_;
  cl::Buffer words_;
  OwnQueue own_;
};

CLGAUGE_REGISTER_F(SmallTransfer, api_small_transfer, Family::Api)
    ->Args("direction", {"download", "readback"})
    ->Headline("direction", {"readback"})
    ->SampleRows({0, 1})
    ->Unit(units::kMicroseconds)
    ->Measures("A blocking transfer of 4 bytes, to the device or from it.")
    ->Method(
        "The timer covers up to 100 blocking calls of `clEnqueueWriteBuffer` or of "
        "`clEnqueueReadBuffer`, and nothing else. They use pageable memory, on a queue without "
        "profiling. Each moves a new random word to a place of its own, and an untimed kernel "
        "shows that the word was on the device. OpenCL lets a blocking write return before its "
        "data has arrived.");

}  // namespace
}  // namespace clgauge
