#include "measure/row_inspection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "code/listing.hpp"
#include "metric/replay_file.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

// A kernel file's data should suit a bug report, and a dump of every row should suit a disk.
constexpr std::uint64_t kReplayBudgets[] = {16 * kMiB, 64 * kMiB, 256 * kMiB};

Launch withNewSalt(Launch launch) {
  launch.firstGroup = 0;
  launch.salt = std::random_device()();
  return launch;
}

}  // namespace

void RowInspection::withFixture(const MemoryBudget& budget, KeptBuffer& kept, RowDump* dump,
                                const FixtureUse& use) {
  for (;;) {
    DeviceAccess access(shared_, facts_, budget, kept);
    if (dump != nullptr) access.reportTo(*dump);
    std::unique_ptr<Fixture> fixture;
    try {
      fixture = row_.metric->make(access, row_.name);
      return use(access, *fixture);
    } catch (const GroupTooLarge& refusal) {
      if (refusal.limit >= facts_.maxGroupSize) throw;
      facts_.maxGroupSize = refusal.limit;
    } catch (const std::exception&) {
      // Commands that are still running may use the fixture's memory.
      const DriverCall call("clFinish");
      clFinish(shared_.queue()());
      throw;
    }
  }
}

void RowInspection::dumpTimedKernels(const Launch& launch, const MemoryBudget& budget,
                                     KeptBuffer& kept) {
  withFixture(budget, kept, &dump_, [&](DeviceAccess& access, Fixture& fixture) {
    if (!launch.fits(fixture.shape())) throw std::runtime_error("the timed launch no longer fits");
    std::size_t launches = 0;
    access.showTimedLaunches([&](const SeenLaunch& seen) {
      dump_.addTimed(seen, shared_.device());
      ++launches;
    });
    try {
      const std::size_t commands = fixture.runChecked(withNewSalt(launch)).events.size();
      isOneRightLaunch_ = launches == 1 && commands == 1;
    } catch (const WrongResult&) {
      // The code of a wrong result is worth as much as that of a slow one.
      isOneRightLaunch_ = false;
    }
    heldBytes_ = access.memoryHeld();
    kernels_ = dump_.writeTimed(shared_, facts_);
  });
}

void RowInspection::writeListings() const {
  for (const TimedKernel& kernel : kernels_) {
    replaceFile(dump_.folder() / (kernel.stem + ".s"),
                listingOf(readKernelCode(kernel, dump_.folder())));
  }
}

void RowInspection::writeKernelFile(Launch launch) {
  const Metric& metric = *row_.metric;
  if (!isOneRightLaunch_ || metric.family == Family::User || metric.turn == TurnUnit::Process)
    return;
  const auto write = [&](DeviceAccess& access, Fixture& fixture) {
    const Shape shape = fixture.shape();
    launch.groups =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(launch.groups, shape.maxGroups));
    launch.trips = std::min(launch.trips, shape.maxTrips);
    if (!launch.fits(shape)) throw Unsupported("the kernel has another form in less memory");
    ReplayHeading heading{
        .name = metric.name,
        .remarks = {fmt::format("One launch of {}, with the outputs that it gave.",
                                row_.name.brief())},
        .unit = row_.unit,
        .work = shape.work * launch.groups * launch.trips};
    if (access.memoryHeld() < heldBytes_) {
      heading.remarks.push_back(
          fmt::format("Its memory is cut from {} to {}, so its rate may come from a cache.",
                      formatByteSize(heldBytes_), formatByteSize(access.memoryHeld())));
    }
    access.showTimedLaunches([&](const SeenLaunch& seen) {
      writeReplay(shared_, seen, heading, dump_.folder() / "replay");
    });
    fixture.runChecked(withNewSalt(launch));
  };
  for (const std::uint64_t bytes : kReplayBudgets) {
    KeptBuffer kept;
    try {
      return withFixture({bytes, bytes}, kept, nullptr, write);
    } catch (const Unsupported&) {
      if (bytes >= heldBytes_) throw;
    } catch (const WrongResult&) {
      // Its files would teach a wrong result as the right one.
      std::filesystem::remove(dump_.folder() / "replay" / (metric.name + ".cl"));
      throw;
    }
  }
  throw std::runtime_error(
      fmt::format("its {} of memory are too much for a kernel file", formatByteSize(heldBytes_)));
}

}  // namespace clgauge
