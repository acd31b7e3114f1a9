#include "supervisor/result_file_name.hpp"

#include <fmt/format.h>

#include "common/errors.hpp"
#include "device/installed_drivers.hpp"
#include "results/result_reader.hpp"
#include "system/files.hpp"
#include "system/host.hpp"
#include "system/process.hpp"

namespace clgauge {
namespace {

// A run that was shown other drivers or cards says nothing of which are gone.
bool sawTheSameDevices(const Result& result) {
  for (const std::string name :
       {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES"}) {
    if (result.fact("env_" + name) != valueOf(ownEnvironment(), name)) return false;
  }
  return true;
}

std::optional<DeviceFacts> deviceIn(const std::filesystem::path& file, bool mayBeAnothers) try {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing) || isStream(file)) return std::nullopt;
  const Result result = readResult(file);
  if (mayBeAnothers && !sawTheSameDevices(result)) return std::nullopt;
  DeviceFacts facts{.platformName = result.fact("platform_name"),
                    .name = result.fact("device_name"),
                    .uuid = result.fact("device_uuid")};
  const std::string selector = result.fact("device_selector");
  if (std::sscanf(selector.c_str(), "%zu:%zu", &facts.platformIndex, &facts.deviceIndex) != 2) {
    return std::nullopt;
  }
  for (const auto type : {DeviceType::Gpu, DeviceType::Accelerator, DeviceType::Cpu}) {
    if (result.fact("device_type") == nameOf(type)) facts.type = type;
  }
  return facts;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

std::string ResultFileName::withDevice(const std::string& device) const {
  const std::map<char, std::string> fields = {{'h', hostName()},
                                              {'d', device},
                                              {'r', std::to_string(rank_ ? rank_->global : 0)},
                                              {'%', "%"}};
  std::string name;
  for (std::size_t at = 0; at < pattern_.size(); ++at) {
    const auto field = pattern_[at] == '%' ? fields.find(pattern_[at + 1]) : fields.end();
    if (field == fields.end()) {
      name += pattern_[at];
    } else {
      name += field->second;
      ++at;
    }
  }
  return name;
}

std::filesystem::path ResultFileName::of(const DeviceFacts& device) const {
  return withDevice(fmt::format("{}_{}", device.platformIndex, device.deviceIndex));
}

void ResultFileName::removeFileOfNoDevice(OutputGuard& guard) const {
  namespace fs = std::filesystem;
  std::error_code missing;
  const auto written = fs::last_write_time(ofNoDevice(), missing);
  if (missing || !namesTheDevice()) return;
  // Under a launcher, a new one may be from another rank of this job.
  if (rank_ && fs::file_time_type::clock::now() - written < std::chrono::minutes(5)) return;
  guard.removeEarlier(ofNoDevice(), OutputKind::Result);
}

std::vector<ResultFileName::EarlierFile> ResultFileName::earlierFilesFor(
    const std::string& selector) const {
  constexpr std::size_t kMostPlatforms = 8;
  constexpr std::size_t kMostDevices = 64;
  std::vector<Device> recorded;
  const std::size_t names = namesTheDevice() ? kMostPlatforms * kMostDevices : 1;
  for (std::size_t index = 0; index < names; ++index) {
    const auto facts =
        deviceIn(of({.platformIndex = index / kMostDevices, .deviceIndex = index % kMostDevices}),
                 namesTheDevice());
    if (facts) recorded.push_back({.facts = *facts});
  }
  std::vector<EarlierFile> files;
  if (recorded.empty()) return files;
  try {
    // A rank's own file holds just its device, whatever the rank's number.
    const bool ownFile = selector == "rank" && rank_ && recorded.size() == 1 && !namesTheDevice();
    for (const Device& device : ownFile ? recorded : selectDevices(recorded, selector, rank_)) {
      files.push_back({of(device.facts), device.facts});
    }
  } catch (const std::runtime_error&) {
    // The selector chooses none of them.
  }
  return files;
}

}  // namespace clgauge
