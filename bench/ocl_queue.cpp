#include "harness/metric.hpp"
#include "harness/rig.hpp"

namespace clgauge {
namespace {

class Increment : public Workload {
 public:
  Increment(Rig& rig, const RowName& row)
      : rig_(rig),
        span_(row.text("span") == "round_trip" ? Span::Host : Span::QueuedToStart),
        kernel_(rig.kernel({.file = "increment.cl", .name = "increment"})),
        word_(rig.buffer(sizeof(cl_uint))) {}

  Shape shape() const override { return {.span = span_}; }

  void prepare(const Launch& launch) override { rig_.write(word_, std::vector{launch.salt}); }

  Events launch(const Launch& /*launch*/) override { return {rig_.launch(kernel_, 1, word_)}; }

  void check(const Launch& launch) override {
    expectEach("word", rig_.read(word_, 1), [&](std::size_t) { return launch.salt + 1; });
  }

 private:
  Rig& rig_;
  Span span_;
  Kernel kernel_;
  cl::Buffer word_;
};

const MetricRegistration queue({
    .name = "ocl_queue",
    .order = 61,
    .level0 = true,
    .unit = units::kMicroseconds,
    .measures = "The delay in launching a kernel that adds 1 to one word.",
    .method =
        "One launch at a time into an idle queue, each checked. `queued_to_start` is from the "
        "event's QUEUED to its START, and is unsupported without trustworthy events. "
        "`round_trip` is the host clock from enqueueing to the end of the wait.",
    .versusShoc = "SHOC measures from SUBMIT to START, which leaves out the time that a command "
                  "waits in the host's queue.",
    .rows = {{{{"span", "queued_to_start"}}, RowUse::Headline},
             {{{"span", "round_trip"}}, RowUse::Glance}},
    .make = factoryOf<Increment>(),
});

}  // namespace
}  // namespace clgauge
