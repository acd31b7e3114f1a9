#include "metric/user_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "common/errors.hpp"
#include "metric/metric.hpp"
#include "user_fixtures.hpp"

namespace clgauge {
namespace {

using SharedKernel = std::shared_ptr<const UserKernel>;

Context contextOf(const UserKernel& user) {
  const KernelFile& file = user.file;
  const std::string metric = "user_" + file.name;
  // Recording adds the files of expected values as the run goes.
  Context context = {{metric + "_hash", user.settings.record ? file.hash() : user.hash()}};
  if (!file.application.empty()) context[metric + "_application"] = file.application;
  if (file.share) context[metric + "_share"] = fmt::to_string(*file.share);
  return context;
}

Metric launchMetricOf(const SharedKernel& user) {
  const KernelFile& file = user->file;
  Metric metric{
      .name = "user_" + file.name,
      .family = Family::User,
      .file = file.path.string(),
      .unit = file.unit,
      .memory = MemoryUse::Fixed,
      .measures = fmt::format("The kernel of {}.", file.path.filename().string()),
      .method = "Its buffers are reset before every launch, and its outputs checked after it.",
      .rows = {},
      .context = [user] { return contextOf(*user); }};
  // Times of a sweep may be for different amounts of work, so that none is the best.
  const RowUse use =
      file.unit.isRate() || file.rows.size() == 1 ? RowUse::Headline : RowUse::Default;
  for (const KernelRow& row : file.rows) {
    metric.rows.push_back({.parameters = row.parameters, .use = use, .workPerIteration = row.work});
  }
  metric.make = [user](DeviceAccess& device, const RowName& name) {
    return launchFixture(
        device, *user,
        *std::ranges::find(user->file.rows, name.parameters, &KernelRow::parameters));
  };
  return metric;
}

Metric buildMetricOf(const SharedKernel& user) {
  const KernelFile& file = user->file;
  return {
      .name = "build_" + file.name,
      .family = Family::User,
      .file = file.path.string(),
      .unit = units::kMilliseconds,
      .memory = MemoryUse::Fixed,
      .traits = {.hostBound = true},
      .measures = fmt::format("The time from the source of {} to its first result.",
                              file.path.filename().string()),
      .method =
          "The host's clock times the build and the first launch. The kernels have new "
          "names every time, so no cache has seen them.",
      .rows = {{.use = RowUse::Default}},
      .make = [user](DeviceAccess& device, const RowName&) { return buildFixture(device, *user); }};
}

}  // namespace

UserFiles registerUserKernels(const UserKernels& kernels) {
  static std::set<std::string> registered;
  UserFiles files;
  for (KernelFile& file :
       readKernelFiles(kernels.paths, kernels.record ? ExpectFiles::Record : ExpectFiles::Check)) {
    std::ranges::copy(file.inputFiles(), std::back_inserter(files.inputs));
    std::ranges::copy(file.expectFiles(),
                      std::back_inserter(kernels.record ? files.recorded : files.inputs));
    if (!registered.insert(file.name).second) continue;
    const auto user = std::make_shared<const UserKernel>(std::move(file), kernels);
    addToCatalogue(launchMetricOf(user));
    addToCatalogue(buildMetricOf(user));
  }
  if (kernels.record && files.recorded.empty()) {
    throw InputError(R"(--record needs --kernels, and an output with expect = "NAME.npy")");
  }
  return files;
}

}  // namespace clgauge
