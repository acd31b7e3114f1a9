// The four ways to wait for a kernel.
//
// After a callback, NVIDIA's driver makes other calls a quarter slower for some tenths of a second.
// Files run in the order of their names, so this name puts that row after all other API rows.

#include <future>
#include <map>

#include "calls.hpp"

namespace clgauge {
namespace {

void byFinish(const TicketQueue& queue, std::uint32_t ticket) {
  queue.submit(ticket);
  queue.finish();
}

void byEvent(const TicketQueue& queue, std::uint32_t ticket) {
  cl::Event event;
  queue.submit(ticket, &event());
  require(clWaitForEvents(1, &event()), "clWaitForEvents");
}

void byPolling(const TicketQueue& queue, std::uint32_t ticket) {
  cl::Event event;
  queue.submit(ticket, &event());
  queue.flush();
  cl_int status = CL_QUEUED;
  while (status > CL_COMPLETE) status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  require(status, "clGetEventInfo, the command's status");
}

void CL_CALLBACK fulfil(cl_event /*event*/, cl_int status, void* promise) {
  std::unique_ptr<std::promise<cl_int>>(static_cast<std::promise<cl_int>*>(promise))
      ->set_value(status);
}

void byCallback(const TicketQueue& queue, std::uint32_t ticket) {
  auto promise = std::make_unique<std::promise<cl_int>>();
  std::future<cl_int> status = promise->get_future();
  cl::Event event;
  queue.submit(ticket, &event());
  // The callback owns the promise, since it may come after an error has ended the row.
  event.setCallback(CL_COMPLETE, fulfil, promise.get());
  static_cast<void>(promise.release());
  queue.flush();
  require(status.get(), "clSetEventCallback, the command's status");
}

using Trip = void (*)(const TicketQueue&, std::uint32_t);

Trip tripOf(const RowName& row) {
  const std::map<std::string, Trip> trips = {
      {"finish", byFinish}, {"event", byEvent}, {"poll", byPolling}, {"callback", byCallback}};
  return trips.at(row.text("wait"));
}

class RoundTrip : public TicketFixture {
 public:
  RoundTrip(DeviceAccess& device, const RowName& row) : TicketFixture(device), trip_(tripOf(row)) {}

  // Some drivers take milliseconds to call back, so a launch has as many trips as fit in its time.
  Shape shape() const override {
    return {.maxGroups = kBatch, .span = Span::Own, .pieces = {"round trip"}};
  }

  Events launch(const Launch& launch) override {
    setLaunchSeconds(timeCalls("a kernel's round trip", [&] {
      for (std::uint32_t ticket = 1; ticket <= launch.groups; ++ticket) trip_(tickets_, ticket);
    }));
    return {tickets_.marker()};
  }

  void check(const Launch& launch) override { tickets_.expect(launch.groups); }

 private:
  Trip trip_;
};

CLGAUGE_REGISTER_F(RoundTrip, api_round_trip, Family::Api)
    ->Args("wait", {"finish", "event", "poll", "callback"})
    ->Headline("wait", {"finish"})
    ->Unit(units::kMicroseconds)
    ->Measures("From enqueueing one kernel until the host knows that it is complete.")
    ->Method(
        "The timer covers up to 100 trips on an in-order queue without profiling. A trip is "
        "`clEnqueueNDRangeKernel` and then a wait. `finish` waits with `clFinish`, and `event` "
        "with `clWaitForEvents`. `poll` calls `clFlush`, then `clGetEventInfo` in a loop. "
        "`callback` calls `clSetEventCallback` and `clFlush`, and sleeps until the callback wakes "
        "it. Those three end with `clReleaseEvent`. The kernels and their check are those of "
        "`api_enqueue`. A callback can slow the calls that follow it, so that row runs last; leave "
        "it out of a run with random interleaving.");

}  // namespace
}  // namespace clgauge
