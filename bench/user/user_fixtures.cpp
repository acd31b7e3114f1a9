#include "user_fixtures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/support/pocl_cache.hpp"
#include "cache_flush.hpp"
#include "metric/label.hpp"
#include "system/wall_clock.hpp"
#include "user_problem.hpp"
#include "user_program.hpp"

namespace clgauge {
namespace {

std::string geometryOf(const LaunchSequence& sequence) {
  std::size_t launches = 0;
  for (const KernelLaunch& launch : sequence.launches) launches += launch.repeat;
  if (launches > 1) return fmt::format("{} launches", launches);
  const KernelLaunch& only = sequence.launches.front();
  return labelFrom(
      {fmt::format("{} work-items", fmt::join(only.global, "x")),
       only.local.empty() ? "" : fmt::format("work-groups of {}", fmt::join(only.local, "x"))});
}

class UserLaunch : public Fixture {
 public:
  UserLaunch(DeviceAccess& device, const UserKernel& user, const KernelRow& row)
      : Fixture(device),
        row_(row),
        problem_(device, user, row),
        timed_(problem_.bind(row.timed, UserProgram(device, user, row, row.timed).kernels())) {
    problem_.setUp(timed_);
    if (user.file.cache == CacheState::Cold) flush_.emplace(device);
  }

  Shape shape() const override {
    Shape shape{.work = row_.work, .label = geometryOf(row_.timed)};
    if (!flush_) return shape;
    shape.mayFitCache = flush_->workingSet().mayFitCache;
    shape.label = labelFrom(
        {shape.mayFitCache ? "too little memory to empty the caches" : "cold caches", shape.label});
    return shape;
  }

  void prepare(const Launch& /*launch*/) override {
    problem_.reset();
    if (flush_) flush_->run();
  }

  Events launch(const Launch& /*launch*/) override { return timed_.enqueue(); }
  void check(const Launch& /*launch*/) override { problem_.check(timed_); }

 private:
  const KernelRow& row_;
  UserProblem problem_;
  BoundLaunches timed_;
  std::optional<CacheFlush> flush_;
};

class UserBuild : public Fixture {
 public:
  // The usual build comes first, so that a mistake in the file reads the same in both rows.
  UserBuild(DeviceAccess& device, const UserKernel& user)
      : Fixture(device),
        row_(user.file.rows.front()),
        problem_(device, user, row_),
        program_(device, user, row_, row_.timed),
        timed_(problem_.bind(row_.timed, program_.kernels())) {
    problem_.setUp(*timed_);
  }

  ~UserBuild() override { forgetBuild(); }

  Shape shape() const override {
    const std::string row = RowName{"", row_.parameters}.brief();
    return {.span = Span::Own,
            .label = labelFrom({"no cache", row.empty() ? "" : row.substr(1)}),
            .mostRepetitions = 3};
  }

  void prepare(const Launch& launch) override {
    forgetBuild();
    suffix_ = fmt::format("_{:08x}", launch.salt);
    problem_.reset();
  }

  Events launch(const Launch& next) override {
    const WallClock clock;
    std::vector<cl::Kernel> kernels;
    try {
      kernels = program_.coldKernels(suffix_);
    } catch (const std::exception&) {
      if (program_.keepsNames()) throw;
      program_.keepNames();
      return launch(next);
    }
    Events events = timed_.emplace(problem_.bind(row_.timed, kernels)).enqueue();
    DeviceContext::wait(events);
    setLaunchSeconds(clock.seconds());
    return events;
  }

  void check(const Launch& /*launch*/) override { problem_.check(*timed_); }

 private:
  void forgetBuild() {
    const DriverCall call("clReleaseKernel");
    timed_.reset();
    if (!suffix_.empty()) removeFromPoclCache(row_.timed.launches.front().kernel + suffix_);
  }

  const KernelRow& row_;
  UserProblem problem_;
  UserProgram program_;
  std::optional<BoundLaunches> timed_;
  std::string suffix_;
};

}  // namespace

std::unique_ptr<Fixture> launchFixture(DeviceAccess& device, const UserKernel& user,
                                       const KernelRow& row) {
  return std::make_unique<UserLaunch>(device, user, row);
}

std::unique_ptr<Fixture> buildFixture(DeviceAccess& device, const UserKernel& user) {
  return std::make_unique<UserBuild>(device, user);
}

}  // namespace clgauge
