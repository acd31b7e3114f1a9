#include "metric/row_dump.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "metric/reported_figures.hpp"
#include "system/driver_call.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

std::string sizesOf(const cl::NDRange& range) {
  if (range.dimensions() == 0) return "chosen by the driver";
  return fmt::to_string(fmt::join(sizesIn(range), " x "));
}

}  // namespace

RowDump::RowDump(const std::filesystem::path& root, const RowName& row)
    : folder_(root / folderOfRow(row.brief())) {
  std::error_code ignored;
  std::filesystem::remove(folder_ / kTimedKernelsFile, ignored);
}

void RowDump::willBuild(const std::string& kernel, const std::string& source,
                        const std::string& options) {
  building_ = &entries_[fmt::format("{}\n{}\n{}", kernel, options, source)];
  if (!building_->stem.empty()) return;
  const int form = ++formsOfKernel_[kernel];
  const std::string stem = form == 1 ? kernel : fmt::format("{}-{}", kernel, form);
  building_->stem = stem;
  std::filesystem::create_directories(folder_);
  for (const char* ofEarlierRun : {".log", ".bin", ".launch", ".s"}) {
    std::filesystem::remove(folder_ / (stem + ofEarlierRun));
  }
  replaceFile(folder_ / (stem + (isSpirv(source) ? ".spv" : ".cl")), source);
  replaceFile(folder_ / (stem + ".options"), options + '\n');
}

void RowDump::buildFailed(const std::string& log) const {
  replaceFile(folder_ / (building_->stem + ".log"), log + '\n');
}

void RowDump::built(const cl::Kernel& kernel, const cl::Program& program,
                    const cl::Device& device) {
  building_->program = program;
  entryOfKernel_[kernel()] = building_;
  replaceFile(folder_ / (building_->stem + ".log"),
              program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
}

void RowDump::willLaunch(const cl::Kernel& kernel, const cl::NDRange& global,
                         const cl::NDRange& local) {
  const auto found = entryOfKernel_.find(kernel());
  if (found == entryOfKernel_.end()) return;
  Entry& entry = *found->second;
  const bool isFirst = entry.global.dimensions() == 0;
  entry.global = global;
  entry.local = local;
  // A later launch may be timed by the host's clock.
  if (isFirst) writeGeometry(entry);
}

void RowDump::writeGeometry(const Entry& entry) const {
  replaceFile(folder_ / (entry.stem + ".launch"),
              fmt::format("global: {}\nlocal: {}\n", sizesOf(entry.global), sizesOf(entry.local)));
}

void RowDump::addTimed(const SeenLaunch& launch, const cl::Device& device) {
  const cl::Program program = launch.program();
  const auto found = entryOfKernel_.find(launch.kernel());
  // A kernel that was released may have left its address to this one.
  if (found == entryOfKernel_.end() || found->second->program() != program()) {
    willBuild(launch.kernelName(), launch.source(), launch.options(device));
    built(launch.kernel, program, device);
    willLaunch(launch.kernel, launch.global, launch.local);
  }
  const Entry* entry = entryOfKernel_.at(launch.kernel());
  const auto known = std::ranges::find_if(timed_, [&](const Timed& timed) {
    return timed.entry == entry && sizesIn(timed.launch.local) == sizesIn(launch.local);
  });
  if (known != timed_.end()) {
    ++known->launches;
  } else {
    timed_.push_back({entry, {launch.kernel, launch.global, launch.local, launch.offset}});
  }
}

std::vector<TimedKernel> RowDump::writeTimed(const DeviceContext& shared,
                                             const DeviceFacts& facts) const {
  std::vector<TimedKernel> kernels;
  for (const auto& [entry, launch, launches] : timed_) {
    TimedKernel kernel{.known = {.name = launch.kernelName(),
                                 .group = sizesIn(launch.local),
                                 .launches = launches,
                                 .figures = reportedFigures(shared, facts, launch),
                                 .finishedBy = facts.driverVersion},
                       .stem = entry->stem,
                       .binary = entry->stem + ".bin",
                       .options = launch.options(shared.device())};
    const bool isRepeated = std::ranges::count(kernels, kernel.stem, &TimedKernel::stem) > 0;
    if (isRepeated) kernel.stem += fmt::format(".{}", kernels.size() + 1);
    if (const auto library = poclLibraries_.libraryOf(launch, writeBinary(*entry))) {
      kernel.binary = kernel.stem + ".so";
      std::filesystem::copy_file(*library, folder_ / kernel.binary,
                                 std::filesystem::copy_options::overwrite_existing);
    }
    kernels.push_back(std::move(kernel));
  }
  std::filesystem::create_directories(folder_);
  writeTimedKernels(folder_, kernels);
  return kernels;
}

// What OpenCL reports is worth having even where the driver refuses its binary.
std::string RowDump::writeBinary(const Entry& entry) const try {
  const DriverCall call("clGetProgramInfo");
  const auto binaries = entry.program.getInfo<CL_PROGRAM_BINARIES>();
  if (binaries.empty()) return {};
  std::string binary(binaries.front().begin(), binaries.front().end());
  replaceFile(folder_ / (entry.stem + ".bin"), binary);
  return binary;
} catch (const cl::Error&) {
  return {};
}

void RowDump::finish() const {
  for (const auto& [request, entry] : entries_) {
    if (entry.global.dimensions() > 0) writeGeometry(entry);
    if (entry.program() != nullptr && writeBinary(entry).empty()) {
      throw std::runtime_error("the driver gives no binary of " + entry.stem);
    }
  }
}

}  // namespace clgauge
