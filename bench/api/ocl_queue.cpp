#include "metric/registration.hpp"

namespace clgauge {
namespace {

class Increment : public Fixture {
 public:
  Increment(DeviceAccess& device, const RowName& row)
      : Fixture(device),
        span_(row.text("span") == "round_trip" ? Span::Host : Span::QueuedToStart),
        word_(device.buffer(sizeof(cl_uint))) {
    kernel_ = device.kernel({.file = "increment.cl", .name = "increment"});
  }

  Shape shape() const override { return {.span = span_}; }

  // On an H100, a kernel that follows a transfer starts a tenth later than one that follows a
  // kernel.
  void prepare(const Launch& launch) override {
    device_.write(word_, std::vector{launch.salt});
    DeviceContext::wait({enqueue(1, word_)});
  }

  Events launch(const Launch& /*launch*/) override { return {enqueue(1, word_)}; }

  void check(const Launch& launch) override {
    expectEach("word", device_.read(word_, 1), [&](std::size_t) { return launch.salt + 2; });
  }

 private:
  Span span_;
  cl::Buffer word_;
};

CLGAUGE_REGISTER_F(Increment, ocl_queue, Family::Api)
    ->Rows({{{{"span", "queued_to_start"}}, RowUse::Headline},
            {{{"span", "round_trip"}}, RowUse::Default}})
    ->Level0("Launch delay")
    ->Unit(units::kMicroseconds)
    ->PassMark(0.50)
    ->Measures("The delay in launching a kernel that adds 1 to one word.")
    ->Method(
        "Kernels go into an idle queue one at a time, and each is checked. Each follows an untimed "
        "one, so that the check's own transfers don't delay it. `queued_to_start` is "
        "from the event's QUEUED to its START, and is unsupported without trustworthy events. "
        "`round_trip` is the host's time from enqueueing to the end of the wait.")
    ->VersusShoc(
        "SHOC measures from SUBMIT to START, which leaves out the time that a command "
        "waits in the host's queue.");

}  // namespace
}  // namespace clgauge
