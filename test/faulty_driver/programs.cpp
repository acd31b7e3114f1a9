// Faults in the compiler.
//
//   FAULT_REPLACE, FAULT_WITH  rewrites source text: to break a build, or to fold a loop
//   FAULT_HANG_ON_SOURCE       never returns from building a source that has this text
//   FAULT_KERNEL_GROUP_LIMIT   every kernel allows only so many work-items in a group

#include <cstring>

#include "faults.hpp"

namespace {
using namespace faults;
bool hangAtBuild = false;
}  // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source.append(strings[i], lengths != nullptr ? lengths[i] : std::strlen(strings[i]));
  }
  const auto find = [&](const std::string& text) {
    return text.empty() ? std::string::npos : source.find(text);
  };
  hangAtBuild = find(setting("HANG_ON_SOURCE")) != std::string::npos;
  if (const auto at = find(setting("REPLACE")); at != std::string::npos) {
    source.replace(at, setting("REPLACE").size(), setting("WITH"));
  }
  const char* text = source.c_str();
  return REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
  if (hangAtBuild) hang();
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t size, void* value,
                                size_t* used) {
  const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, name, size, value, used);
  if (name == CL_KERNEL_WORK_GROUP_SIZE && value != nullptr) {
    *static_cast<size_t*>(value) = number("KERNEL_GROUP_LIMIT", *static_cast<size_t*>(value));
  }
  return status;
}
