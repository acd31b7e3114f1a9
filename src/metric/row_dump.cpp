#include "metric/row_dump.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "device/device_context.hpp"
#include "system/driver_call.hpp"
#include "system/files.hpp"

namespace clgauge {
namespace {

std::string sizesOf(const cl::NDRange& range) {
  if (range.dimensions() == 0) return "chosen by the driver";
  return fmt::to_string(fmt::join(std::span(range.get(), range.dimensions()), " x "));
}

}  // namespace

RowDump::RowDump(const std::filesystem::path& root, const RowName& row) {
  // Windows, and GitHub's artifacts with it, take no colon in a name.
  std::string name = row.brief();
  std::replace(name.begin(), name.end(), ':', '=');
  folder_ = root / name;
}

void RowDump::willBuild(const std::string& kernel, const std::string& source,
                        const std::string& options) {
  building_ = &entries_[fmt::format("{}\n{}\n{}", kernel, options, source)];
  if (!building_->stem.empty()) return;
  const int form = ++formsOfKernel_[kernel];
  const std::string stem = form == 1 ? kernel : fmt::format("{}-{}", kernel, form);
  building_->stem = stem;
  std::filesystem::create_directories(folder_);
  for (const char* ofEarlierRun : {".log", ".bin", ".launch"}) {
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

void RowDump::finish() const {
  for (const auto& [request, entry] : entries_) {
    if (entry.global.dimensions() > 0) writeGeometry(entry);
    if (entry.program() == nullptr) continue;
    const DriverCall call("clGetProgramInfo");
    const auto binary = entry.program.getInfo<CL_PROGRAM_BINARIES>().at(0);
    replaceFile(folder_ / (entry.stem + ".bin"), std::string(binary.begin(), binary.end()));
  }
}

}  // namespace clgauge
