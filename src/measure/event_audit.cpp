#include "measure/event_audit.hpp"

#include <fmt/format.h>

#include "common/units.hpp"
#include "measure/transfer_probe.hpp"

namespace clgauge {

EventAudit::EventAudit(DeviceContext& shared, const DeviceFacts& facts, TimerChoice choice,
                       Warn warn)
    : shared_(shared), facts_(facts), choice_(choice), warn_(std::move(warn)) {
  if (usesEvents() && !shared.hasProfiling()) distrust("the driver has no profiling queue");
  testKernelEvents();
}

void EventAudit::distrust(const std::string& reason) {
  distrust_ = reason;
  if (choice_ == TimerChoice::Auto)
    warn_({WarningCode::WrongEvents, reason + "; timing by the host clock instead"});
}

void EventAudit::withClockProbe(const std::function<void(ClockProbe&)>& use) {
  KeptBuffer nothingKept;
  DeviceAccess access(shared_, facts_, {.total = kKiB}, nothingKept);
  ClockProbe probe(access, {usesEvents(), callSeconds_}, hostSecondsPerTrip_);
  use(probe);
}

void EventAudit::testKernelEvents() {
  if (!usesEvents()) return;
  try {
    // Some drivers take far longer than others to wake the host.
    withClockProbe([&](ClockProbe& probe) {
      callSeconds_ = std::clamp(2 * probe.emptyLaunchSeconds(), kUsualCallSeconds, 1e-3);
    });
    testEventsOf(CL_COMMAND_NDRANGE_KERNEL, {});
  } catch (const WrongEvents& wrong) {
    distrust(wrong.what());
  } catch (const std::exception& error) {
    distrust(fmt::format("events could not be checked ({})", describe(error)));
  }
}

void EventAudit::testEventsOf(cl_command_type command, const MemoryBudget& budget) {
  if (command == CL_COMMAND_NDRANGE_KERNEL) {
    return withClockProbe([&](ClockProbe& probe) { probe.testEvents(60 * callSeconds_); });
  }
  KeptBuffer nothingKept;
  DeviceAccess access(shared_, facts_, budget, nothingKept);
  TransferProbe probe(access, command);
  Stopwatch(true, callSeconds_).measure(probe, Span::Execution, {});
}

Stopwatch EventAudit::stopwatchFor(Span span) const {
  if (choice_ == TimerChoice::Event && !usesEvents() && !ignoresEvents(span)) {
    throw RowError(ReasonCode::WrongEvents, distrust_ + "; use --timer=auto");
  }
  return {usesEvents(), callSeconds_};
}

void EventAudit::noteWrongRow(const std::string& row, const std::string& reason) {
  testKernelEvents();
  if (usesEvents())
    warn_({WarningCode::WrongEvents,
           fmt::format("{}: {}; timing by the host clock instead", row, reason)});
}

}  // namespace clgauge
