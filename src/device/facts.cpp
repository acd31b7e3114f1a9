#include "device/facts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace clgauge {
namespace {

// From appendix E of the OpenCL 3.1 specification.
constexpr std::string_view kCoreSince31[] = {"cl_khr_device_uuid",
                                             "cl_khr_extended_bit_ops",
                                             "cl_khr_integer_dot_product",
                                             "cl_khr_spirv_queries",
                                             "cl_khr_subgroup_extended_types",
                                             "cl_khr_subgroup_rotate",
                                             "cl_khr_subgroup_shuffle",
                                             "cl_khr_subgroup_shuffle_relative",
                                             "cl_khr_suggested_local_work_size"};

}  // namespace

std::string_view nameOf(DeviceType type) {
  switch (type) {
    case DeviceType::Gpu:
      return "GPU";
    case DeviceType::Accelerator:
      return "ACCELERATOR";
    case DeviceType::Cpu:
      return "CPU";
    case DeviceType::Other:
      break;
  }
  return "OTHER";
}

std::string DeviceFacts::selector() const {
  return fmt::format("{}:{}", platformIndex, deviceIndex);
}

unsigned DeviceFacts::versionNumber() const {
  unsigned major = 0;
  unsigned minor = 0;
  return std::sscanf(version.c_str(), "OpenCL %1u.%1u", &major, &minor) == 2
             ? 100 * major + 10 * minor
             : 0;
}

bool DeviceFacts::hasExtension(std::string_view extension) const {
  if (versionNumber() >= 310 && std::ranges::count(kCoreSince31, extension) > 0) return true;
  return fmt::format(" {} ", extensions).find(fmt::format(" {} ", extension)) != std::string::npos;
}

std::string DeviceFacts::newestLanguage() const {
  const unsigned number = versionNumber();
  if (number < 200) return {};
  return number < 300 ? "-cl-std=CL2.0" : number < 310 ? "-cl-std=CL3.0" : "-cl-std=CL3.1";
}

}  // namespace clgauge
