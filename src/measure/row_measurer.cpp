#include "measure/row_measurer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/errors.hpp"
#include "device/out_of_memory.hpp"
#include "measure/calibration.hpp"
#include "measure/launch_lengths.hpp"
#include "measure/row_inspection.hpp"
#include "measure/trials.hpp"
#include "system/memory.hpp"
#include "system/wall_clock.hpp"

namespace clgauge {
namespace {

constexpr const char* kOthersMayHoldMemory =
    "Another process may be holding the device's memory: end it, or choose another --device";

Launch nextLaunch(RowState& row, const Shape& shape, Launch launch) {
  if (row.nextGroup + launch.groups > shape.maxGroups) row.nextGroup = 0;
  launch.firstGroup = static_cast<std::uint32_t>(row.nextGroup);
  row.nextGroup += launch.groups;
  return launch;
}

std::string withoutWidth(RowName name) {
  std::erase_if(name.parameters, [](const Parameter& each) { return each.name == "width"; });
  return name.brief();
}

bool timesKernels(const Metric& metric) {
  return runsOnlyKernels(metric) || metric.family == Family::Applications ||
         metric.family == Family::User;
}

std::optional<std::uint64_t> memoryCap(const Settings& settings) {
  return settings.maxMemory == 0 ? std::nullopt : std::optional(settings.maxMemory);
}

ReasonCode codeOf(const std::exception& error) {
  if (const auto* coded = dynamic_cast<const RowError*>(&error)) return coded->code;
  if (dynamic_cast<const BuildError*>(&error) != nullptr) return ReasonCode::BuildFailed;
  return meansOutOfMemory(error) ? ReasonCode::RefusedMemory : ReasonCode::Other;
}

std::unique_ptr<DeviceContext> openContext(const Device& device, TimerChoice timer) try {
  return std::make_unique<DeviceContext>(device, timer != TimerChoice::Host);
} catch (const cl::Error& error) {
  throw NoDeviceError(fmt::format(
      "cannot use {} ({}). Another process may have filled its memory, or may have it in exclusive "
      "use: end that process, or choose another --device",
      device.facts.name, describe(error)));
}

}  // namespace

RowMeasurer::RowMeasurer(Device device, const Settings& settings, const Warn& warn)
    : device_(std::move(device)),
      settings_(settings),
      warn_(warn),
      hostMemory_(availableHostMemory()),
      budget_(memoryBudget(device_.facts, hostMemory_, memoryCap(settings))),
      shared_(openContext(device_, settings.timer)),
      audit_(*shared_, device_.facts, settings.timer, warn) {}

RowMeasurer::~RowMeasurer() { releaseAll(); }

void RowMeasurer::buildAhead(std::vector<SelectedRow> rows, const BuildAhead::Announce& announce) {
  if (!BuildAhead::suits(device_.facts) || !usesEvents()) return;
  ahead_.emplace(*shared_, device_.facts, budget_, std::move(rows), announce);
}

void RowMeasurer::quietenHost() {
  if (ahead_) ahead_->pause();
}

void RowMeasurer::releaseRow() {
  const DriverCall call("releasing a row's buffers");
  built_ = nullptr;
  clFinish(shared_->queue()());
  owned_.reset();
  access_.reset();
}

void RowMeasurer::releaseAll() {
  releaseRow();
  const DriverCall call("releasing a buffer");
  // Assignment would throw where a lost context fails the release; a destructor doesn't.
  const cl::Buffer dropped(std::move(kept_.buffer));
  kept_.bytes = 0;
}

std::optional<std::string> RowMeasurer::withClockProbe(
    const std::function<void(ClockProbe&)>& use) {
  try {
    audit_.withClockProbe(use);
    return std::nullopt;
  } catch (const std::exception& error) {
    return describe(error);
  }
}

void RowMeasurer::guarded(RowState& row, const std::function<void()>& step) {
  if (row.omission || row.startsAgain) return;
  const auto omit = [&](OmissionStatus status, const std::exception& error) {
    row.omission = {row.name.full(), status, describe(error), codeOf(error)};
    // Commands that are still running may use the fixture's memory.
    const DriverCall call("clFinish");
    clFinish(shared_->queue()());
  };
  try {
    step();
  } catch (const WrongEvents& wrong) {
    if (settings_.timer == TimerChoice::Event) {
      return omit(OmissionStatus::Failed, WrongEvents(describe(wrong) + "; use --timer=auto"));
    }
    quietenHost();
    audit_.noteWrongRow(row.name.brief(), wrong.what());
    row.eventsWrong = row.startsAgain = true;
  } catch (const Unsupported& lack) {
    omit(OmissionStatus::Unsupported, lack);
  } catch (const std::exception& error) {
    omit(OmissionStatus::Failed, error);
    contextLost_ = !shared_->responds();
    if (contextLost_) row.omission->reason += "; the driver lost the context";
  }
}

void RowMeasurer::makeRoomFor(const Metric& metric) {
  releaseRow();
  // The metrics of one file know what each other leaves in a kept buffer.
  const Metric* last = std::exchange(keptFor_, &metric);
  if (last == nullptr || last->file != metric.file) releaseAll();
  returnFreedMemory();
}

void RowMeasurer::build(const RowState& row, const Plan& plan) {
  if (ahead_ && runsOnlyKernels(*row.metric)) {
    ahead_->resume();
  } else {
    quietenHost();
  }
  makeRoomFor(*row.metric);
  DeviceFacts facts = device_.facts;
  facts.maxGroupSize = plan.maxGroupSize;
  access_ = std::make_unique<DeviceAccess>(*shared_, std::move(facts), plan.budget, kept_);
  if (!settings_.dumpFolder.empty()) {
    dumps_.erase(&row);
    access_->reportTo(dumps_.try_emplace(&row, settings_.dumpFolder, row.name).first->second);
  }
  owned_ = row.metric->make(*access_, row.name);
  fixture_ = owned_.get();
  // Events are used only if the empty kernel's program was built, since that is what tests them.
  if (!device_.facts.isCpu() && usesEvents() && timesKernels(*row.metric))
    fixture_->leadInEachLaunch();
  built_ = &row;
}

// A choice between two forms, such as fma and mad, is the driver's and not the row's. Once the
// first has won, the metric's other widths need not compile the second.
Shape RowMeasurer::withFormsToTry(const RowState& row, Shape shape) const {
  if (shape.variants.size() == 2 && firstFormWon_.contains(withoutWidth(row.name)))
    shape.variants.pop_back();
  return shape;
}

void RowMeasurer::size(RowState& row, Plan& plan) {
  plan.shape = fixture_->shape();
  // A soak would rest between short launches.
  if (row.metric->windowSeconds > 0) plan.shape.brief = false;
  row.stopwatch = row.eventsWrong ? Stopwatch() : audit_.stopwatchFor(plan.shape.span);
  const bool usesEvents = row.stopwatch.usesEvents();
  if (!usesEvents || plan.shape.span != Span::Execution) quietenHost();
  if (plan.shape.mostRepetitions > 0) {
    plan.launches = 1;
    plan.repetitions = std::min(settings_.repetitions, plan.shape.mostRepetitions);
    return;
  }

  Trials trials(
      [&](const Launch& launch) {
        const Launch next = nextLaunch(row, plan.shape, launch);
        return row.stopwatch.estimate(*fixture_, plan.shape.span, next).seconds;
      },
      plan.shape.firstLaunchIsTypical);
  double target = launchSeconds(settings_, usesEvents, plan.shape.brief);
  if (!usesEvents && runsOnlyKernels(*row.metric)) {
    target = lengthForHostClock(target, std::ref(trials));
  }
  if (row.givenLaunch && !row.givenLaunch->fits(plan.shape)) row.givenLaunch.reset();
  const Shape shape = withFormsToTry(row, plan.shape);
  if (row.givenLaunch) {
    plan.launch = *row.givenLaunch;
  } else if (settings_.statistic == Statistic::Fastest) {
    plan.launch =
        calibrate(withFewerGroups(device_.facts, shape), target, leastOfSeveral(std::ref(trials)));
  } else {
    plan.launch = calibrate(shape, aimOf(device_.facts, shape, target), std::ref(trials));
  }
  if (plan.shape.variants.size() > 1 && plan.launch.variant == 0)
    firstFormWon_.insert(withoutWidth(row.name));

  const Trials::Typical typical = trials.warmUp(
      plan.launch, warmUpLaunches(device_.facts, plan.shape) * target + settings_.warmUpSeconds);
  plan.launches = launchesPerRepetition(settings_, typical.seconds, typical.wallSeconds);
  // Only launches that don't count decide how long the repetitions are. A rule that looked at the
  // repetitions themselves would stop on lucky ones, and understate their spread.
  if (settings_.shortens && usesEvents && !row.takesTurns && !plan.shape.settlesSlowly &&
      row.metric->windowSeconds == 0) {
    plan.launches = launchesForPrecision(settings_, typical.seconds, typical.wallSeconds,
                                         [&] { return trials.scatterOf(plan.launch); });
  }
  plan.repetitions = settings_.repetitions;
  if (row.metric->windowSeconds > 0)
    planWindows(plan, soakSecondsOf(row, settings_), row.metric->windowSeconds);
  row.launchTooShortForHost =
      !usesEvents && !ignoresEvents(plan.shape.span) && typical.seconds < 1e-3;
}

Plan RowMeasurer::firstPlanFor(const Metric& metric) const {
  Plan plan{.budget = budget_, .maxGroupSize = device_.facts.maxGroupSize};
  if (metric.memory == MemoryUse::Whole && settings_.maxMemory == 0) {
    plan.budget = memoryBudget(device_.facts, hostMemory_, device_.facts.globalMemory);
  }
  return plan;
}

// What a driver really allows shows only in use, so a row that hits a limit is built again in it.
Plan RowMeasurer::makePlan(RowState& row) {
  Plan plan = firstPlanFor(*row.metric);
  std::string allocationFailure;
  for (;;) {
    try {
      build(row, plan);
      size(row, plan);
      if (!allocationFailure.empty() && !std::exchange(warnedOfMemory_, true)) {
        warn_({WarningCode::RefusedMemory,
               fmt::format("an allocation failed ({}), so {} used less memory. {}",
                           allocationFailure, row.name.brief(), kOthersMayHoldMemory)});
      }
      return plan;
    } catch (const GroupTooLarge& refusal) {
      if (refusal.limit >= plan.maxGroupSize) throw;
      plan.maxGroupSize = refusal.limit;
    } catch (const Unsupported&) {
      if (allocationFailure.empty()) throw;
      const std::string reason =
          fmt::format("too little memory ({}). {}", allocationFailure, kOthersMayHoldMemory);
      // A row of fixed size may be too large; for any other, some size should have worked.
      if (row.metric->memory != MemoryUse::Fixed) throw RowError(ReasonCode::RefusedMemory, reason);
      throw Unsupported(reason, ReasonCode::RefusedMemory);
    } catch (const std::exception& error) {
      if (!meansOutOfMemory(error) || !access_ || access_->memoryHeld() == 0) throw;
      allocationFailure = describe(error);
      plan.budget.total = access_->memoryHeld() / 2;
      releaseAll();
      if (!shared_->responds())
        throw RowError(ReasonCode::RefusedMemory,
                       fmt::format("{}. {}", allocationFailure, kOthersMayHoldMemory));
    }
  }
}

void RowMeasurer::prepare(RowState& row) {
  do {
    if (std::exchange(row.startsAgain, false)) {
      row.plan.reset();
      row.repetitionsDone = 0;
    }
    guarded(row, [&] {
      if (!row.plan) row.plan = makePlan(row);
      if (built_ == &row) return;
      build(row, *row.plan);
      const Shape& shape = row.plan->shape;
      row.stopwatch.estimate(*fixture_, shape.span, nextLaunch(row, shape, row.plan->launch));
    });
  } while (row.startsAgain && !row.plan);
}

std::optional<double> RowMeasurer::launchOnce(RowState& row) {
  std::optional<double> seconds;
  guarded(row, [&] {
    const Shape& shape = row.plan->shape;
    seconds = row.stopwatch.measure(*fixture_, shape.span, nextLaunch(row, shape, row.plan->launch))
                  .seconds;
  });
  return seconds;
}

std::optional<double> RowMeasurer::launchInTurn(RowState& row) {
  std::optional<double> seconds;
  guarded(row, [&] {
    const Shape& shape = row.plan->shape;
    const Launch launch = nextLaunch(row, shape, row.plan->launch);
    seconds = row.stopwatch.measureInTurn(*fixture_, shape.span, launch).seconds;
  });
  return seconds;
}

bool RowMeasurer::touchKeptBuffer(const Metric& metric, std::uint64_t bufferBytes,
                                  std::uint64_t offset, std::uint64_t bytes) {
  if (keptFor_ == &metric && kept_.bytes == bufferBytes) return false;
  const DriverCall call("touching a buffer");
  if (offset == 0) {
    releaseAll();
    keptFor_ = &metric;
    kept_.buffer = cl::Buffer(shared_->context(), CL_MEM_READ_WRITE, bufferBytes);
  }
  shared_->queue().enqueueFillBuffer(kept_.buffer, cl_ulong8{}, offset, bytes);
  shared_->finish();
  return true;
}

std::optional<double> RowMeasurer::repeat(RowState& row) {
  const WallClock window;
  double total = 0;
  double least = INFINITY;
  std::uint64_t launches = 0;
  do {
    const auto seconds = launchOnce(row);
    if (!seconds) return std::nullopt;
    total += *seconds;
    least = std::min(least, *seconds);
    ++launches;
  } while (row.plan->windowSeconds > 0 ? window.seconds() < row.plan->windowSeconds
                                       : launches < row.plan->launches);

  const Plan& plan = *row.plan;
  row.workDone += plan.workOfLaunch() * static_cast<double>(launches);
  if (++row.repetitionsDone == plan.repetitions) {
    guarded(row, [&] {
      row.stopwatch.confirm(*fixture_, plan.shape.span, nextLaunch(row, plan.shape, plan.launch));
    });
  }
  const double seconds =
      settings_.statistic == Statistic::Fastest ? least : total / static_cast<double>(launches);
  return seconds * row.workPerIteration() / plan.workOfLaunch();
}

void RowMeasurer::inspect(const SelectedRow& row, const Plan& plan, RowDump& dump,
                          bool forPeople) try {
  makeRoomFor(*row.metric);
  DeviceFacts facts = device_.facts;
  facts.maxGroupSize = plan.maxGroupSize;
  RowInspection inspection(*shared_, std::move(facts), row, dump);
  inspection.dumpTimedKernels(plan.launch, plan.budget, kept_);
  if (!forPeople) return;
  inspection.writeListings();
  inspection.writeKernelFile(plan.launch);
} catch (const std::exception&) {
  releaseAll();
  throw;
}

void RowMeasurer::dumpCode(const SelectedRow& row, const CodeRequest& request) {
  RowDump dump(request.folder, row.name);
  Plan plan = firstPlanFor(*row.metric);
  plan.launch = request.launch;
  inspect(row, plan, dump, request.forPeople);
}

// A row that failed is dumped too, and a driver that gives no binary doesn't cost a row its figure.
void RowMeasurer::finishDump(const RowState& row) try {
  const auto dump = dumps_.extract(&row);
  if (!dump) return;
  dump.mapped().finish();
  const bool wasLaunched =
      row.omission ? row.omission->code == ReasonCode::WrongResult : !row.startsAgain;
  if (!wasLaunched || settings_.dumpsCodeLater) return;
  inspect(row, row.plan.value_or(firstPlanFor(*row.metric)), dump.mapped(), true);
} catch (const std::exception& error) {
  warn_({WarningCode::PartialDump,
         fmt::format("the dump of {} is not whole: {}", row.name.brief(), describe(error))});
}

void RowMeasurer::finish(RowState& row) {
  row.omission ? releaseAll() : releaseRow();
  finishDump(row);
  const auto command = row.stopwatch.unprovenCommand();
  if (!command) return;
  if (*command != CL_COMMAND_NDRANGE_KERNEL) {
    // A probe of transfers needs the room, and is held against the host clock.
    releaseAll();
    quietenHost();
  }
  guarded(row, [&] { audit_.testEventsOf(*command, row.plan->budget); });
}

}  // namespace clgauge
