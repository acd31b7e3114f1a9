#include "harness/gauge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "harness/calibration.hpp"
#include "harness/reference.hpp"
#include "results/errors.hpp"
#include "results/median.hpp"
#include "system/memory.hpp"

namespace clgauge {
namespace {

// Long enough to hide a launch's start and tail, and far from a display driver's watchdog.
double launchSeconds(const Settings& settings, bool usesEvents, bool brief) {
  const double least = usesEvents ? 0.004 : 0.01;
  return std::clamp(settings.minSeconds, least, brief ? std::max(least, 0.005) : 0.02);
}

// A launch of a microsecond costs tens on the host, so wall time bounds the count as well.
std::uint64_t launchesPerRepetition(const Settings& settings, double seconds, double wallSeconds) {
  const double wanted = std::min(std::ceil(settings.minSeconds / seconds - 0.1),
                                 std::round(settings.mostWallSeconds / wallSeconds));
  return settings.launches.value_or(static_cast<std::uint64_t>(std::max(1.0, wanted)));
}

// CL_OUT_OF_RESOURCES from a launch can be any fault; only from an allocation is it memory.
bool meansOutOfMemory(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return true;
  const auto* opencl = dynamic_cast<const cl::Error*>(&error);
  if (opencl == nullptr) return false;
  const std::string_view call = opencl->what();
  const bool allocates =
      call == "clCreateBuffer" || call == "clCreateImage" || call == "clEnqueueMapBuffer";
  switch (opencl->err()) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_OUT_OF_HOST_MEMORY:
    case CL_INVALID_BUFFER_SIZE:
    case CL_INVALID_IMAGE_SIZE:
      return true;
    case CL_OUT_OF_RESOURCES:
    case CL_MAP_FAILURE:
      return allocates;
    default:
      return false;
  }
}

}  // namespace

Gauge::Gauge(Device device, const Settings& settings, MemoryBudget budget, const Warn& warn)
    : device_(std::move(device)),
      settings_(settings),
      budget_(budget),
      warn_(warn),
      stopwatch_(settings.timer, warn) {
  try {
    target_ = std::make_unique<Target>(device_);
  } catch (const cl::Error& error) {
    throw NoDeviceError(fmt::format(
        "cannot use {} ({}). Free or reinstall its driver, or choose another with --device",
        device_.facts.name, describe(error)));
  }
  if (!target_->hasProfiling()) stopwatch_.distrustEvents("the driver has no profiling queue");
  if (!stopwatch_.usesEvents()) return;
  if (const auto failure = withReference([](Reference& reference) { reference.judgeEvents(); })) {
    stopwatch_.distrustEvents(fmt::format("events could not be checked ({})", *failure));
  }
}

Gauge::~Gauge() { releaseAll(); }

void Gauge::releaseRow() {
  const DriverCall call("releasing a row's buffers");
  built_ = nullptr;
  if (target_) clFinish(target_->queue()());
  workload_.reset();
  rig_.reset();
}

void Gauge::releaseAll() {
  releaseRow();
  const DriverCall call("releasing a buffer");
  // Assignment would throw where a lost context fails the release; a destructor doesn't.
  const cl::Buffer dropped(std::move(kept_.buffer));
  kept_.bytes = 0;
}

void Gauge::renewLostContext() {
  if (!target_ || target_->responds()) return;
  target_.reset();
  if (std::exchange(contextRenewed_, true)) return;
  warn_("the driver lost the context; trying a new one");
  try {
    auto fresh = std::make_unique<Target>(device_);
    if (fresh->responds()) target_ = std::move(fresh);
  } catch (const cl::Error& error) {
    warn_("the driver gave no new context: " + describe(error));
  }
}

std::optional<std::string> Gauge::withReference(const std::function<void(Reference&)>& use) {
  if (!target_) return "the driver lost the context";
  try {
    Reference reference(*target_, device_.facts, stopwatch_);
    use(reference);
    return std::nullopt;
  } catch (const std::exception& error) {
    releaseAll();
    renewLostContext();
    return describe(error);
  }
}

void Gauge::guarded(RowRun& row, const std::function<void()>& step) {
  if (row.omission) return;
  try {
    if (!target_) throw std::runtime_error("the driver lost the context for good");
    step();
  } catch (const Unsupported& lack) {
    row.omission = {row.name.full(), OmissionStatus::Unsupported, describe(lack)};
    releaseRow();
  } catch (const std::exception& error) {
    row.omission = {row.name.full(), OmissionStatus::Failed, describe(error)};
    releaseAll();
    renewLostContext();
  }
}

void Gauge::build(const RowRun& row, const Plan& plan) {
  releaseRow();
  if (std::exchange(keptFor_, row.metric) != row.metric) releaseAll();
  returnFreedMemory();
  DeviceFacts facts = device_.facts;
  facts.maxGroupSize = plan.maxGroupSize;
  rig_ = std::make_unique<Rig>(*target_, std::move(facts), plan.budget, kept_);
  workload_ = row.metric->make(*rig_, row.name);
  built_ = &row;
}

Reading Gauge::runNext(RowRun& row, const Shape& shape, Launch launch) {
  if (row.nextGroup + launch.groups > shape.maxGroups) row.nextGroup = 0;
  launch.firstGroup = static_cast<std::uint32_t>(row.nextGroup);
  row.nextGroup += launch.groups;
  return stopwatch_.run(*target_, *workload_, shape.span, launch);
}

void Gauge::size(RowRun& row, Plan& plan) {
  plan.shape = workload_->shape();
  const double target = launchSeconds(settings_, stopwatch_.usesEvents(), plan.shape.brief);
  plan.launch = calibrate(plan.shape, target, [&](const Launch& launch) {
    return runNext(row, plan.shape, launch).seconds;
  });

  std::vector<double> seconds;
  const WallClock warmUp;
  do {
    seconds.push_back(runNext(row, plan.shape, plan.launch).seconds);
  } while (warmUp.seconds() < target / 2 + settings_.warmUpSeconds);
  plan.launches = launchesPerRepetition(settings_, medianOf(seconds),
                                        warmUp.seconds() / static_cast<double>(seconds.size()));
  row.launchTooShortForHost =
      !stopwatch_.usesEvents() && plan.shape.span == Span::Execution && medianOf(seconds) < 1e-3;
}

// What a driver really allows shows only in use, so a row that hits a limit is built again in it.
Plan Gauge::makePlan(RowRun& row) {
  Plan plan{.budget = budget_, .maxGroupSize = device_.facts.maxGroupSize};
  std::string allocationFailure;
  for (;;) {
    try {
      build(row, plan);
      size(row, plan);
      return plan;
    } catch (const GroupTooLarge& refusal) {
      if (refusal.limit >= plan.maxGroupSize) throw;
      plan.maxGroupSize = refusal.limit;
    } catch (const Unsupported&) {
      if (allocationFailure.empty()) throw;
      const std::string reason = fmt::format("too little memory ({})", allocationFailure);
      // A row of fixed size may be too large; for any other, some size should have worked.
      if (!row.name.find("bytes")) throw std::runtime_error(reason);
      throw Unsupported(reason);
    } catch (const std::exception& error) {
      if (!meansOutOfMemory(error) || !rig_ || rig_->memoryHeld() == 0) throw;
      allocationFailure = describe(error);
      plan.budget.total = rig_->memoryHeld() / 2;
      releaseAll();
      if (!target_->responds()) throw;
    }
  }
}

void Gauge::prepare(RowRun& row) {
  guarded(row, [&] {
    if (!row.plan) row.plan = makePlan(row);
    if (built_ == &row) return;
    build(row, *row.plan);
    runNext(row, row.plan->shape, row.plan->launch);
  });
}

std::optional<double> Gauge::repeat(RowRun& row) {
  double seconds = 0;
  guarded(row, [&] {
    for (std::uint64_t launch = 0; launch < row.plan->launches; ++launch) {
      seconds += runNext(row, row.plan->shape, row.plan->launch).seconds;
    }
  });
  return row.omission ? std::nullopt : std::optional(seconds);
}

}  // namespace clgauge
