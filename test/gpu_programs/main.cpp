// Writes every program that a GPU of one kind can be given, without compiling or running any.
// Usage: gpu_programs TARGET FOLDER, for a target such as gfx1100, dg2, pvc or sm_90
// Each line of output has a row, one of its kernels, the program's file and the compiler's options.

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "common/units.hpp"
#include "idle_driver.hpp"
#include "measure/clock_probe.hpp"
#include "metric/metric.hpp"
#include "system/files.hpp"
#include "vendors/products.hpp"

namespace clgauge {
namespace {

// Enough for every layout; a row that needs more has the programs of a smaller row.
constexpr MemoryBudget kBudget{.total = 64 * kMiB, .host = 64 * kMiB};

DeviceFacts poseAs(const std::string& target) {
  DeviceFacts facts{.type = DeviceType::Gpu,
                    .computeUnits = 64,
                    .maxGroupSize = 1024,
                    .localMemory = 64 * kKiB,
                    .constantMemory = 64 * kKiB,
                    .hasImages = true,
                    .maxImageWidth = 16384,
                    .maxImageHeight = 16384};
  facts.hasFp64 = target != "dg2";
  if (target.starts_with("gfx")) {
    facts.vendorId = kAmdVendor;
    facts.version = "OpenCL 2.0";
    facts.extensions = "cl_khr_fp16 cl_khr_subgroups";
    facts.maxGroupSize = 256;
    facts.hasImages = !target.starts_with("gfx94");
  } else if (target.starts_with("sm_")) {
    facts.nvidiaCapability = std::stoul(target.substr(3));
    facts.localMemory = 48 * kKiB;
    facts.hasImages = false;  // the card has them, but libclc has no functions for them
  } else {
    facts.vendorId = kIntelVendor;
    facts.extensions = "cl_khr_fp16 cl_intel_subgroups";
    facts.hasImages = target != "pvc";
    if (target == "pvc") idle_driver::subGroupSizes = {16, 32};
  }
  facts.extensions += " cl_khr_int64_base_atomics";
  facts.hasSubGroups = facts.nvidiaCapability == 0;
  return facts;
}

// No launch can end well here.
void goAsFarAsALaunch(const std::function<void()>& step) try {
  step();
} catch (const WrongResult&) {
  if (idle_driver::kernelsCreated.empty()) throw;
} catch (const cl::Error& error) {
  if (std::string_view(error.what()) != "clFinish") throw;
}

// Some fixtures build a form only when it is first launched.
void buildKernels(const Metric& metric, const RowName& row, DeviceAccess& device) try {
  std::unique_ptr<Fixture> fixture;
  goAsFarAsALaunch([&] { fixture = metric.make(device, row); });
  if (!fixture || metric.family == Family::Transfers || metric.family == Family::Api) return;
  const std::size_t forms = std::max<std::size_t>(1, fixture->shape().variants.size());
  for (std::size_t form = 0; form < forms; ++form) {
    goAsFarAsALaunch([&] { fixture->runChecked({.variant = form}); });
  }
} catch (const Unsupported&) {
  return;
}

class Lister {
 public:
  Lister(const std::string& target, std::filesystem::path folder)
      : facts_(poseAs(target)), folder_(std::move(folder)) {}

  // Where a driver may refuse a binary, the program that stands in for it is listed too.
  void list(const std::string& row, const std::function<void(DeviceAccess&)>& build) const {
    idle_driver::kernelsCreated.clear();
    for (const bool refuses : {false, true}) {
      idle_driver::refusesBinaries = refuses;
      DeviceContext context(Device{}, false);
      KeptBuffer kept;
      DeviceAccess device(context, facts_, kBudget, kept);
      build(device);
      const auto isBinary = [](const auto& kernel) { return kernel.program.isBinary; };
      if (std::ranges::none_of(idle_driver::kernelsCreated, isBinary)) break;
    }
    for (const auto& [name, program] : idle_driver::kernelsCreated) {
      fmt::print("{} {} {} {}\n", row, name, save(program), program.options);
    }
  }

 private:
  std::string save(const idle_driver::Program& program) const {
    std::string file =
        fmt::format("{:016x}.{}", std::hash<std::string>()(program.options + program.text),
                    program.isBinary ? "ptx" : "cl");
    if (!std::filesystem::exists(folder_ / file)) replaceFile(folder_ / file, program.text);
    return file;
  }

  DeviceFacts facts_;
  std::filesystem::path folder_;
};

void listAll(const Lister& lister) {
  lister.list("clock", [](DeviceAccess& device) {
    double secondsPerTrip = 0;
    const ClockProbe probe(device, Stopwatch(), secondsPerTrip);
  });
  for (const Metric& metric : catalogue()) {
    // These time the compiler or a process, on programs that differ in every launch.
    if (metric.turn == TurnUnit::Process) continue;
    for (const RowSpec& spec : metric.rows) {
      const RowName row{metric.name, spec.parameters};
      lister.list(row.brief(), [&](DeviceAccess& device) { buildKernels(metric, row, device); });
      if (metric.family == Family::Transfers) break;  // its rows share their kernels
    }
  }
}

}  // namespace
}  // namespace clgauge

int main(int count, char** words) try {
  if (count != 3) throw std::runtime_error("usage: gpu_programs TARGET FOLDER");
  clgauge::listAll(clgauge::Lister(words[1], words[2]));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "gpu_programs: {}\n", clgauge::describe(error));
  return 1;
}
